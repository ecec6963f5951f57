// The orthogonal factorisations, and least squares.
#include <float.h>
#include <math.h>
#include <string.h>

#include "compute/algebra/lapack_blocks.h"
#include "kernel/triangles.h"

enum { SMALL_MATRIX = 64 * 64 }; // elements, for which blocks of reflections gain nothing

// A routine with a workspace is called twice. The first call, with sizes of -1, only writes how
// much room it wants into the first real and the first integer.
enum { ASK, WORK };

// What differs between those two calls.
typedef struct {
  blasint reals, integers; // the sizes to pass
  blasint info;            // LAPACK's status, which is 0 for success
} call_sizes;

// Prepares for the ASK or the WORK call. `integers` is a count that is known without asking.
static lt_status prepare(lt_workspace *w, call_sizes *sizes, int round, int64_t integers) {
  if (round == ASK) {
    LT_TRY(lt_reserve_workspace(w, 1, lt_max(integers, 1)));
    w->integers[0] = 1;
    *sizes = (call_sizes){.reals = -1, .integers = -1};
    return LT_OK;
  }
  const int64_t reals = (int64_t)w->reals[0];
  integers = lt_max(integers, w->integers[0]);
  *sizes = (call_sizes){.reals = (blasint)reals, .integers = (blasint)integers};
  return lt_reserve_workspace(w, reals, integers);
}

static lt_status check_converged(const call_sizes *sizes) {
  if (sizes->info != 0) return lt_fail("the factorisation did not converge");
  return LT_OK;
}

// Copies the top left of a matrix. Where it has too few rows, or below the diagonal of a
// `triangle`, the copy gets zeros.
static void copy_corner(lt_matrix to, lt_matrix from, bool triangle) {
  for (int64_t j = 0; j < to.columns; j++) {
    const int64_t kept = lt_min(lt_min(to.rows, from.rows), triangle ? j + 1 : to.rows);
    memcpy(lt_column_of(to, j), lt_column_of(from, j), kept * sizeof(double));
    memset(lt_column_of(to, j) + kept, 0, (to.rows - kept) * sizeof(double));
  }
}

// Q, as blocks of Householder's reflections. They are applied by matrix products, whatever the
// shape, where dgeqrf and dorgqr take up to 128 columns one at a time.
typedef struct {
  lt_matrix vectors; // below its diagonal, with R on and above it
  blasint count;     // of reflections
  blasint block;     // reflections in each
  double *factors;   // a triangle for each block
  double *work;      // `block` numbers for each column that Q is applied to
  lt_matrix target;  // that it is applied to
} reflections;

static double *factors_at(const reflections *q, blasint first) {
  return q->factors + (int64_t)first * q->block;
}

static void reflect_block(const void *argument, blasint first, blasint end) {
  const reflections *q = argument;
  const blasint rows = q->vectors.rows - first;
  const blasint width = end - first;
  blasint info;
  lt_openblas.dgeqrt_(&rows, &width, &width, lt_column_of(q->vectors, first) + first,
                      &q->vectors.rows, factors_at(q, first), &q->block,
                      q->work + (int64_t)first * q->block, &info);
}

// Applies one block of reflections, or with "T" its transpose, to some columns of the target.
static void apply_block(const reflections *q, const char *transpose, blasint at, blasint first,
                        blasint end) {
  const blasint rows = q->vectors.rows - at;
  const blasint count = (blasint)lt_min(q->block, q->count - at);
  const blasint width = end - first;
  blasint info;
  lt_openblas.dgemqrt_("L", transpose, &rows, &width, &count, &count,
                       lt_column_of(q->vectors, at) + at, &q->vectors.rows, factors_at(q, at),
                       &q->block, lt_column_of(q->target, first) + at, &q->target.rows,
                       q->work + (int64_t)first * q->block, &info, 1, 1);
}

// Multiplies later columns by the transpose of the block that has just been factored.
static void undo_block(const void *q, blasint at, blasint after, blasint first, blasint end) {
  (void)after;
  apply_block(q, "T", at, first, end);
}

