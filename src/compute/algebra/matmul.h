// Matrix products.
#pragma once

#include "array/array.h"

// {..., m, k} times {..., k, n} into a contiguous {..., m, n} that overlaps neither. The leading
// dims are the same in all three. The product is taken in the output's dtype.
lt_status lt_matmul(const lt_array *out, const lt_array *a, const lt_array *b);
