// Each routine copies its input to Fortran order, calls LAPACK, and copies the results out.
#include "compute/lapack.h"

#include <float.h>
#include <math.h>

#include "array/view.h"
#include "compute/blas.h"
#include "compute/map.h"

// A zeroed float64 matrix in Fortran order.
static lt_status new_matrix(lt_array *matrix, int64_t rows, int64_t columns) {
  LT_TRY(lt_array_new(matrix, LT_FLOAT64, 2, (int64_t[]){columns, rows}));
  lt_zero_new(matrix);
  *matrix = lt_transposed(matrix, 0, 1);
  return LT_OK;
}

// The top left of a matrix, in the shape of `like`. A vector is its first column.
static lt_array corner(const lt_array *matrix, const lt_array *like) {
  lt_array view = *matrix;
  view.ndim = like->ndim;
  for (int d = 0; d < like->ndim; d++) view.shape[d] = like->shape[d];
  return view;
}

static int rows_of(const lt_array *x) { return (int)x->shape[0]; }
static int columns_of(const lt_array *x) { return x->ndim > 1 ? (int)x->shape[1] : 1; }

static double *at(const lt_array *matrix, int64_t row, int64_t column) {
  return (double *)matrix->data + row + column * matrix->shape[0];
}

// Copies x into a new matrix of `rows` rows, with zeros below it.
static lt_status load_padded(lt_array *matrix, const lt_array *x, int64_t rows) {
  LT_TRY(new_matrix(matrix, rows, columns_of(x)));
  lt_array place = corner(matrix, x);
  LT_TRY(lt_copy(&place, x));
  const int64_t count = lt_numel(matrix);
  for (int64_t i = 0; i < count; i++)
    if (!isfinite(*at(matrix, i, 0))) return lt_fail("the matrix holds NaN or an infinity");
  return LT_OK;
}

static lt_status load(lt_array *matrix, const lt_array *x) {
  return load_padded(matrix, x, rows_of(x));
}

static lt_status store(const lt_array *out, const lt_array *matrix) {
  lt_array part = corner(matrix, out);
  return lt_copy(out, &part);
}

static void clear_above_diagonal(const lt_array *matrix) {
  for (int column = 0; column < columns_of(matrix); column++)
    for (int row = 0; row < column && row < rows_of(matrix); row++) *at(matrix, row, column) = 0;
}

static void clear_below_diagonal(const lt_array *matrix) {
  for (int column = 0; column < columns_of(matrix); column++)
    for (int row = column + 1; row < rows_of(matrix); row++) *at(matrix, row, column) = 0;
}

// A routine with a workspace is called twice. The first call, with sizes of -1, only writes how
// much room it wants into the first real and the first integer.
enum { ASK, WORK };

typedef struct {
  double *reals;
  blasint *integers;
  blasint real_count, integer_count;
  blasint info; // LAPACK's status, which is 0 for success
} workspace;

static void release_workspace(workspace *w) {
  lt_release(w->reals);
  lt_release(w->integers);
}

#define SCOPED_WORKSPACE __attribute__((cleanup(release_workspace)))

static lt_status reserve(workspace *w, int64_t reals, int64_t integers) {
  LT_TRY(lt_check_blas_size(lt_max(reals, integers)));
  release_workspace(w);
  *w = (workspace){0};
  LT_ALLOC(w->reals, reals);
  LT_ALLOC(w->integers, integers);
  w->real_count = (int)reals;
  w->integer_count = (int)integers;
  return LT_OK;
}

// Prepares for the ASK or the WORK call. `integers` is a count that is known without asking.
static lt_status prepare(workspace *w, int round, int64_t integers) {
  if (round == WORK) return reserve(w, (int64_t)w->reals[0], lt_max(integers, w->integers[0]));
  LT_TRY(reserve(w, 1, lt_max(integers, 1)));
  w->integers[0] = 1;
  w->real_count = -1;
  w->integer_count = -1;
  return LT_OK;
}

static lt_status check_converged(const workspace *w) {
  if (w->info != 0) return lt_fail("the factorisation did not converge");
  return LT_OK;
}

static void scale_rows(const lt_array *matrix, const double *factors) {
  for (int column = 0; column < columns_of(matrix); column++) {
    double *values = at(matrix, 0, column);
    for (int row = 0; row < rows_of(matrix); row++) values[row] *= factors[row];
  }
}

static void scale_columns(const lt_array *matrix, const double *factors) {
  for (int column = 0; column < columns_of(matrix); column++) {
    double *values = at(matrix, 0, column);
    for (int row = 0; row < rows_of(matrix); row++) values[row] *= factors[column];
  }
}

