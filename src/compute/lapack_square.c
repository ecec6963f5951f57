// Systems, inverses, determinants and Cholesky's factor: all that comes from triangular factors.
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/pool.h"
#include "compute/lapack_blocks.h"

// These count rows.
enum {
  SMALL = 16,          // up to which a call to LAPACK would cost more than the work
  WORTH_THREADS = 112, // in a factorisation
};

static double *at(lt_matrix a, int64_t row, int64_t column) {
  return lt_column_of(a, column) + row;
}

static void swap(double *a, double *b) {
  const double kept = *a;
  *a = *b;
  *b = kept;
}

// Subtracts factor * x from y, from element `first` up to `end`.
static inline void subtract_multiple(double *y, double factor, const double *x, int first,
                                     int end) {
  for (int i = first; i < end; i++) y[i] -= factor * x[i];
}

// As dgetrf.
static bool factor_small(lt_matrix a, blasint *pivots) {
  const int n = (int)a.rows;
  for (int k = 0; k < n; k++) {
    double *column = lt_column_of(a, k);
    int pivot = k;
    for (int i = k + 1; i < n; i++)
      if (fabs(column[i]) > fabs(column[pivot])) pivot = i;
    if (column[pivot] == 0) return false;
    pivots[k] = pivot + 1;
    for (int j = 0; j < n; j++) swap(lt_column_of(a, j) + k, lt_column_of(a, j) + pivot);
    for (int i = k + 1; i < n; i++) column[i] /= column[k];
    for (int j = k + 1; j < n; j++)
      subtract_multiple(lt_column_of(a, j), lt_column_of(a, j)[k], column, k + 1, n);
  }
  return true;
}

typedef struct {
  lt_matrix a;
  blasint *pivots;
  lt_matrix b; // for substitution
} lu_job;

// A pivot of 0 stays on the diagonal, and is found there.
static void factor_block(const void *argument, blasint first, blasint end) {
  const lu_job *job = argument;
  const lt_matrix a = job->a;
  const blasint rows = a.rows - first;
  const blasint width = end - first;
  blasint info;
  lt_openblas.dgetrf_(&rows, &width, at(a, first, first), &a.rows, job->pivots + first, &info);
  for (blasint i = first; i < end; i++) job->pivots[i] += first;
}

// Swaps the rows from `top` up to `bottom` with their pivots, in some columns.
static void swap_rows(const lu_job *job, blasint top, blasint bottom, blasint first, blasint end) {
  const blasint width = end - first;
  const blasint from_one = top + 1;
  const blasint step = 1;
  lt_openblas.dlaswp_(&width, at(job->a, 0, first), &job->a.rows, &from_one, &bottom, job->pivots,
                      &step);
}

static void eliminate(const void *argument, blasint top, blasint bottom, blasint first,
                      blasint end) {
  const lu_job *job = argument;
  const lt_matrix a = job->a;
  const blasint n = a.rows;
  swap_rows(job, top, bottom, first, end);
  lt_openblas.cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit,
                          bottom - top, end - first, 1, at(a, top, top), n, at(a, top, first), n);
  lt_openblas.cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n - bottom, end - first,
                          bottom - top, -1, at(a, bottom, top), n, at(a, top, first), n, 1,
                          at(a, bottom, first), n);
}

// A block has yet to follow the swaps of those after it.
static void swap_later_rows(const void *argument, blasint first, blasint end) {
  const lu_job *job = argument;
  if (end < job->a.rows) swap_rows(job, end, job->a.rows, first, end);
}

static blasint block_for(lt_matrix a) {
  return a.rows < WORTH_THREADS ? a.rows : lt_block_width(a.rows);
}

static bool factor_large(const lu_job *job, lt_workspace *w) {
  const lt_matrix a = job->a;
  const lt_factoring factoring = {.factor = factor_block,
                                  .apply = eliminate,
                                  .job = job,
                                  .width = block_for(a),
                                  .columns = a.rows,
                                  .factored = a.rows};
  lt_factor_in_blocks(&w->visit, &factoring);
  lt_share_columns(&w->visit, a.rows, factoring.width, swap_later_rows, job);
  for (int64_t i = 0; i < a.rows; i++)
    if (*at(a, i, i) == 0) return false;
  return true;
}

