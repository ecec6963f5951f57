// The inner loops of triangular factors. Matrices are of float64, and go column by column.
#pragma once

#include "base/dtype.h"

// A rectangle within a matrix.
typedef struct {
  double *data;
  int64_t rows, columns;
  int64_t pitch; // elements from one column to the next
} lt_part;

static inline double *lt_part_at(lt_part a, int64_t row, int64_t column) {
  return a.data + column * a.pitch + row;
}

static inline void lt_swap_two_rows(lt_part a, int64_t first, int64_t second) {
  for (int64_t j = 0; j < a.columns; j++) {
    const double kept = *lt_part_at(a, first, j);
    *lt_part_at(a, first, j) = *lt_part_at(a, second, j);
    *lt_part_at(a, second, j) = kept;
  }
}

enum { LT_NARROW = 8 }; // columns, up to which a product would cost more than it saves

// Equilibrated elements are below 2. So by Hadamard's bound on the cofactors, a narrow matrix with
// a larger determinant than this has a condition number below 2^45.
#define LT_AMPLE_DETERMINANT 0x1p-20

// The loops for the instruction set in use.
typedef struct {
  // As in compute/algebra/triangular.h, for a narrow matrix.
  void (*factor_lu)(lt_part a, int32_t *pivots);
  int64_t (*factor_cholesky)(lt_part a);

  // Each overwrites b with the solution, for a narrow triangle. The diagonal of a lower one is
  // taken to hold ones.
  void (*solve_lower)(lt_part l, lt_part b);
  void (*solve_upper)(lt_part u, lt_part b);

  // Scales the rows of a square and then its columns, by the powers of 2 that bring the largest
  // magnitude in each to between 1 and 2. Gives the largest sum of magnitudes in a column.
  double (*equilibrate)(lt_part a, double *row_scales, double *column_scales);

  bool (*all_finite)(const double *x, int64_t n);
} lt_triangle_table;

extern lt_triangle_table lt_triangle_loops;
