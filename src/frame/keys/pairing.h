// The rows of a join in which a key may have several rows on the right.
#pragma once

#include "tensor/tensor.h"

// `by_key` is an int32 batch with the right's rows for each key. `keys` is a contiguous int32
// vector that picks an example, from 0, for each row of the left. Both results are new int32
// vectors.
lt_status lt_pair_rows(lt_array *left_rows, lt_array *right_rows, const lt_tensor *by_key,
                       const lt_array *keys);
