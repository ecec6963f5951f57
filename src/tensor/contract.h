// The contract family: products that sum over paired dims.
#pragma once

#include "tensor/tensor.h"

// Takes batches, and a `result` that may be a target. A vector is a row on the left, and a column
// on the right.
lt_status lt_matmul_tensor(lt_tensor *result, const lt_tensor *a, const lt_tensor *b);
