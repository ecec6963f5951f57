// Matrices as compressed sparse rows, counted from 0.
#pragma once

#include "array/array.h"

typedef struct {
  lt_array *starts;  // int64: where each row's entries begin, and then where the last row's end
  lt_array *indices; // int64: the column of each entry
  lt_array *values;
} lt_sparse_rows;

// The product with a matrix. All are contiguous; `out`, `matrix` and the values are all float32 or
// all float64; and `out` has a row for each start but the last. The starts and indices are checked.
lt_status lt_multiply_sparse(const lt_array *out, lt_sparse_rows rows, const lt_array *matrix);

// The same with the rows transposed, so here `matrix` has a row for each start but the last.
lt_status lt_multiply_sparse_transposed(const lt_array *out, lt_sparse_rows rows,
                                        const lt_array *matrix);
