// Recursive LU and Cholesky factorisations, and substitution.
#include "compute/algebra/triangular.h"

#include "kernel/algebra.h"
#include "kernel/kernel.h"

// Where a matrix is halved. All its parts but the last then come to LT_NARROW columns exactly.
static int64_t half_of(int64_t n) { return lt_ceil_div(n / 2, LT_NARROW) * LT_NARROW; }

// Our loops go by rows, so they see every matrix transposed.
static lt_matrices transpose_of(lt_part a) {
  return (lt_matrices){.data = (char *)a.data, .row_stride = a.pitch, .column_stride = 1};
}

// c -= a b, or with `transposes`, c -= a times the transpose of b.
static void subtract_product(lt_part c, lt_part a, lt_part b, bool transposes) {
  if (c.rows == 0) return;
  if (lt_kernels.isa == LT_ISA_BASELINE) { // whose loops have no fused multiply-add
    lt_openblas.cblas_dgemm(CblasColMajor, CblasNoTrans, transposes ? CblasTrans : CblasNoTrans,
                            (int)c.rows, (int)c.columns, (int)a.columns, -1, a.data, (int)a.pitch,
                            b.data, (int)b.pitch, 1, c.data, (int)c.pitch);
    return;
  }
  lt_products p = {.a = transpose_of(b),
                   .b = transpose_of(a),
                   .c = transpose_of(c),
                   .m = c.columns,
                   .n = c.rows,
                   .k = a.columns};
  if (transposes) {
    p.a.row_stride = 1;
    p.a.column_stride = b.pitch;
  }
  lt_algebra_loops.subtract(&p);
}

// The square on the diagonal, from row and column `first` up to `end`.
static lt_part square_of(lt_part a, int64_t first, int64_t end) {
  return lt_some_rows(lt_some_columns(a, first, end), first, end);
}

// The diagonal is taken to hold ones.
static void solve_lower(lt_part l, lt_part b) {
  const int64_t n = l.rows;
  if (n <= LT_NARROW) {
    lt_triangle_loops.solve_lower(l, b);
    return;
  }
  const int64_t half = half_of(n);
  const lt_part top = lt_some_rows(b, 0, half);
  const lt_part bottom = lt_some_rows(b, half, n);
  solve_lower(square_of(l, 0, half), top);
  subtract_product(bottom, lt_some_rows(lt_some_columns(l, 0, half), half, n), top, false);
  solve_lower(square_of(l, half, n), bottom);
}

static void solve_upper(lt_part u, lt_part b) {
  const int64_t n = u.rows;
  if (n <= LT_NARROW) {
    lt_triangle_loops.solve_upper(u, b);
    return;
  }
  const int64_t half = half_of(n);
  const lt_part top = lt_some_rows(b, 0, half);
  const lt_part bottom = lt_some_rows(b, half, n);
  solve_upper(square_of(u, half, n), bottom);
  subtract_product(top, lt_some_rows(lt_some_columns(u, half, n), 0, half), bottom, false);
  solve_upper(square_of(u, 0, half), top);
}

// A few columns at a time stay in the cache.
void lt_swap_rows(lt_part a, const int32_t *pivots, int64_t count) {
  for (int64_t first = 0; first < a.columns; first += LT_NARROW) {
    const lt_part few = lt_some_columns(a, first, lt_min(first + LT_NARROW, a.columns));
    for (int64_t i = 0; i < count; i++)
      if (pivots[i] != i) lt_swap_two_rows(few, i, pivots[i]);
  }
}

void lt_eliminate(lt_part factored, const int32_t *pivots, lt_part later) {
  const int64_t n = factored.columns;
  const lt_part top = lt_some_rows(later, 0, n);
  lt_swap_rows(later, pivots, n);
  solve_lower(square_of(factored, 0, n), top);
  subtract_product(lt_some_rows(later, n, later.rows), lt_some_rows(factored, n, factored.rows),
                   top, false);
}

void lt_factor_lu(lt_part a, int32_t *pivots) {
  const int64_t n = a.columns;
  if (n <= LT_NARROW) {
    lt_triangle_loops.factor_lu(a, pivots);
    return;
  }
  const int64_t half = half_of(n);
  const lt_part left = lt_some_columns(a, 0, half);
  const lt_part right = lt_some_columns(a, half, n);
  lt_factor_lu(left, pivots);
  lt_eliminate(left, pivots, right);
  lt_factor_lu(lt_some_rows(right, half, a.rows), pivots + half);
  lt_swap_rows(lt_some_rows(left, half, a.rows), pivots + half, n - half);
  for (int64_t i = half; i < n; i++) pivots[i] += (int32_t)half;
}

void lt_substitute(lt_part lu, const int32_t *pivots, lt_part b) {
  lt_swap_rows(b, pivots, lu.rows);
  solve_lower(lu, b);
  solve_upper(lu, b);
}

// The zeros above row `first` stay zeros until the second triangle.
void lt_substitute_identity(lt_part lu, lt_part b, int64_t first) {
  solve_lower(square_of(lu, first, lu.rows), lt_some_rows(b, first, b.rows));
  solve_upper(lu, b);
}

void lt_subtract_squares(lt_part factored, lt_part later) {
  subtract_product(later, factored, lt_some_rows(factored, 0, later.columns), true);
}

int64_t lt_factor_cholesky(lt_part a) {
  const int64_t n = a.columns;
  if (n <= LT_NARROW) return lt_triangle_loops.factor_cholesky(a);
  const int64_t half = half_of(n);
  const lt_part left = lt_some_columns(a, 0, half);
  const lt_part right = lt_some_rows(lt_some_columns(a, half, n), half, a.rows);
  int64_t bad_row = lt_factor_cholesky(left);
  if (bad_row != 0) return bad_row;
  lt_subtract_squares(lt_some_rows(left, half, a.rows), right);
  bad_row = lt_factor_cholesky(right);
  return bad_row == 0 ? 0 : half + bad_row;
}
