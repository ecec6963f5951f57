// The inner loops of matrix products.
#pragma once

#include "base/dtype.h"

// A stack of matrices. Strides are in elements.
typedef struct {
  char *data;
  int64_t row_stride, column_stride, stack_stride;
} lt_matrices;

// c = a b, where a is {m, k} and b is {k, n}, for each of `count` places in the stacks. The rows of
// c are contiguous.
typedef struct {
  lt_matrices a, b, c;
  int64_t m, n, k, count;
} lt_products;

enum { LT_TILE_ROWS = 6 }; // of c, that are computed together

typedef void (*lt_products_loop)(const lt_products *products);

// The loops for the instruction set in use.
typedef struct {
  // For dtypes of 4 and 8 bytes. Chooses the loop for these products, which then also takes any of
  // their rows or columns alone, with the same results. If n is 1, then b and c are contiguous, and
  // so are the rows or the columns of a.
  lt_products_loop (*choose[LT_DTYPE_COUNT])(const lt_products *whole);

  // c -= a b, for a single product of float64.
  lt_products_loop subtract;
} lt_algebra_table;

extern lt_algebra_table lt_algebra_loops;
