// Systems, inverses, determinants and Cholesky's factor: all that comes from triangular factors.
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/pool.h"
#include "compute/algebra/lapack_blocks.h"
#include "compute/algebra/triangular.h"

enum {
  WORTH_THREADS = 128, // rows in a factorisation
  FEWEST_SIDES = 16,   // columns of b that are worth a thread
};

// The pivots of each block count from its own first row, until the factors are finished.
typedef struct {
  lt_part a;
  int32_t *pivots;
  lt_part b; // for substitution
} lu_job;

// Some columns, from the row `top` down.
static lt_part below(lt_part a, int64_t top, int64_t first, int64_t end) {
  return lt_some_rows(lt_some_columns(a, first, end), top, a.rows);
}

static void factor_block(const void *argument, blasint first, blasint end) {
  const lu_job *job = argument;
  lt_factor_lu(below(job->a, first, first, end), job->pivots + first);
}

static void eliminate(const void *argument, blasint left, blasint right, blasint first,
                      blasint end) {
  const lu_job *job = argument;
  lt_eliminate(below(job->a, left, left, right), job->pivots + left,
               below(job->a, left, first, end));
}

// A block has yet to follow the swaps of those after it.
static void swap_later_rows(const void *argument, blasint first, blasint end) {
  const lu_job *job = argument;
  const int64_t n = job->a.rows;
  const int64_t width = lt_block_width(n);
  for (int64_t top = end; top < n; top += width)
    lt_swap_rows(below(job->a, top, first, end), job->pivots + top, lt_min(width, n - top));
}

static void factor_on_all_threads(lt_matrix a, int32_t *pivots, lt_workspace *w) {
  const lu_job job = {.a = lt_whole(a), .pivots = pivots};
  const blasint width = lt_block_width(a.rows);
  const lt_factoring factoring = {.factor = factor_block,
                                  .apply = eliminate,
                                  .job = &job,
                                  .width = width,
                                  .columns = a.rows,
                                  .factored = a.rows};
  lt_factor_in_blocks(&w->visit, &factoring);
  lt_share_columns(&w->visit, a.rows, width, swap_later_rows, &job);
  for (int64_t i = 0; i < a.rows; i++) {
    const int64_t top_of_block = i - i % width;
    pivots[i] += (int32_t)top_of_block;
  }
}

// The pivots are kept at the start of the workspace's integers, which may be wider than they are.
static int32_t *pivots_in(const lt_workspace *w) { return (int32_t *)w->integers; }

// Overwrites a with its factors L and U. Gives false if a pivot is 0.
static bool factor(lt_matrix a, lt_workspace *w) {
  if (a.rows < WORTH_THREADS)
    lt_factor_lu(lt_whole(a), pivots_in(w));
  else
    factor_on_all_threads(a, pivots_in(w), w);
  for (int64_t i = 0; i < a.rows; i++)
    if (lt_column_of(a, i)[i] == 0) return false;
  return true;
}

static void substitute_columns(const void *argument, blasint first, blasint end) {
  const lu_job *job = argument;
  lt_substitute(job->a, job->pivots, lt_some_columns(job->b, first, end));
}

// Overwrites b with the solution. Each block reads all of the factors, so the blocks are wide.
static void substitute(lt_matrix lu, lt_matrix b, lt_workspace *w) {
  if (b.columns <= FEWEST_SIDES) {
    lt_substitute(lt_whole(lu), pivots_in(w), lt_whole(b));
    return;
  }
  const int64_t least = lt_max(FEWEST_SIDES, lt_grain(lt_matrix_size(lu) / 2));
  const int64_t width = lt_max(least, lt_ceil_div(b.columns, lt_threads()));
  const lu_job job = {.a = lt_whole(lu), .pivots = pivots_in(w), .b = lt_whole(b)};
  lt_share_columns(&w->visit, b.columns, (blasint)width, substitute_columns, &job);
}

static void scale_rows(lt_matrix a, const double *scales) {
  for (int64_t j = 0; j < a.columns; j++)
    for (int64_t i = 0; i < a.rows; i++) lt_column_of(a, j)[i] *= scales[i];
}