// Factors a matrix that is not empty, in place. A later target has at most `columns` columns.
static lt_status reflect(reflections *q, lt_matrix a, int64_t columns, lt_workspace *w) {
  *q = (reflections){.vectors = a, .count = (blasint)lt_min(a.rows, a.columns), .target = a};
  q->block = (blasint)lt_min(lt_block_width(q->count), q->count);
  LT_TRY(lt_reserve_workspace(w, q->block * (q->count + lt_max(a.columns, columns)), 0));
  q->factors = w->reals;
  q->work = factors_at(q, q->count);
  const lt_factoring factoring = {.factor = reflect_block,
                                  .apply = undo_block,
                                  .job = q,
                                  .width = lt_block_width(q->count),
                                  .columns = a.columns,
                                  .factored = q->count};
  lt_factor_in_blocks(&w->visit, &factoring);
  return LT_OK;
}

// Makes a block of Q's columns in the target, from those of the identity. Later blocks of
// reflections would not change them.
static void form_q(const void *argument, blasint first, blasint end) {
  const reflections *q = argument;
  memset(lt_column_of(q->target, first), 0,
         (int64_t)(end - first) * q->target.rows * sizeof(double));
  for (blasint i = first; i < end; i++) lt_column_of(q->target, i)[i] = 1;
  for (blasint at = first; at >= 0; at -= q->block) apply_block(q, "N", at, first, end);
}

// Multiplies some columns of the target by the transpose of Q.
static void undo_q(const void *argument, blasint first, blasint end) {
  const reflections *q = argument;
  for (blasint at = 0; at < q->count; at += q->block) apply_block(q, "T", at, first, end);
}

// For a small or narrow matrix, the products would cost more than they save.
static lt_status qr_by_columns(lt_matrix q, lt_matrix r, lt_matrix a, lt_workspace *w) {
  LT_TRY(lt_reserve_workspace(w, (int64_t)q.columns + a.columns, 0));
  double *scales = w->reals;
  double *work = scales + q.columns;
  blasint info;
  lt_openblas.dgeqr2_(&a.rows, &a.columns, a.data, &a.rows, scales, work, &info);
  copy_corner(r, a, true);
  copy_corner(q, a, false);
  lt_openblas.dorg2r_(&q.rows, &q.columns, &q.columns, q.data, &q.rows, scales, work, &info);
  return lt_check_finite(r);
}

lt_status lt_qr(const lt_matrix *q_r, const lt_matrix *a, lt_workspace *w) {
  if (lt_matrix_size(*a) == 0) return LT_OK;
  if (lt_matrix_size(*a) <= SMALL_MATRIX || q_r[0].columns <= LT_NARROW)
    return qr_by_columns(q_r[0], q_r[1], *a, w);
  reflections q;
  LT_TRY(reflect(&q, *a, q_r[0].columns, w));
  copy_corner(q_r[1], *a, true);
  q.target = q_r[0];
  lt_share_columns(&w->visit, q.count, q.block, form_q, &q);
  return lt_check_finite(q_r[1]);
}

// The shortest solution, by singular values. Those up to `cutoff` times the largest count as zero.
static lt_status solve_by_svd(lt_matrix x, lt_matrix a, lt_matrix b, double cutoff,
                              lt_workspace *w) {
  // The solution takes the place of b, so both must fit.
  lt_matrix both = {.rows = (blasint)lt_max(a.rows, a.columns), .columns = b.columns};
  LT_SCOPED double *memory = NULL;
  LT_ALLOC(memory, lt_matrix_size(both) + lt_min(a.rows, a.columns));
  both.data = memory;
  double *singular = memory + lt_matrix_size(both);
  copy_corner(both, b, false);
  call_sizes sizes = {0};
  blasint rank;
  for (int round = ASK; round <= WORK && a.rows > 0; round++) {
    LT_TRY(prepare(w, &sizes, round, 0));
    lt_openblas.dgelsd_(&a.rows, &a.columns, &b.columns, a.data, &a.rows, both.data, &both.rows,
                        singular, &cutoff, &rank, w->reals, &sizes.reals, w->integers, &sizes.info);
  }
  copy_corner(x, both, false);
  return check_converged(&sizes);
}

