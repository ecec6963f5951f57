// Adding to chosen examples of a batch, which undoes the taking of them in a gradient.
#pragma once

#include "tensor/tensor.h"

// Adds example i of `values` to example positions[i] of `totals`, which counts from 0 and may
// repeat. Unless `row` is 0, it goes to that row alone, from 1 or from the end. Both batches have
// one dtype, which is float32 or float64.
lt_status lt_add_to_examples(const lt_tensor *totals, const int64_t *positions, int64_t count,
                             const lt_tensor *values, int64_t row);
