// The contract family: products that sum over paired dims.
#pragma once

#include "tensor/tensor.h"

// Takes batches, and a `result` that may be a target. A vector is a row on the left, and a column
// on the right.
lt_status lt_matmul_tensor(lt_tensor *result, const lt_tensor *a, const lt_tensor *b);

// Both take vectors, or batches of them.
lt_status lt_dot(lt_tensor *result, const lt_tensor *a, const lt_tensor *b);
lt_status lt_outer(lt_tensor *result, const lt_tensor *a, const lt_tensor *b);

// Dims that are summed over together must have equal names, or a wildcard.
lt_status lt_check_contracted(const lt_tensor *a, int a_dim, const lt_tensor *b, int b_dim);