// Rounding seldom leaves a singular matrix with a zero pivot, so this goes by the condition number.
// Rows and columns are first scaled by powers of 2, so that a choice of units cannot make a matrix
// look singular.
static lt_status solve_in_place(const lt_array *a, const lt_array *b) {
  const blasint n = rows_of(a);
  const blasint columns = columns_of(b);
  if (n == 0) return LT_OK;
  SCOPED_WORKSPACE workspace w = {0};
  LT_TRY(reserve(&w, 6 * (int64_t)n, 2 * (int64_t)n));
  double *row_scales = w.reals;
  double *column_scales = row_scales + n;
  double *work = column_scales + n; // 4 n, for dgecon
  blasint *pivots = w.integers;
  blasint *integer_work = pivots + n;
  double *lu = at(a, 0, 0);
  double unused[3];
  double norm = 0;
  double inverse_condition = 0;
  lt_openblas.dgeequb_(&n, &n, lu, &n, row_scales, column_scales, &unused[0], &unused[1],
                       &unused[2], &w.info);
  if (w.info == 0) {
    scale_rows(a, row_scales);
    scale_columns(a, column_scales);
    norm = lt_openblas.dlange_("1", &n, &n, lu, &n, work, 1);
    lt_openblas.dgetrf_(&n, &n, lu, &n, pivots, &w.info);
  }
  if (w.info == 0)
    lt_openblas.dgecon_("1", &n, lu, &n, &norm, &inverse_condition, work, integer_work, &w.info, 1);
  const bool is_solvable = inverse_condition >= DBL_EPSILON / 2; // false for NaN too
  if (!is_solvable) return lt_fail("the matrix is singular; for a least-squares answer, use lstsq");
  scale_rows(b, row_scales);
  if (columns > 0)
    lt_openblas.dgetrs_("N", &n, &columns, lu, &n, pivots, at(b, 0, 0), &n, &w.info, 1);
  scale_rows(b, column_scales);
  return LT_OK;
}

lt_status lt_solve(const lt_array *x, const lt_array *a_b) {
  LT_SCOPED_ARRAY lt_array a = {0}, b = {0};
  LT_TRY(load(&a, &a_b[0]));
  LT_TRY(load(&b, &a_b[1]));
  LT_TRY(solve_in_place(&a, &b));
  return store(x, &b);
}

lt_status lt_invert(const lt_array *inverse, const lt_array *a) {
  LT_SCOPED_ARRAY lt_array matrix = {0}, identity = {0};
  LT_TRY(load(&matrix, a));
  LT_TRY(new_matrix(&identity, rows_of(a), rows_of(a)));
  for (int i = 0; i < rows_of(a); i++) *at(&identity, i, i) = 1;
  LT_TRY(solve_in_place(&matrix, &identity));
  return store(inverse, &identity);
}

// As in NumPy, singular values that rounding could explain count as zero.
lt_status lt_least_squares(const lt_array *x, const lt_array *a_b) {
  const blasint m = rows_of(&a_b[0]);
  const blasint n = columns_of(&a_b[0]);
  const blasint k = columns_of(&a_b[1]);
  const blasint tall = (int)lt_max(m, n); // the solution takes the place of b, so both must fit
  const double cutoff = DBL_EPSILON * tall;
  LT_SCOPED_ARRAY lt_array a = {0}, b = {0}, singular = {0};
  SCOPED_WORKSPACE workspace w = {0};
  LT_TRY(load(&a, &a_b[0]));
  LT_TRY(load_padded(&b, &a_b[1], tall));
  LT_TRY(new_matrix(&singular, lt_min(m, n), 1));
  blasint rank;
  for (int round = ASK; round <= WORK && m > 0 && n > 0 && k > 0; round++) {
    LT_TRY(prepare(&w, round, 0));
    lt_openblas.dgelsd_(&m, &n, &k, at(&a, 0, 0), &m, at(&b, 0, 0), &tall, at(&singular, 0, 0),
                        &cutoff, &rank, w.reals, &w.real_count, w.integers, &w.info);
  }
  LT_TRY(check_converged(&w));
  return store(x, &b);
}

// The exponent is kept apart, so that only a result that is out of range can overflow.
lt_status lt_determinant(const lt_array *value, const lt_array *a) {
  const blasint n = rows_of(a);
  LT_SCOPED_ARRAY lt_array lu = {0};
  SCOPED_WORKSPACE workspace w = {0};
  LT_TRY(load(&lu, a));
  LT_TRY(reserve(&w, 0, n));
  if (n > 0) lt_openblas.dgetrf_(&n, &n, at(&lu, 0, 0), &n, w.integers, &w.info);
  double fraction = 1;
  int exponent = 0;
  for (int i = 0; i < n; i++) {
    const bool rows_were_swapped = w.integers[i] != i + 1;
    const double sign = rows_were_swapped ? -1 : 1;
    int gained;
    fraction = frexp(fraction * sign * *at(&lu, i, i), &gained);
    exponent += gained;
  }
  const double determinant = ldexp(fraction, exponent) + 0.0; // which turns -0 into 0
  lt_fill(value, LT_FLOAT64, &determinant);
  return LT_OK;
}

