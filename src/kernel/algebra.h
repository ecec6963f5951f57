// The inner loops of matrix products.
#pragma once

#include "base/dtype.h"

// A stack of matrices. Strides are in elements.
typedef struct {
  char *data;
  int64_t row_stride, column_stride, stack_stride;
} lt_matrices;

// c = a b, where a is {m, k} and b is {k, n}, for each of `count` places in the stacks. The rows of
// c are contiguous. If n is 1, so are b, c, and either the rows or the columns of a.
typedef struct {
  lt_matrices a, b, c;
  int64_t m, n, k, count;
} lt_products;

enum { LT_TILE_ROWS = 6 }; // of c, that are computed together

// For dtypes of 4 and 8 bytes.
extern void (*lt_product_loops[LT_DTYPE_COUNT])(const lt_products *products);
