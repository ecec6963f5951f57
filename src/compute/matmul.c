// Floats go to OpenBLAS, in panels that the pool shares out. Integers have a loop of their own.
#include "compute/matmul.h"

#include <string.h>

#include "array/view.h"
#include "base/pool.h"
#include "compute/blas.h"
#include "compute/map.h"

enum {
  MULTIPLIES_PER_OPERATION = 8, // converts to the pool's measure of work
  WORK_PER_CALL = 256,          // in that measure, beyond the multiplications
  PANEL_UNIT = 16,              // a panel is a multiple of this many rows or columns
  SMALL = 32,                   // the longest side for our own loop
};

typedef struct {
  const char *data;
  int64_t row_stride, column_stride;
} matrix;

// c = a b, where a is {m, k} and b is {k, n}. The rows of c are contiguous.
typedef struct {
  lt_dtype dtype;
  matrix a, b;
  char *c;
  int64_t m, n, k;
  int64_t c_stride; // elements from one row of c to the next
} product;

// As BLAS needs: each row is contiguous, and rows neither overlap nor lie too far apart.
static bool is_row_major(matrix x, int64_t rows, int64_t columns) {
  if (x.column_stride != 1 && columns != 1) return false;
  return rows == 1 || (x.row_stride >= columns && x.row_stride <= LT_BLAS_MAX);
}

static matrix flipped(matrix x) {
  return (matrix){.data = x.data, .row_stride = x.column_stride, .column_stride = x.row_stride};
}

typedef struct {
  enum CBLAS_TRANSPOSE transpose;
  int leading; // BLAS's "leading dimension": the stride that is not 1
} blas_layout;

static blas_layout layout_of(matrix x, int64_t rows, int64_t columns) {
  if (is_row_major(x, rows, columns))
    return (blas_layout){.transpose = CblasNoTrans,
                         .leading = (int)(rows == 1 ? columns : x.row_stride)};
  return (blas_layout){.transpose = CblasTrans,
                       .leading = (int)(columns == 1 ? rows : x.column_stride)};
}

// y = x v. gemm would spend longer packing the matrix than gemv takes in all.
static void multiply_vector(lt_dtype dtype, matrix x, int64_t rows, int64_t columns, const void *v,
                            int64_t v_stride, void *y) {
  blas_layout layout = layout_of(x, rows, columns);
  // gemv takes the shape of the matrix as it is stored.
  const bool is_transposed = layout.transpose == CblasTrans;
  int m = (int)(is_transposed ? columns : rows);
  int n = (int)(is_transposed ? rows : columns);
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
  const lt_product_job job = {
      .out = {.data = p->c, .pitch = p->c_stride, .step = 1},
      .a = {.data = (char *)p->a.data, .pitch = p->a.row_stride, .step = p->a.column_stride},
      .b = {.data = (char *)p->b.data, .pitch = p->b.row_stride, .step = 1},
      .rows = p->m,
      .depth = p->k,
      .width = p->n,
  };
  lt_kernels.product[p->dtype](&job);
}

// For these, our own loop is quicker than a call to OpenBLAS.
static bool is_small(const product *p) {
  return p->m <= SMALL && p->n <= SMALL && p->k <= SMALL && (p->b.column_stride == 1 || p->n == 1);
}

static void multiply_floats(const product *p) {
  blas_layout a = layout_of(p->a, p->m, p->k);
  blas_layout b = layout_of(p->b, p->k, p->n);
  int m = (int)p->m;
  int n = (int)p->n;
  int k = (int)p->k;
  int c_stride = (int)p->c_stride;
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
  const int64_t *a = (const int64_t *)p->a.data;
  const int64_t *b = (const int64_t *)p->b.data;
  const int64_t n = p->n;
  const int64_t step = p->b.column_stride;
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

// Each product in the stack is cut into panels, along the longer side of its result. One item of
// work is one panel.
typedef struct {
  product first;             // of the stack
  lt_array a_stack, b_stack; // the leading dims
  int64_t panel;             // rows or columns in each
  int64_t panels;            // in each product
} matmul_job;

static lt_status multiply_panels(const void *argument, int64_t begin, int64_t end) {
  const matmul_job *job = argument;
  const int64_t size = lt_dtype_size(job->first.dtype);
  for (int64_t item = begin; item < end; item++) {
    int64_t index = item / job->panels;
    int64_t from = item % job->panels * job->panel;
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
    if (lt_is_float(p.dtype))
      multiply_floats(&p);
    else
      multiply_integers(&p);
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
  return (matrix){.data = x->data,
                  .row_stride = x->strides[x->ndim - 2],
                  .column_stride = x->strides[x->ndim - 1]};
}

static bool blas_takes(const lt_array *x) {
  int64_t rows = x->shape[x->ndim - 2];
  int64_t columns = x->shape[x->ndim - 1];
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

// Short enough that an interrupt is seen soon, but not so short that BLAS mostly packs operands.
static int64_t longest_panel(const product *p) {
  const int64_t most_float_multiplies = (int64_t)1 << 33;
  const int64_t most_integer_multiplies = (int64_t)1 << 28;
  const int64_t shortest_for_blas = 512;
  const int64_t per_row = lt_min(p->m, p->n) * p->k;
  if (lt_is_float(p->dtype)) return lt_max(shortest_for_blas, most_float_multiplies / per_row);
  return lt_max(1, most_integer_multiplies / per_row);
}

// Makes enough panels to keep the threads busy, if the `work` of each product is worth that. Then
// multiplies their count until none is too long.
static void cut_into_panels(matmul_job *job, int64_t work) {
  const int64_t side = lt_max(job->first.m, job->first.n);
  const int64_t threads_for_each = lt_ceil_div(lt_threads(), lt_numel(&job->a_stack));
  int64_t wanted = lt_max(1, lt_min(threads_for_each, work / LT_CHUNK_WORK));
  wanted *= lt_ceil_div(side, lt_capped_mul(wanted, longest_panel(&job->first)));
  job->panel = lt_ceil_div(lt_ceil_div(side, wanted), PANEL_UNIT) * PANEL_UNIT;
  job->panels = lt_ceil_div(side, job->panel);
}

static lt_status multiply(const lt_array *out, lt_array a, lt_array b) {
  stack_rows(&a, &b);
  int leading = a.ndim - 2;
  const int64_t m = a.shape[leading];
  const int64_t k = a.shape[leading + 1];
  const int64_t n = b.shape[leading + 1];
  matmul_job job = {
      .first = {.dtype = out->dtype,
                .a = matrix_of(&a),
                .b = matrix_of(&b),
                .c = out->data,
                .m = m,
                .n = n,
                .k = k,
                .c_stride = n},
      .a_stack = lt_only_dims(&a, lt_all_dims(leading)),
      .b_stack = lt_only_dims(&b, lt_all_dims(leading)),
  };
  const int64_t work = lt_capped_mul(m * n, k) / MULTIPLIES_PER_OPERATION;
  cut_into_panels(&job, work);
  const int64_t items = lt_numel(&job.a_stack) * job.panels;
  const int64_t grain = lt_grain(work / job.panels + WORK_PER_CALL);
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
  if (work == out->dtype) return multiply(out, left, right);
  LT_TRY(lt_array_new(&wide, work, out->ndim, out->shape));
  LT_TRY(multiply(&wide, left, right));
  return lt_copy(out, &wide);
}