lt_status lt_cholesky(const lt_array *lower, const lt_array *a) {
  const blasint n = rows_of(a);
  blasint info = 0;
  LT_SCOPED_ARRAY lt_array matrix = {0};
  LT_TRY(load(&matrix, a));
  if (n > 0) lt_openblas.dpotrf_("L", &n, at(&matrix, 0, 0), &n, &info, 1);
  if (info != 0)
    return lt_fail("the matrix is not positive definite, from its row %d on", (int)info);
  clear_above_diagonal(&matrix);
  return store(lower, &matrix);
}

lt_status lt_qr(const lt_array *q_r, const lt_array *a) {
  const blasint m = rows_of(a);
  const blasint n = columns_of(a);
  const blasint k = (int)lt_min(m, n);
  LT_SCOPED_ARRAY lt_array matrix = {0}, scales = {0}, r = {0};
  SCOPED_WORKSPACE workspace w = {0};
  LT_TRY(load(&matrix, a));
  LT_TRY(new_matrix(&scales, k, 1));
  for (int round = ASK; round <= WORK && k > 0; round++) {
    LT_TRY(prepare(&w, round, 0));
    lt_openblas.dgeqrf_(&m, &n, at(&matrix, 0, 0), &m, at(&scales, 0, 0), w.reals, &w.real_count,
                        &w.info);
  }
  lt_array top = corner(&matrix, &q_r[1]);
  LT_TRY(load(&r, &top));
  clear_below_diagonal(&r);
  for (int round = ASK; round <= WORK && k > 0; round++) {
    LT_TRY(prepare(&w, round, 0));
    lt_openblas.dorgqr_(&m, &k, &k, at(&matrix, 0, 0), &m, at(&scales, 0, 0), w.reals,
                        &w.real_count, &w.info);
  }
  LT_TRY(store(&q_r[0], &matrix));
  return store(&q_r[1], &r);
}

lt_status lt_svd(const lt_array *u_s_vt, const lt_array *a) {
  const blasint m = rows_of(a);
  const blasint n = columns_of(a);
  const blasint k = (int)lt_min(m, n);
  LT_SCOPED_ARRAY lt_array matrix = {0}, u = {0}, s = {0}, vt = {0};
  SCOPED_WORKSPACE workspace w = {0};
  LT_TRY(load(&matrix, a));
  LT_TRY(new_matrix(&u, m, k));
  LT_TRY(new_matrix(&s, k, 1));
  LT_TRY(new_matrix(&vt, k, n));
  for (int round = ASK; round <= WORK && k > 0; round++) {
    LT_TRY(prepare(&w, round, 8 * (int64_t)k));
    lt_openblas.dgesdd_("S", &m, &n, at(&matrix, 0, 0), &m, at(&s, 0, 0), at(&u, 0, 0), &m,
                        at(&vt, 0, 0), &k, w.reals, &w.real_count, w.integers, &w.info, 1);
  }
  LT_TRY(check_converged(&w));
  LT_TRY(store(&u_s_vt[0], &u));
  LT_TRY(store(&u_s_vt[1], &s));
  return store(&u_s_vt[2], &vt);
}

lt_status lt_eigh(const lt_array *values_vectors, const lt_array *a) {
  const blasint n = rows_of(a);
  LT_SCOPED_ARRAY lt_array matrix = {0}, values = {0};
  SCOPED_WORKSPACE workspace w = {0};
  LT_TRY(load(&matrix, a));
  LT_TRY(new_matrix(&values, n, 1));
  for (int round = ASK; round <= WORK && n > 0; round++) {
    LT_TRY(prepare(&w, round, 0));
    lt_openblas.dsyevd_("V", "L", &n, at(&matrix, 0, 0), &n, at(&values, 0, 0), w.reals,
                        &w.real_count, w.integers, &w.integer_count, &w.info, 1, 1);
  }
  LT_TRY(check_converged(&w));
  LT_TRY(store(&values_vectors[0], &values));
  return store(&values_vectors[1], &matrix);
}

// The largest workspace is that of the SVD, at about 4 k^2. Blocked routines want a block of
// columns as long as the longer side.
lt_status lt_check_lapack_size(int64_t rows, int64_t columns) {
  enum { WIDEST_BLOCK = 64 };
  const int64_t k = lt_min(rows, columns);
  const int64_t matrix_or_block = lt_capped_mul(lt_max(k, WIDEST_BLOCK), lt_max(rows, columns));
  const int64_t svd_workspace = lt_capped_mul(k, lt_capped_mul(5, k));
  const int64_t largest = lt_max(matrix_or_block, svd_workspace);
  if (largest <= LT_BLAS_MAX) return LT_OK;
  return lt_fail("a matrix of shape {%" PRId64 ", %" PRId64
                 "} is beyond the sizes that LAPACK can count",
                 rows, columns);
}
