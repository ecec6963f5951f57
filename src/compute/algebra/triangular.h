// Triangular factors, and solving with them, on the calling thread. Each routine halves its matrix
// until it is narrow, so that nearly all the work is in products. OpenBLAS's own triangular solver
// runs at a tenth of the speed of those.
#pragma once

#include "compute/algebra/lapack.h"
#include "kernel/triangles.h"

static inline lt_part lt_whole(lt_matrix a) {
  return (lt_part){.data = a.data, .rows = a.rows, .columns = a.columns, .pitch = a.rows};
}

// The rows, or the columns, from `first` up to `end`.
static inline lt_part lt_some_rows(lt_part a, int64_t first, int64_t end) {
  a.data += first;
  a.rows = end - first;
  return a;
}

static inline lt_part lt_some_columns(lt_part a, int64_t first, int64_t end) {
  a.data += first * a.pitch;
  a.columns = end - first;
  return a;
}

// The routines may call OpenBLAS, so the thread must be visiting it.

// As dgetrf, for a part with no more columns than rows, but the pivots count from 0. A pivot that
// is 0 stays on the diagonal.
void lt_factor_lu(lt_part a, int32_t *pivots);

// Swaps each of the first `count` rows with the row that its pivot names.
void lt_swap_rows(lt_part a, const int32_t *pivots, int64_t count);

// Brings later columns of the same rows up to date with columns that lt_factor_lu has factored.
void lt_eliminate(lt_part factored, const int32_t *pivots, lt_part later);

// Overwrites b with the solution, given the factors of a square matrix.
void lt_substitute(lt_part lu, const int32_t *pivots, lt_part b);

// The same for columns of the identity, from column `first` on, and with no rows swapped.
void lt_substitute_identity(lt_part lu, lt_part b, int64_t first);

// The first columns of Cholesky's lower factor, in place. Above the diagonal it leaves rubbish.
// Gives 0, or the row, counted from 1, from which the matrix is not positive definite.
int64_t lt_factor_cholesky(lt_part a);

// Brings later columns, from their diagonal down, up to date with the same rows of factored ones.
void lt_subtract_squares(lt_part factored, lt_part later);
