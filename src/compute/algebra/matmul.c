// Brings a product into a form that compute/algebra/panels.h takes, with as little copying as can
// be.
#include "compute/algebra/matmul.h"

#include "array/view.h"
#include "base/pool.h"
#include "compute/algebra/blas.h"
#include "compute/algebra/panels.h"
#include "compute/map.h"
#include "compute/reduce/reduce.h"

enum {
  SLICE = 1 << 15,          // elements of the operands that stay in the cache
  SHALLOWEST_SLICE = 1024,  // terms of each sum
  SMALL_RESULT = 128,       // rows and columns, too few to share out
  FEWEST_SLICES = 4,        // of the terms, that pay for adding up their results
  COLUMN_SLICE = 4 * SLICE, // elements in a slice of a matrix that multiplies a vector
  FEWEST_COLUMNS = 128,     // in such a slice
};

static int64_t rows_of(const lt_array *x) { return x->shape[x->ndim - 2]; }
static int64_t columns_of(const lt_array *x) { return x->shape[x->ndim - 1]; }
static lt_array flipped(const lt_array *x) { return lt_transposed(x, x->ndim - 2, x->ndim - 1); }

// Whether memory runs down the columns, and not along the rows.
static bool is_by_columns(const lt_array *x) {
  return rows_of(x) > 1 && lt_abs(x->strides[x->ndim - 2]) == 1;
}

// Copies each distinct matrix once, row by row.
static lt_status copy_matrices(lt_array *copy, const lt_array *x, lt_dtype dtype) {
  lt_array distinct = *x;
  for (int d = 0; d < x->ndim - 2; d++)
    if (x->strides[d] == 0) distinct.shape[d] = 1;
  LT_TRY(lt_array_clone(copy, &distinct, dtype));
  for (int d = 0; d < x->ndim - 2; d++) {
    if (distinct.shape[d] == 1) copy->strides[d] = 0;
    copy->shape[d] = x->shape[d];
  }
  return LT_OK;
}

// Whether lt_multiply_in_panels can take it as it is.
static bool is_ready(const lt_array *x, lt_dtype dtype) {
  const bool is_stepped_column =
      columns_of(x) == 1 && rows_of(x) > 1 && x->strides[x->ndim - 2] != 1;
  return x->dtype == dtype && !is_stepped_column && lt_has_plain_matrices(x);
}

// Copies an operand only if it has to, and then in the order of its memory.
static lt_status prepare(lt_array *prepared, const lt_array *x, lt_dtype dtype) {
  if (is_ready(x, dtype)) {
    lt_array_share(prepared, x);
    return LT_OK;
  }
  if (!is_by_columns(x)) return copy_matrices(prepared, x, dtype);
  const lt_array by_rows = flipped(x);
  LT_TRY(copy_matrices(prepared, &by_rows, dtype));
  *prepared = flipped(prepared);
  return LT_OK;
}

// A stack of matrices times one matrix is a single tall product.
static void stack_rows(lt_array *a, lt_array *b) {
  const int leading = a->ndim - 2;
  if (leading == 0) return;
  for (int d = 0; d < leading; d++)
    if (b->shape[d] > 1 && b->strides[d] != 0) return;
  lt_array tall;
  int64_t shape[] = {lt_product(leading + 1, a->shape), a->shape[leading + 1]};
  if (shape[0] > LT_BLAS_MAX || !lt_reshaped(&tall, a, 2, shape) || !lt_has_plain_matrices(&tall))
    return;
  *a = tall;
  *b = lt_only_dims(b, ~lt_all_dims(leading));
}

// The functions from here on take an output of any shape, and use only its memory and its dtype.
static lt_status multiply_whole(const lt_array *out, const lt_array *a, const lt_array *b) {
  LT_SCOPED_ARRAY lt_array left = {0}, right = {0};
  LT_TRY(prepare(&left, a, out->dtype));
  LT_TRY(prepare(&right, b, out->dtype));
  stack_rows(&left, &right);
  return lt_multiply_in_panels(out, &left, &right);
}

// A single product, in slices. Each is prepared and then used while it is in the cache.
typedef struct {
  const lt_array *out, *a, *b;
  int64_t slice; // terms of each sum, if those are sliced
} slice_job;

static lt_status multiply_rows(const void *argument, int64_t begin, int64_t end) {
  const slice_job *job = argument;
  const lt_array rows = lt_narrowed(job->a, 0, begin, end - begin);
  const lt_array out = lt_narrowed(job->out, 0, begin, end - begin);
  return multiply_whole(&out, &rows, job->b);
}