// Solves R x = b, with b in x, unless a singular value of R could be near the cutoff.
static lt_status solve_if_full_rank(bool *solved, lt_matrix x, lt_matrix r, double cutoff,
                                    lt_workspace *w) {
  // dtrcon only estimates the condition number. And it goes by the 1-norm, which may differ by a
  // factor of n from the ratio of the singular values.
  enum { MARGIN = 16 };
  LT_TRY(lt_reserve_workspace(w, 3 * (int64_t)r.rows, r.rows)); // as dtrcon asks
  double inverse_condition = 0;
  blasint info;
  lt_openblas.dtrcon_("1", "U", "N", &r.rows, r.data, &r.rows, &inverse_condition, w->reals,
                      w->integers, &info, 1, 1, 1);
  *solved = inverse_condition > cutoff * MARGIN * r.rows;
  if (*solved)
    lt_openblas.cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit,
                            x.rows, x.columns, 1, r.data, r.rows, x.data, x.rows);
  return LT_OK;
}

// Whether its sums of products can neither overflow nor lose digits. dgelsd scales any others.
static bool has_moderate_size(lt_matrix a) {
  const blasint count = (blasint)lt_matrix_size(a);
  const double largest = fabs(a.data[lt_openblas.cblas_idamax(count, a.data, 1)]);
  return largest > 0x1p-400 && largest < 0x1p400;
}

// As in NumPy, singular values that rounding could explain count as zero. A tall system is first
// made triangular, and then seldom needs them.
lt_status lt_least_squares(const lt_matrix *x, const lt_matrix *a_b, lt_workspace *w) {
  const lt_matrix a = a_b[0];
  const lt_matrix b = a_b[1];
  const double cutoff = DBL_EPSILON * (double)lt_max(a.rows, a.columns);
  if (lt_matrix_size(*x) == 0) return LT_OK;
  if (a.rows < a.columns || !has_moderate_size(a) || !has_moderate_size(b))
    return solve_by_svd(*x, a, b, cutoff, w);

  reflections q;
  LT_TRY(reflect(&q, a, b.columns, w));
  q.target = b;
  lt_share_columns(&w->visit, b.columns, lt_block_width(b.columns), undo_q, &q);
  LT_SCOPED double *triangle = NULL;
  LT_ALLOC(triangle, (int64_t)a.columns * a.columns);
  const lt_matrix r = {.data = triangle, .rows = a.columns, .columns = a.columns};
  copy_corner(r, a, true);
  copy_corner(*x, b, false);
  bool solved;
  LT_TRY(solve_if_full_rank(&solved, *x, r, cutoff, w));
  return solved ? LT_OK : solve_by_svd(*x, r, *x, cutoff, w);
}

static lt_status svd_in_lapack(const lt_matrix *u_s_vt, const lt_matrix *a, lt_workspace *w) {
  const lt_matrix u = u_s_vt[0];
  const lt_matrix s = u_s_vt[1];
  const lt_matrix vt = u_s_vt[2];
  const blasint k = s.rows;
  call_sizes sizes = {0};
  for (int round = ASK; round <= WORK && k > 0; round++) {
    LT_TRY(prepare(w, &sizes, round, 8 * (int64_t)k)); // as dgesdd asks
    lt_openblas.dgesdd_("S", &a->rows, &a->columns, a->data, &a->rows, s.data, u.data, &a->rows,
                        vt.data, &k, w->reals, &sizes.reals, w->integers, &sizes.info, 1);
  }
  return check_converged(&sizes);
}

// Multiplies some columns of the target by Q.
static void apply_q(const void *argument, blasint first, blasint end) {
  const reflections *q = argument;
  const blasint last = (q->count - 1) / q->block * q->block;
  for (blasint at = last; at >= 0; at -= q->block) apply_block(q, "N", at, first, end);
}