// A nearly singular matrix turns almost any right-hand side into a huge solution. One that stays
// below the square root of that size shows the matrix to be sound, for much less than dgecon takes.
static bool is_clearly_solvable(lt_matrix lu, double norm, double *probe, lt_workspace *w) {
  for (int64_t i = 0; i < lu.rows; i++) {
    const uint64_t bits = lt_hash_word(i);
    probe[i] = (double)(int64_t)bits * 0x1p-63; // between -1 and 1
  }
  substitute(lu, (lt_matrix){.data = probe, .rows = lu.rows, .columns = 1}, w);
  double size = 0;
  for (int64_t i = 0; i < lu.rows; i++) size += fabs(probe[i]);
  return size * norm < 0x1p26; // the square root of 1 / DBL_EPSILON
}

static bool has_ample_determinant(lt_matrix lu) {
  if (lu.rows > LT_NARROW) return false;
  double product = 1;
  for (int64_t i = 0; i < lu.rows; i++) product *= lt_column_of(lu, i)[i];
  return fabs(product) > LT_AMPLE_DETERMINANT;
}

// `work` has room for 4 n, and the workspace for n integers after the pivots.
static bool is_solvable(lt_matrix lu, double norm, double *work, lt_workspace *w) {
  if (has_ample_determinant(lu) || is_clearly_solvable(lu, norm, work, w)) return true;
  double inverse_condition = 0;
  blasint info;
  lt_openblas.dgecon_("1", &lu.rows, lu.data, &lu.rows, &norm, &inverse_condition, work,
                      w->integers + lu.rows, &info, 1);
  return inverse_condition >= DBL_EPSILON / 2; // false for NaN too
}

// What the rows and the columns were multiplied by. These lie in the workspace.
typedef struct {
  double *rows, *columns;
} scaling;

// Rounding seldom leaves a singular matrix with a zero pivot, so this goes by the condition number.
// Rows and columns are first scaled by powers of 2, so that a choice of units cannot make a matrix
// look singular.
static lt_status factor_unless_singular(scaling *scales, lt_matrix a, lt_workspace *w) {
  const int64_t n = a.rows;
  // The reals hold 2 n scales and the integers n pivots. The rest is for is_solvable.
  LT_TRY(lt_reserve_workspace(w, 6 * n, 2 * n));
  *scales = (scaling){.rows = w->reals, .columns = w->reals + n};
  const double norm = lt_triangle_loops.equilibrate(lt_whole(a), scales->rows, scales->columns);
  if (factor(a, w) && is_solvable(a, norm, w->reals + 2 * n, w)) return LT_OK;
  return lt_fail("the matrix is singular; for a least-squares answer, use lstsq");
}

lt_status lt_solve(const lt_matrix *x, const lt_matrix *a_b, lt_workspace *w) {
  const lt_matrix a = a_b[0];
  if (a.rows == 0) return LT_OK;
  scaling scales;
  LT_TRY(factor_unless_singular(&scales, a, w));
  memcpy(x->data, a_b[1].data, lt_matrix_size(*x) * sizeof(double));
  scale_rows(*x, scales.rows);
  substitute(a, *x, w);
  scale_rows(*x, scales.columns);
  return LT_OK;
}

// Solves for the columns of the identity, in blocks.
typedef struct {
  lt_matrix lu, inverse;
  scaling scales; // with those of the rows in the order of the factors
} inverse_job;

static void invert_columns(const void *argument, blasint first, blasint end) {
  const inverse_job *job = argument;
  const lt_matrix block = {
      .data = lt_column_of(job->inverse, first), .rows = job->lu.rows, .columns = end - first};
  memset(block.data, 0, lt_matrix_size(block) * sizeof(double));
  for (int64_t i = first; i < end; i++) lt_column_of(job->inverse, i)[i] = job->scales.rows[i];
  lt_substitute_identity(lt_whole(job->lu), lt_whole(block), first);
  scale_rows(block, job->scales.columns);
}

static void swap_elements(double *a, double *b, int64_t n) {
  for (int64_t i = 0; i < n; i++) {
    const double kept = a[i];
    a[i] = b[i];
    b[i] = kept;
  }
}

// Swapping the rows of the identity would scatter its zeros. So the columns of the result are
// swapped instead, at the end.
lt_status lt_invert(const lt_matrix *inverse, const lt_matrix *a, lt_workspace *w) {
  const blasint n = a->rows;
  if (n == 0) return LT_OK;
  inverse_job job = {.lu = *a, .inverse = *inverse};
  LT_TRY(factor_unless_singular(&job.scales, *a, w));
  const int32_t *pivots = pivots_in(w);
  const lt_matrix row_scales = {.data = job.scales.rows, .rows = n, .columns = 1};
  lt_swap_rows(lt_whole(row_scales), pivots, n);
  lt_share_columns(&w->visit, n, 2 * lt_block_width(n), invert_columns, &job);
  for (int64_t j = n - 1; j >= 0; j--)
    if (pivots[j] != j)
      swap_elements(lt_column_of(*inverse, j), lt_column_of(*inverse, pivots[j]), n);
  return LT_OK;
}

