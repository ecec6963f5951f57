// Floats go to OpenBLAS, in panels that the pool shares out. Integers have a loop of their own.
#include "compute/matmul.h"

#include <string.h>

#include "array/view.h"
#include "base/pool.h"
#include "compute/blas.h"
#include "compute/map.h"

enum { MULTIPLIES_PER_OPERATION = 8, PANEL_UNIT = 16, SMALL = 32 };

typedef struct {
  const char *data;
  int64_t row_stride, column_stride;
} matrix;

typedef struct {
  lt_dtype dtype;
  matrix a, b;
  char *c;
  int64_t m, n, k, c_stride;
} product;

static bool is_row_major(matrix x, int64_t rows, int64_t columns) {
  return (x.column_stride == 1 || columns == 1) &&
         (rows == 1 || (x.row_stride >= columns && x.row_stride <= LT_BLAS_MAX));
}

static matrix flipped(matrix x) { return (matrix){x.data, x.column_stride, x.row_stride}; }

typedef struct {
  enum CBLAS_TRANSPOSE transpose;
  int leading;
} blas_layout;

static blas_layout layout_of(matrix x, int64_t rows, int64_t columns) {
  if (is_row_major(x, rows, columns))
    return (blas_layout){CblasNoTrans, (int)(rows == 1 ? columns : x.row_stride)};
  return (blas_layout){CblasTrans, (int)(columns == 1 ? rows : x.column_stride)};
}

// y = x v. gemm would spend longer packing the matrix than gemv takes in all.
static void multiply_vector(lt_dtype dtype, matrix x, int64_t rows, int64_t columns, const void *v,
                            int64_t v_stride, void *y) {
  blas_layout layout = layout_of(x, rows, columns);
  int m = (int)(layout.transpose == CblasNoTrans ? rows : columns), n = (int)(rows + columns - m);
  int step = columns == 1 ? 1 : (int)v_stride;
  memset(y, 0, rows * lt_dtype_size(dtype)); // some kernels scale what is there, NaN included
  if (dtype == LT_FLOAT32)
    lt_openblas.cblas_sgemv(CblasRowMajor, layout.transpose, m, n, 1, (const float *)x.data,
                            layout.leading, v, step, 1, y, 1);
  else
    lt_openblas.cblas_dgemv(CblasRowMajor, layout.transpose, m, n, 1, (const double *)x.data,
                            layout.leading, v, step, 1, y, 1);
}

static void multiply_small(const product *p) {
  const lt_product_job job = {{p->c, p->c_stride, 1},
                              {(char *)p->a.data, p->a.row_stride, p->a.column_stride},
                              {(char *)p->b.data, p->b.row_stride, 1},
                              p->m,
                              p->k,
                              p->n};
  lt_kernels.product[p->dtype](&job);
}

// For these, our own loop is quicker than a call to OpenBLAS.
static bool is_small(const product *p) {
  return p->m <= SMALL && p->n <= SMALL && p->k <= SMALL && (p->b.column_stride == 1 || p->n == 1);
}

static void multiply_floats(const product *p) {
  blas_layout a = layout_of(p->a, p->m, p->k), b = layout_of(p->b, p->k, p->n);
  int m = (int)p->m, n = (int)p->n, k = (int)p->k, c_stride = (int)p->c_stride;
  if (is_small(p))
    multiply_small(p);
  else if (m == 1)
    multiply_vector(p->dtype, flipped(p->b), n, k, p->a.data, p->a.column_stride, p->c);
  else if (c_stride == 1)
    multiply_vector(p->dtype, p->a, m, k, p->b.data, p->b.row_stride, p->c);
  else if (p->dtype == LT_FLOAT32)
    lt_openblas.cblas_sgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1,
                            (const float *)p->a.data, a.leading, (const float *)p->b.data,
                            b.leading, 0, (float *)p->c, c_stride);
  else
    lt_openblas.cblas_dgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1,
                            (const double *)p->a.data, a.leading, (const double *)p->b.data,
                            b.leading, 0, (double *)p->c, c_stride);
}

// The low bits of a wrapping product are the same in every width and either sign.
static void multiply_integers(const product *p) {
  const int64_t *a = (const int64_t *)p->a.data, *b = (const int64_t *)p->b.data;
  const int64_t n = p->n, step = p->b.column_stride;
  for (int64_t i = 0; i < p->m; i++) {
    int64_t *restrict row = (int64_t *)p->c + i * p->c_stride;
    memset(row, 0, n * sizeof *row);
    for (int64_t k = 0; k < p->k; k++) {
      const int64_t factor = a[i * p->a.row_stride + k * p->a.column_stride];
      const int64_t *terms = b + k * p->b.row_stride;
      for (int64_t j = 0; j < n; j++) row[j] += factor * terms[j * step];
    }
  }
}

typedef struct {
  product first;
  lt_array a_stack, b_stack; // the leading dims
  int64_t panel, panels;     // each product is cut along the longer side of its result
} matmul_job;

static lt_status multiply_panels(const void *argument, int64_t begin, int64_t end) {
  const matmul_job *job = argument;
  const int64_t size = lt_dtype_size(job->first.dtype);
  for (int64_t item = begin; item < end; item++) {
    int64_t index = item / job->panels, from = item % job->panels * job->panel;
    product p = job->first;
    p.a.data += lt_offset_of(&job->a_stack, index) * size;
    p.b.data += lt_offset_of(&job->b_stack, index) * size;
    p.c += index * p.m * p.n * size;
    if (p.m >= p.n) {
      p.a.data += from * p.a.row_stride * size;
      p.c += from * p.n * size;
      p.m = lt_min(job->panel, p.m - from);
    } else {
      p.b.data += from * p.b.column_stride * size;
      p.c += from * size;
      p.n = lt_min(job->panel, p.n - from);
    }
    lt_is_float(p.dtype) ? multiply_floats(&p) : multiply_integers(&p);
  }
  return LT_OK;
}