// If a = Q R and R = U S V', then a = (Q U) S V'. dgesdd does the same, with the slower dgeqrf.
static lt_status svd_of_tall(const lt_matrix *u_s_vt, lt_matrix a, lt_workspace *w) {
  const blasint n = a.columns;
  reflections q;
  LT_TRY(reflect(&q, a, n, w));
  LT_SCOPED double *squares = NULL;
  LT_ALLOC(squares, 2 * (int64_t)n * n);
  const lt_matrix r = {.data = squares, .rows = n, .columns = n};
  const lt_matrix u = {.data = squares + lt_matrix_size(r), .rows = n, .columns = n};
  copy_corner(r, a, true);
  __attribute__((cleanup(lt_release_workspace))) lt_workspace for_r = {0}; // since Q is in `w`
  LT_TRY(svd_in_lapack((lt_matrix[]){u, u_s_vt[1], u_s_vt[2]}, &r, &for_r));
  q.target = u_s_vt[0];
  copy_corner(q.target, u, false);
  lt_share_columns(&w->visit, n, lt_block_width(n), apply_q, &q);
  return LT_OK;
}

lt_status lt_svd(const lt_matrix *u_s_vt, const lt_matrix *a, lt_workspace *w) {
  const bool is_tall = a->rows >= 2 * (int64_t)a->columns && lt_matrix_size(*a) > SMALL_MATRIX;
  if (is_tall && has_moderate_size(*a)) return svd_of_tall(u_s_vt, *a, w);
  return svd_in_lapack(u_s_vt, a, w);
}

lt_status lt_loose_svd(const lt_matrix *u_s_vt, const lt_matrix *a, lt_workspace *w) {
  return lt_svd(u_s_vt, a, w);
}

lt_status lt_eigh(const lt_matrix *values_vectors, const lt_matrix *a, lt_workspace *w) {
  const lt_matrix vectors = values_vectors[1];
  copy_corner(vectors, *a, false);
  call_sizes sizes = {0};
  for (int round = ASK; round <= WORK && a->rows > 0; round++) {
    LT_TRY(prepare(w, &sizes, round, 0));
    lt_openblas.dsyevd_("V", "L", &a->rows, vectors.data, &a->rows, values_vectors[0].data,
                        w->reals, &sizes.reals, w->integers, &sizes.integers, &sizes.info, 1, 1);
  }
  return check_converged(&sizes);
}

lt_status lt_singular_values(const lt_matrix *s, const lt_matrix *a, lt_workspace *w) {
  const blasint one = 1;
  call_sizes sizes = {0};
  for (int round = ASK; round <= WORK && s->rows > 0; round++) {
    LT_TRY(prepare(w, &sizes, round, 8 * (int64_t)s->rows));
    lt_openblas.dgesdd_("N", &a->rows, &a->columns, a->data, &a->rows, s->data, NULL, &one, NULL,
                        &one, w->reals, &sizes.reals, w->integers, &sizes.info, 1);
  }
  return check_converged(&sizes);
}

// LAPACK packs a pair of conjugate vectors into two real columns. They are spread out from the
// last, so that none is overwritten before it is read.
static void unpack_vectors(lt_matrix vectors, const double *imaginary_values) {
  for (int64_t j = vectors.rows - 1; j >= 0; j--) {
    const double kind = imaginary_values[j]; // negative for the second of a pair
    const int64_t first = kind < 0 ? j - 1 : j;
    for (int64_t i = 0; i < vectors.rows; i++) {
      const double real = lt_column_of(vectors, first)[i];
      const double imaginary = kind == 0 ? 0 : lt_column_of(vectors, first + 1)[i];
      lt_column_of(vectors, 2 * j)[i] = real;
      lt_column_of(vectors, 2 * j + 1)[i] = kind < 0 ? -imaginary : imaginary;
    }
  }
}

lt_status lt_eig(const lt_matrix *values_vectors, const lt_matrix *a, lt_workspace *w) {
  const lt_matrix values = values_vectors[0], vectors = values_vectors[1];
  const blasint one = 1;
  call_sizes sizes = {0};
  for (int round = ASK; round <= WORK && a->rows > 0; round++) {
    LT_TRY(prepare(w, &sizes, round, 0));
    lt_openblas.dgeev_("N", "V", &a->rows, a->data, &a->rows, values.data, lt_column_of(values, 1),
                       NULL, &one, vectors.data, &a->rows, w->reals, &sizes.reals, &sizes.info, 1,
                       1);
  }
  LT_TRY(check_converged(&sizes));
  unpack_vectors(vectors, lt_column_of(values, 1));
  return LT_OK;
}