// Overwrites a with its factors L and U, and leaves the pivots in the workspace's first integers.
// Gives false if one is 0.
static bool factor(lt_matrix a, lt_workspace *w) {
  if (a.rows <= SMALL) return factor_small(a, w->integers);
  return factor_large(&(lu_job){.a = a, .pivots = w->integers}, w);
}

// As dgetrs. The columns of b take turns, since each step of one waits for the step before.
static void substitute_small(lt_matrix lu, const blasint *pivots, lt_matrix b) {
  const int n = (int)lu.rows;
  const double *end = lt_column_of(b, b.columns);
  for (int k = 0; k < n; k++)
    for (double *x = b.data; x < end; x += n) swap(&x[k], &x[pivots[k] - 1]);
  for (int k = 0; k < n; k++)
    for (double *x = b.data; x < end; x += n)
      subtract_multiple(x, x[k], lt_column_of(lu, k), k + 1, n);
  for (int k = n - 1; k >= 0; k--) {
    for (double *x = b.data; x < end; x += n) {
      x[k] /= lt_column_of(lu, k)[k];
      subtract_multiple(x, x[k], lt_column_of(lu, k), 0, k);
    }
  }
}

static void substitute_columns(const void *argument, blasint first, blasint end) {
  const lu_job *job = argument;
  const blasint n = job->a.rows;
  const blasint width = end - first;
  blasint info;
  lt_openblas.dgetrs_("N", &n, &width, job->a.data, &n, job->pivots, at(job->b, 0, first), &n,
                      &info, 1);
}

// Overwrites b with the solution. Each block of it reads all of the factors, so the blocks are
// wide.
static void substitute(lt_matrix lu, lt_matrix b, lt_workspace *w) {
  if (lu.rows <= SMALL && b.columns <= SMALL) {
    substitute_small(lu, w->integers, b);
    return;
  }
  const int64_t least = lt_max(SMALL, lt_grain((int64_t)lu.rows * lu.rows / 2));
  const int64_t width = lt_max(least, lt_ceil_div(b.columns, lt_threads()));
  const lu_job job = {.a = lu, .pivots = w->integers, .b = b};
  lt_share_columns(&w->visit, b.columns, (blasint)width, substitute_columns, &job);
}

// The power of 2 that brings a magnitude to between 1 and 2, or as near as a normal number can.
static double scale_for(double magnitude) {
  enum { MANTISSA_BITS = 52, TWICE_THE_BIAS = 2046 };
  const int64_t exponent = (lt_cell){.f = magnitude}.i >> MANTISSA_BITS;
  return (lt_cell){.i = lt_max(1, TWICE_THE_BIAS - exponent) << MANTISSA_BITS}.f;
}

static void scale_rows(lt_matrix a, const double *scales) {
  for (int64_t j = 0; j < a.columns; j++)
    for (int64_t i = 0; i < a.rows; i++) lt_column_of(a, j)[i] *= scales[i];
}

static double larger(double a, double b) { return a > b ? a : b; }

static void find_row_scales(lt_matrix a, double *restrict scales) {
  for (int64_t i = 0; i < a.rows; i++) scales[i] = fabs(a.data[i]);
  for (int64_t j = 1; j < a.columns; j++)
    for (int64_t i = 0; i < a.rows; i++) scales[i] = larger(fabs(lt_column_of(a, j)[i]), scales[i]);
  for (int64_t i = 0; i < a.rows; i++) scales[i] = scale_for(scales[i]);
}

