// Sharing matrix products out among the threads.
#pragma once

#include "array/array.h"

// Whether the rows or the columns of each matrix are contiguous, and lie as BLAS needs.
bool lt_has_plain_matrices(const lt_array *x);

// As lt_matmul, for plain matrices that are not empty, all of one dtype of 4 or 8 bytes. If those
// of b have a single column, it is contiguous.
lt_status lt_multiply_in_panels(const lt_array *out, const lt_array *a, const lt_array *b);