// The product is the result times 2 ^ exponent, so that it cannot overflow on the way.
static double scaled_product_of_diagonal(lt_matrix a, int *exponent) {
  double product = 1;
  *exponent = 0;
  for (int64_t i = 0; i < a.rows; i++) {
    const double next = product * lt_column_of(a, i)[i];
    if (isnormal(next)) {
      product = next;
      continue;
    }
    int from_product, from_element;
    product = frexp(product, &from_product) * frexp(lt_column_of(a, i)[i], &from_element);
    *exponent += from_product + from_element;
  }
  return product;
}

static double sign_of_swaps(lt_matrix lu, const lt_workspace *w) {
  int swaps = 0;
  for (int64_t i = 0; i < lu.rows; i++) swaps += pivots_in(w)[i] != i;
  return swaps % 2 == 0 ? 1 : -1;
}

lt_status lt_determinant(const lt_matrix *value, const lt_matrix *a, lt_workspace *w) {
  LT_TRY(lt_reserve_workspace(w, 0, a->rows));
  *value->data = 0;
  if (!factor(*a, w)) return LT_OK;
  int exponent;
  const double product = sign_of_swaps(*a, w) * scaled_product_of_diagonal(*a, &exponent);
  *value->data =
      (exponent == 0 ? product : ldexp(product, exponent)) + 0.0; // which turns -0 into 0
  return LT_OK;
}

lt_status lt_log_determinant(const lt_matrix *sign_log, const lt_matrix *a, lt_workspace *w) {
  LT_TRY(lt_reserve_workspace(w, 0, a->rows));
  double sign = 0, logarithm = -INFINITY;
  if (factor(*a, w)) {
    int exponent;
    const double product = scaled_product_of_diagonal(*a, &exponent);
    sign = copysign(1, sign_of_swaps(*a, w) * product);
    logarithm = log(fabs(product)) + exponent * M_LN2;
  }
  *sign_log[0].data = sign;
  *sign_log[1].data = logarithm;
  return LT_OK;
}

// A matrix that is factored in place, in blocks.
typedef struct {
  lt_part a;
  _Atomic int64_t *bad_row; // 0, or the first from which the matrix is not positive definite
} cholesky_job;

static void cholesky_block(const void *argument, blasint first, blasint end) {
  const cholesky_job *job = argument;
  if (*job->bad_row != 0) return;
  const int64_t bad_row = lt_factor_cholesky(below(job->a, first, first, end));
  if (bad_row != 0) *job->bad_row = first + bad_row;
}

static void subtract_squares(const void *argument, blasint left, blasint right, blasint first,
                             blasint end) {
  const cholesky_job *job = argument;
  lt_subtract_squares(below(job->a, first, left, right), below(job->a, first, first, end));
}

static int64_t cholesky_in_place(lt_matrix a, lt_workspace *w) {
  if (a.rows < WORTH_THREADS) return lt_factor_cholesky(lt_whole(a));
  _Atomic int64_t bad_row = 0;
  const cholesky_job job = {.a = lt_whole(a), .bad_row = &bad_row};
  const lt_factoring factoring = {.factor = cholesky_block,
                                  .apply = subtract_squares,
                                  .job = &job,
                                  .width = lt_block_width(a.rows),
                                  .columns = a.rows,
                                  .factored = a.rows};
  lt_factor_in_blocks(&w->visit, &factoring);
  return bad_row;
}

lt_status lt_cholesky(const lt_matrix *lower, const lt_matrix *a, lt_workspace *w) {
  const int64_t bad_row = cholesky_in_place(*a, w);
  if (bad_row != 0)
    return lt_fail("the matrix is not positive definite, from its row %d on", (int)bad_row);
  for (int64_t j = 0; j < a->columns; j++) {
    for (int64_t i = 0; i < j; i++) lt_column_of(*lower, j)[i] = 0;
    for (int64_t i = j; i < a->rows; i++) lt_column_of(*lower, j)[i] = lt_column_of(*a, j)[i];
  }
  return LT_OK;
}