// Scales the rows and then the columns, and gives the largest sum of magnitudes in a column.
static double equilibrate(lt_matrix a, double *row_scales, double *column_scales) {
  enum { AT_ONCE = 4 }; // sums, so that an addition need not wait for the one before
  find_row_scales(a, row_scales);
  double norm = 0;
  for (int64_t j = 0; j < a.columns; j++) {
    double *column = lt_column_of(a, j);
    double largest[AT_ONCE] = {0};
    double sums[AT_ONCE] = {0};
    for (int64_t at = 0; at < a.rows; at += AT_ONCE) {
      for (int k = 0; k < AT_ONCE && at + k < a.rows; k++) {
        const double magnitude = fabs(column[at + k] * row_scales[at + k]);
        largest[k] = larger(magnitude, largest[k]);
        sums[k] += magnitude;
      }
    }
    const double scale =
        scale_for(larger(larger(largest[0], largest[1]), larger(largest[2], largest[3])));
    for (int64_t i = 0; i < a.rows; i++) column[i] = column[i] * row_scales[i] * scale;
    column_scales[j] = scale;
    norm = larger(norm, (sums[0] + sums[1] + sums[2] + sums[3]) * scale);
  }
  return norm;
}

// A nearly singular matrix turns almost any right-hand side into a huge solution. One that stays
// below the square root of that size shows the matrix to be sound, for much less than dgecon takes.
static bool is_clearly_solvable(lt_matrix lu, double norm, double *probe, lt_workspace *w) {
  for (int64_t i = 0; i < lu.rows; i++) {
    const uint64_t bits = lt_hash_word(i);
    probe[i] = (double)(int64_t)bits * 0x1p-63;
  }
  substitute(lu, (lt_matrix){.data = probe, .rows = lu.rows, .columns = 1}, w);
  double size = 0;
  for (int64_t i = 0; i < lu.rows; i++) size += fabs(probe[i]);
  return size * norm < 0x1p26;
}

// `work` has room for 4 n, and the workspace for n integers after the pivots.
static bool is_solvable(lt_matrix lu, double norm, double *work, lt_workspace *w) {
  if (is_clearly_solvable(lu, norm, work, w)) return true;
  double inverse_condition = 0;
  blasint info;
  lt_openblas.dgecon_("1", &lu.rows, lu.data, &lu.rows, &norm, &inverse_condition, work,
                      w->integers + lu.rows, &info, 1);
  return inverse_condition >= DBL_EPSILON / 2; // false for NaN too
}

// Rounding seldom leaves a singular matrix with a zero pivot, so this goes by the condition number.
// Rows and columns are first scaled by powers of 2, so that a choice of units cannot make a matrix
// look singular.
static lt_status solve_of_order(blasint n, double *matrix, double *sides, blasint columns,
                                lt_workspace *w) {
  const lt_matrix a = {.data = matrix, .rows = n, .columns = n};
  const lt_matrix b = {.data = sides, .rows = n, .columns = columns};
  LT_TRY(lt_reserve_workspace(w, 6 * (int64_t)n, 2 * (int64_t)n));
  double *row_scales = w->reals;
  double *column_scales = row_scales + n;
  const double norm = equilibrate(a, row_scales, column_scales);
  if (!factor(a, w) || !is_solvable(a, norm, column_scales + n, w))
    return lt_fail("the matrix is singular; for a least-squares answer, use lstsq");
  scale_rows(b, row_scales);
  substitute(a, b, w);
  scale_rows(b, column_scales);
  return LT_OK;
}

// The smallest orders get code of their own, in which the loops are unrolled.
__attribute__((flatten)) static lt_status solve_in_place(lt_matrix a, lt_matrix b,
                                                         lt_workspace *w) {
  switch (a.rows) {
  case 0: return LT_OK;
  case 2: return solve_of_order(2, a.data, b.data, b.columns, w);
  case 3: return solve_of_order(3, a.data, b.data, b.columns, w);
  case 4: return solve_of_order(4, a.data, b.data, b.columns, w);
  default: return solve_of_order(a.rows, a.data, b.data, b.columns, w);
  }
}

lt_status lt_solve(const lt_matrix *x, const lt_matrix *a_b, lt_workspace *w) {
  memcpy(x->data, a_b[1].data, lt_matrix_size(*x) * sizeof(double));
  return solve_in_place(a_b[0], *x, w);
}

lt_status lt_invert(const lt_matrix *inverse, const lt_matrix *a, lt_workspace *w) {
  memset(inverse->data, 0, lt_matrix_size(*inverse) * sizeof(double));
  for (int64_t i = 0; i < a->rows; i++) lt_column_of(*inverse, i)[i] = 1;
  return solve_in_place(*a, *inverse, w);
}