// For a matrix that has to be copied, times a column. A slice may fail for lack of memory, so the
// output is written only at the end.
static lt_status multiply_by_rows(const lt_array *out, const lt_array *a, const lt_array *b) {
  LT_SCOPED_ARRAY lt_array right = {0}, finished = {0};
  LT_TRY(prepare(&right, b, out->dtype));
  LT_TRY(lt_vector_new(&finished, out->dtype, rows_of(a)));
  const slice_job job = {.out = &finished, .a = a, .b = &right};
  LT_TRY(lt_parallel_for(rows_of(a), lt_ceil_div(SLICE, columns_of(a)), multiply_rows, &job));
  const lt_array column = lt_array_over(out->data, out->dtype, 1, finished.shape);
  return lt_copy(&column, &finished);
}

static lt_status multiply_terms(const void *argument, int64_t begin, int64_t end) {
  const slice_job *job = argument;
  const lt_array a = lt_narrowed(job->a, 1, begin, end - begin);
  const lt_array b = lt_narrowed(job->b, 0, begin, end - begin);
  const lt_array out = lt_selected(job->out, 0, begin / job->slice);
  return multiply_whole(&out, &a, &b);
}

// For a small result of long sums. Each slice of the terms has a result of its own.
static lt_status multiply_by_terms(const lt_array *out, const lt_array *a, const lt_array *b,
                                   int64_t slice) {
  const int64_t shape[] = {lt_ceil_div(columns_of(a), slice), rows_of(a) * columns_of(b)};
  LT_SCOPED_ARRAY lt_array parts = {0};
  LT_TRY(lt_array_new(&parts, out->dtype, 2, shape));
  const slice_job job = {.out = &parts, .a = a, .b = b, .slice = slice};
  LT_TRY(lt_parallel_for(columns_of(a), slice, multiply_terms, &job));
  const lt_array sums = lt_array_over(out->data, out->dtype, 1, &shape[1]);
  return lt_reduce(LT_REDUCE_sum, &sums, &parts, lt_dim_bit(0), &(lt_reduce_options){0});
}

static lt_status multiply_matrices(const lt_array *out, const lt_array *a, const lt_array *b) {
  const int64_t m = rows_of(a);
  const int64_t n = columns_of(b);
  const int64_t k = columns_of(a);
  if (a->ndim > 2 || m * k <= SLICE) return multiply_whole(out, a, b);
  const int64_t slice = lt_max(SHALLOWEST_SLICE, SLICE / (m + n));
  if (lt_max(m, n) <= SMALL_RESULT && k >= FEWEST_SLICES * slice)
    return multiply_by_terms(out, a, b, slice);
  if (n > 1) return multiply_whole(out, a, b);

  // A matrix times a vector is sliced in the way that the matrix lies in memory.
  const int64_t columns = lt_max(FEWEST_COLUMNS, COLUMN_SLICE / m);
  if (is_by_columns(a) && k >= FEWEST_SLICES * columns)
    return multiply_by_terms(out, a, b, columns);
  if (!is_ready(a, out->dtype) && !is_by_columns(a)) return multiply_by_rows(out, a, b);
  return multiply_whole(out, a, b);
}

// Here the output has the shape of the result.
static lt_status multiply(const lt_array *out, const lt_array *a, const lt_array *b) {
  if (columns_of(a) == 1) { // so there is nothing to add
    const lt_array factors[] = {lt_broadcast(a, out->ndim, out->shape),
                                lt_broadcast(b, out->ndim, out->shape)};
    return lt_map(LT_OP_mul, out->dtype, out, factors);
  }
  lt_array left = *a;
  lt_array right = *b;
  stack_rows(&left, &right);
  if (rows_of(&left) > 1 || columns_of(&right) == 1) return multiply_matrices(out, &left, &right);
  // A row times a matrix has the same elements as the transposed matrix times a column.
  left = flipped(&left);
  right = flipped(&right);
  return multiply_matrices(out, &right, &left);
}

// The low bits of a wrapping product are the same in every width.
static lt_dtype multiplied_as(lt_dtype dtype) {
  if (lt_is_float(dtype)) return lt_computed_as(dtype);
  return lt_dtype_size(dtype) < 4 ? LT_INT32 : dtype;
}

lt_status lt_matmul(const lt_array *out, const lt_array *a, const lt_array *b) {
  if (lt_numel(out) == 0) return LT_OK;
  if (lt_numel(a) == 0) {
    lt_fill(out, LT_BOOL, &(uint8_t){0});
    return LT_OK;
  }
  for (int d = a->ndim - 2; d < a->ndim; d++)
    LT_TRY(lt_check_blas_size(lt_max(a->shape[d], b->shape[d])));
  const lt_dtype work = multiplied_as(out->dtype);
  if (work == out->dtype) return multiply(out, a, b);
  LT_SCOPED_ARRAY lt_array wide = {0};
  LT_TRY(lt_array_new(&wide, work, out->ndim, out->shape));
  LT_TRY(multiply(&wide, a, b));
  return lt_copy(out, &wide);
}