static lt_status multiply_panels_in_blas(const void *job, int64_t begin, int64_t end) {
  lt_blas_visit visit = {.threads = 1};
  lt_blas_enter(&visit);
  const lt_status status = multiply_panels(job, begin, end);
  lt_blas_leave(&visit);
  return status;
}

static matrix matrix_of(const lt_array *x) {
  return (matrix){x->data, x->strides[x->ndim - 2], x->strides[x->ndim - 1]};
}

static bool blas_takes(const lt_array *x) {
  int64_t rows = x->shape[x->ndim - 2], columns = x->shape[x->ndim - 1];
  return is_row_major(matrix_of(x), rows, columns) ||
         is_row_major(flipped(matrix_of(x)), columns, rows);
}

// Copies an operand only if it has to, and then each distinct matrix once.
static lt_status prepare(lt_array *prepared, const lt_array *x, lt_dtype dtype) {
  if (x->dtype == dtype && blas_takes(x)) {
    lt_array_share(prepared, x);
    return LT_OK;
  }
  lt_array distinct = *x;
  for (int d = 0; d < x->ndim - 2; d++)
    if (x->strides[d] == 0) distinct.shape[d] = 1;
  LT_TRY(lt_array_clone(prepared, &distinct, dtype));
  for (int d = 0; d < x->ndim - 2; d++) {
    if (distinct.shape[d] == 1) prepared->strides[d] = 0;
    prepared->shape[d] = x->shape[d];
  }
  return LT_OK;
}

// A stack of matrices times one matrix is a single tall product.
static void stack_rows(lt_array *a, lt_array *b) {
  int leading = a->ndim - 2;
  for (int d = 0; d < leading; d++)
    if (b->shape[d] > 1 && b->strides[d] != 0) return;
  lt_array tall;
  int64_t shape[] = {lt_product(leading + 1, a->shape), a->shape[leading + 1]};
  if (shape[0] > LT_BLAS_MAX || !lt_reshaped(&tall, a, 2, shape) || !blas_takes(&tall)) return;
  *a = tall;
  *b = lt_only_dims(b, ~lt_all_dims(leading));
}

// Short enough for an interrupt to be seen soon, but not so short that BLAS spends its time
// packing.
static int64_t longest_panel(const product *p) {
  const int64_t per_row = lt_min(p->m, p->n) * p->k;
  return lt_is_float(p->dtype) ? lt_max(512, ((int64_t)1 << 33) / per_row)
                               : lt_max(1, (1 << 28) / per_row);
}

static lt_status multiply(const lt_array *out, lt_array a, lt_array b) {
  stack_rows(&a, &b);
  int leading = a.ndim - 2;
  int64_t m = a.shape[leading], k = a.shape[leading + 1], n = b.shape[leading + 1];
  matmul_job job = {.first = {out->dtype, matrix_of(&a), matrix_of(&b), out->data, m, n, k, n},
                    .a_stack = lt_only_dims(&a, lt_all_dims(leading)),
                    .b_stack = lt_only_dims(&b, lt_all_dims(leading))};
  int64_t count = lt_numel(&job.a_stack), side = lt_max(m, n);
  int64_t work = lt_capped_mul(m * n, k) / MULTIPLIES_PER_OPERATION;
  int64_t wanted = lt_max(1, lt_min(lt_ceil_div(lt_threads(), count), work / LT_CHUNK_WORK));
  wanted *= lt_ceil_div(side, lt_capped_mul(wanted, longest_panel(&job.first)));
  job.panel = lt_ceil_div(lt_ceil_div(side, wanted), PANEL_UNIT) * PANEL_UNIT;
  job.panels = lt_ceil_div(side, job.panel);
  const int64_t items = count * job.panels, grain = lt_grain(work / job.panels + 256);
  if (!lt_is_float(out->dtype) || is_small(&job.first))
    return lt_parallel_for(items, grain, multiply_panels, &job);
  LT_TRY(lt_blas_prepare());
  return lt_parallel_for(items, grain, multiply_panels_in_blas, &job);
}

lt_status lt_matmul(const lt_array *out, const lt_array *a, const lt_array *b) {
  if (lt_numel(out) == 0) return LT_OK;
  if (lt_numel(a) == 0) {
    lt_fill(out, LT_BOOL, &(uint8_t){0});
    return LT_OK;
  }
  for (int d = a->ndim - 2; d < a->ndim; d++)
    LT_TRY(lt_check_blas_size(lt_max(a->shape[d], b->shape[d])));
  lt_dtype work = lt_is_float(out->dtype) ? lt_computed_as(out->dtype) : LT_INT64;
  LT_SCOPED_ARRAY lt_array left = {0}, right = {0}, wide = {0};
  LT_TRY(prepare(&left, a, work));
  LT_TRY(prepare(&right, b, work));
  if (work != out->dtype) LT_TRY(lt_array_new(&wide, work, out->ndim, out->shape));
  LT_TRY(multiply(wide.storage ? &wide : out, left, right));
  return wide.storage ? lt_copy(out, &wide) : LT_OK;
}