// The exponent is kept apart, so that only a result that is out of range can overflow.
static double product_of_diagonal(lt_matrix a) {
  double product = 1;
  int exponent = 0;
  for (int64_t i = 0; i < a.rows; i++) {
    const double next = product * lt_column_of(a, i)[i];
    if (isnormal(next)) {
      product = next;
      continue;
    }
    int from_product, from_element;
    product = frexp(product, &from_product) * frexp(lt_column_of(a, i)[i], &from_element);
    exponent += from_product + from_element;
  }
  return exponent == 0 ? product : ldexp(product, exponent);
}

lt_status lt_determinant(const lt_matrix *value, const lt_matrix *a, lt_workspace *w) {
  LT_TRY(lt_reserve_workspace(w, 0, a->rows));
  *value->data = 0;
  if (!factor(*a, w)) return LT_OK;
  int swaps = 0;
  for (int64_t i = 0; i < a->rows; i++) swaps += w->integers[i] != i + 1;
  const double sign = 1 - 2 * (swaps % 2);
  *value->data = sign * product_of_diagonal(*a) + 0.0; // which turns -0 into 0
  return LT_OK;
}

// As dpotrf: gives 0, or the row from which the matrix is not positive definite.
static blasint cholesky_small(lt_matrix a) {
  const int n = (int)a.rows;
  for (int k = 0; k < n; k++) {
    double *column = lt_column_of(a, k);
    if (!(column[k] > 0)) return k + 1;
    column[k] = sqrt(column[k]);
    for (int i = k + 1; i < n; i++) column[i] /= column[k];
    for (int j = k + 1; j < n; j++) subtract_multiple(lt_column_of(a, j), column[j], column, j, n);
  }
  return 0;
}

typedef struct {
  lt_matrix a;
  _Atomic blasint *bad_row; // 0, or the first from which the matrix is not positive definite
} cholesky_job;

static void cholesky_block(const void *argument, blasint first, blasint end) {
  const cholesky_job *job = argument;
  const lt_matrix a = job->a;
  const blasint width = end - first;
  if (*job->bad_row != 0) return;
  blasint info;
  lt_openblas.dpotrf_("L", &width, at(a, first, first), &a.rows, &info, 1);
  if (info != 0) *job->bad_row = first + info;
  lt_openblas.cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit,
                          a.rows - end, width, 1, at(a, first, first), a.rows, at(a, end, first),
                          a.rows);
}

static void subtract_squares(const void *argument, blasint left, blasint right, blasint first,
                             blasint end) {
  const lt_matrix a = ((const cholesky_job *)argument)->a;
  lt_openblas.cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, a.rows - first, end - first,
                          right - left, -1, at(a, first, left), a.rows, at(a, first, left), a.rows,
                          1, at(a, first, first), a.rows);
}

static blasint cholesky_large(lt_matrix a, lt_workspace *w) {
  _Atomic blasint bad_row = 0;
  const lt_factoring factoring = {.factor = cholesky_block,
                                  .apply = subtract_squares,
                                  .job = &(cholesky_job){.a = a, .bad_row = &bad_row},
                                  .width = block_for(a),
                                  .columns = a.rows,
                                  .factored = a.rows};
  lt_factor_in_blocks(&w->visit, &factoring);
  return bad_row;
}

lt_status lt_cholesky(const lt_matrix *lower, const lt_matrix *a, lt_workspace *w) {
  const blasint bad_row = a->rows <= SMALL ? cholesky_small(*a) : cholesky_large(*a, w);
  if (bad_row != 0)
    return lt_fail("the matrix is not positive definite, from its row %d on", (int)bad_row);
  for (int64_t j = 0; j < a->columns; j++) {
    for (int64_t i = 0; i < j; i++) *at(*lower, i, j) = 0;
    for (int64_t i = j; i < a->rows; i++) *at(*lower, i, j) = *at(*a, i, j);
  }
  return LT_OK;
}
