// Examples lie one after another, so most of this is bookkeeping of sizes.
#include "tensor/batch.h"

#include <string.h>

#include "array/view.h"
#include "base/short_copy.h"
#include "compute/map.h"
#include "compute/pick/ids.h"
#include "tensor/labels.h"

lt_status lt_batch_allocate(lt_tensor *result, lt_dtype dtype, const lt_label *labels) {
  LT_TRY(lt_vector_new(&result->array, dtype, lt_total_elements(result->sizes)));
  return lt_set_labels(result, labels);
}

lt_status lt_check_counts(int64_t a, int64_t b) {
  if (a == b) return LT_OK;
  return lt_fail("one batch has %" PRId64 " examples and another has %" PRId64, a, b);
}

lt_array lt_example(const lt_tensor *t, int64_t index) {
  if (!lt_is_batch(t)) return t->array;
  int64_t shape[LT_MAX_DIMS];
  lt_get_example_shape(shape, t->sizes, index);
  const char *data = lt_element(&t->array, lt_example_start(t->sizes, index));
  lt_array example = lt_array_over(data, t->array.dtype, t->sizes->ndim, shape);
  example.storage = t->array.storage;
  return example;
}

lt_tensor lt_borrowed_example(const lt_tensor *t, int64_t index) {
  return (lt_tensor){.names = t->names,
                     .dynamic = t->dynamic,
                     .weak = t->weak,
                     .is_real = t->is_real,
                     .array = lt_example(t, index)};
}

void lt_example_share(lt_tensor *result, const lt_tensor *batch, int64_t index) {
  const lt_tensor example = lt_borrowed_example(batch, index);
  lt_tensor_share(result, &example);
  result->weak = batch->weak;
  result->is_real = batch->is_real;
}

// All of a batch's elements, as one contiguous array of this shape.
static lt_array in_shape(const lt_tensor *batch, int ndim, const int64_t *shape) {
  lt_array view = lt_array_over(batch->array.data, batch->array.dtype, ndim, shape);
  view.storage = batch->array.storage;
  return view;
}

lt_array lt_stacked(const lt_tensor *batch) {
  int64_t shape[LT_MAX_DIMS] = {batch->sizes->count};
  memcpy(shape + 1, batch->sizes->largest, batch->sizes->ndim * sizeof *shape);
  return in_shape(batch, batch->sizes->ndim + 1, shape);
}

bool lt_has_own_sizes(const lt_tensor *t, int ndim, const lt_each *dims) {
  if (!lt_is_batch(t) || lt_ndim(t) != ndim) return false;
  for (int d = 0; d < ndim; d++) {
    const lt_each own = lt_dim_sizes(t->sizes, d);
    if (own.own != dims[d].own || own.same != dims[d].same) return false;
  }
  return true;
}

const lt_sizes *lt_largest_sizes(const lt_sizes *sizes, const lt_tensor *const *tensors,
                                 int count) {
  for (int k = 0; k < count; k++) {
    const lt_sizes *own = tensors[k]->sizes;
    if (own && lt_total_elements(own) > lt_total_elements(sizes)) sizes = own;
  }
  return sizes;
}

lt_array lt_sizes_of_dim(const lt_tensor *batch, int dim) {
  const lt_sizes *sizes = batch->sizes;
  const lt_lengths *lengths = sizes->lengths[dim];
  if (lengths) return lt_array_over(lengths->sizes, LT_INT64, 1, &sizes->count);
  lt_array repeated = lt_array_over(&sizes->largest[dim], LT_INT64, 1, &sizes->count);
  repeated.strides[0] = 0;
  return repeated;
}

static int64_t count_positions(const lt_sizes *sizes, int dims) {
  if (dims == 1) return sizes->rows;
  const int64_t width = lt_product(sizes->ndim - dims, sizes->largest + dims);
  if (width > 0) return lt_total_elements(sizes) / width;
  int64_t positions = 0;
  int64_t shape[LT_MAX_DIMS];
  for (int64_t i = 0; i < sizes->count; i++) {
    lt_get_example_shape(shape, sizes, i);
    positions += lt_product(dims, shape);
  }
  return positions;
}

lt_array lt_joined_dims(const lt_tensor *batch, int count) {
  int64_t shape[LT_MAX_DIMS];
  memcpy(shape, batch->sizes->largest, sizeof shape);
  shape[0] = count_positions(batch->sizes, count);
  for (int d = 1; d < count; d++) shape[d] = 1;
  return in_shape(batch, batch->sizes->ndim, shape);
}

lt_status lt_refuse_rank(int64_t index, const lt_tensor *example, const lt_tensor *first) {
  return lt_fail("example %" PRId64 " has shape %s, but example 1 has %s; ranks must agree",
                 index + 1, lt_describe(example).chars, lt_describe(first).chars);
}

lt_status lt_batch_like_list(lt_tensor *result, lt_dtype *dtype, const lt_tensor *const *examples,
                             int64_t count) {
  lt_shape first = lt_shape_of(examples[0]);
  *dtype = lt_dtype_of(examples[0]);
  LT_TRY(lt_sizes_new(&result->sizes, count, first.ndim));
  result->weak = true;
  for (int64_t i = 0; i < count; i++) {
    const lt_tensor *example = examples[i];
    if (lt_ndim(example) != first.ndim) return lt_refuse_rank(i, example, examples[0]);
    LT_TRY(lt_unify_all(first.labels, example));
    lt_draft_shape(result->sizes, i, example->array.shape);
    *dtype = lt_promote(*dtype, lt_dtype_of(example));
    result->weak &= example->weak;
  }
  LT_TRY(lt_sizes_finish(result->sizes));
  return lt_set_labels(result, first.labels);
}

typedef struct {
  const lt_tensor *result;
  const lt_tensor *const *examples;
} list_job;

static lt_status copy_listed(const void *argument, int64_t begin, int64_t end) {
  const list_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    const lt_array to = lt_example(job->result, i);
    LT_TRY(lt_copy(&to, &job->examples[i]->array));
  }
  return LT_OK;
}

lt_status lt_batch_of(lt_tensor *result, const lt_tensor *const *examples, int64_t count) {
  lt_dtype dtype;
  LT_TRY(lt_batch_like_list(result, &dtype, examples, count));
  LT_TRY(lt_vector_new(&result->array, dtype, lt_total_elements(result->sizes)));
  const lt_effort effort = {.per_element = 1, .per_run = LT_COST_OF_A_CALL};
  return lt_share_runs(&result->sizes->runs, effort, copy_listed, &(list_job){result, examples});
}

lt_status lt_batch_of_stack(lt_tensor *result, const lt_array *stack, lt_dtype dtype,
                            const lt_label *labels) {
  LT_TRY(lt_sizes_uniform(&result->sizes, stack->shape[0], stack->ndim - 1, stack->shape + 1));
  LT_TRY(lt_batch_allocate(result, dtype, labels));
  lt_array out = lt_stacked(result);
  return lt_copy(&out, stack);
}

static lt_status check_has_rows(const lt_tensor *x) {
  if (x->array.ndim > 0) return LT_OK;
  return lt_fail("a scalar has no rows to make examples of");
}

lt_status lt_batch_from_rows(lt_tensor *result, const lt_tensor *x, lt_dtype dtype) {
  LT_TRY(check_has_rows(x));
  result->weak = x->array.ndim == 1; // because x[i] of a vector is a Lua value
  return lt_batch_of_stack(result, &x->array, dtype, lt_shape_of(x).labels + 1);
}

lt_status lt_batch_from_packed(lt_tensor *result, const lt_tensor *values, const lt_tensor *lens) {
  LT_TRY(check_has_rows(values));
  LT_SCOPED int64_t *starts = NULL;
  LT_TRY(lt_read_runs(&starts, &lens->array, values->array.shape[0], "rows"));
  lt_shape shape = lt_shape_of(values);
  int64_t count = lens->array.shape[0];
  shape.labels[0].dynamic = true;
  LT_TRY(lt_sizes_new(&result->sizes, count, shape.ndim));
  memcpy(result->sizes->largest, shape.sizes, shape.ndim * sizeof(int64_t));
  for (int64_t i = 0; i < count; i++) {
    shape.sizes[0] = starts[i + 1] - starts[i];
    lt_draft_shape(result->sizes, i, shape.sizes);
  }
  LT_TRY(lt_sizes_finish(result->sizes));
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(values), shape.labels));
  lt_array out = in_shape(result, shape.ndim, values->array.shape);
  return lt_copy(&out, &values->array);
}

lt_status lt_batch_packed(lt_tensor *values, lt_tensor *lens, const lt_tensor *batch) {
  if (!lt_has_even_rows(batch->sizes))
    return lt_fail(
        "examples must have rows, and may differ only in how many; use padded or examples");
  lt_array rows = lt_joined_dims(batch, 1);
  lt_array counts = lt_sizes_of_dim(batch, 0);
  lt_array_share(&values->array, &rows);
  LT_TRY(lt_set_labels(values, lt_shape_of(batch).labels));
  return lt_array_clone(&lens->array, &counts, LT_INT64);
}

// Names the first example whose size differs on this dim. There is one.
static lt_status refuse_uneven(const lt_tensor *batch, int dim) {
  const int64_t expected = lt_example_size(batch->sizes, 0, dim);
  int64_t i = 1;
  while (lt_example_size(batch->sizes, i, dim) == expected) i++;
  return lt_fail(
      "%s is static, but has size %" PRId64 " in example %" PRId64 " and %" PRId64 " in example 1",
      lt_dim_text(batch, dim).chars, lt_example_size(batch->sizes, i, dim), i + 1, expected);
}

lt_status lt_set_dynamic_dims(lt_tensor *batch, lt_dim_set dims) {
  lt_shape shape = lt_shape_of(batch);
  for (int d = 0; d < shape.ndim; d++) {
    shape.labels[d].dynamic = lt_has_dim(dims, d);
    if (!lt_has_dim(dims, d) && lt_has_dim(batch->sizes->uneven, d)) return refuse_uneven(batch, d);
  }
  return lt_set_labels(batch, shape.labels);
}

// With no examples to measure, a dynamic dim has size 0.
static lt_status sizes_of_none(lt_sizes **sizes, const lt_tensor *batch) {
  lt_shape shape = lt_shape_of(batch);
  for (int d = 0; d < shape.ndim; d++)
    if (shape.labels[d].dynamic) shape.sizes[d] = 0;
  return lt_sizes_uniform(sizes, 0, shape.ndim, shape.sizes);
}

static lt_status sizes_of_range(lt_sizes **sizes, const lt_tensor *batch, int64_t first,
                                int64_t count) {
  if (count == 0) return sizes_of_none(sizes, batch);
  lt_each dims[LT_MAX_DIMS];
  for (int d = 0; d < lt_ndim(batch); d++) {
    dims[d] = lt_dim_sizes(batch->sizes, d);
    if (dims[d].own) dims[d] = lt_own_for_each(dims[d].own + first);
  }
  return lt_sizes_of_dims(sizes, count, lt_ndim(batch), dims);
}

lt_status lt_batch_range(lt_tensor *result, const lt_tensor *batch, int64_t first, int64_t count) {
  LT_TRY(sizes_of_range(&result->sizes, batch, first, count));
  result->weak = batch->weak;
  const int64_t start = lt_example_start(batch->sizes, first);
  lt_array part = lt_narrowed(&batch->array, 0, start, lt_total_elements(result->sizes));
  lt_array_share(&result->array, &part);
  return lt_set_labels(result, lt_shape_of(batch).labels);
}

typedef struct {
  const lt_tensor *result, *source;
  const int64_t *positions; // in the source, of each example of the result
} take_job;

static lt_status take_even(const void *argument, int64_t begin, int64_t end) {
  const take_job *job = argument;
  const lt_array *out = &job->result->array;
  int64_t offsets[LT_BLOCK];
  lt_slices slices = {.origin = job->source->array.data,
                      .offsets = offsets,
                      .width = job->source->sizes->runs.length,
                      .step = 1};
  for (int64_t at = begin; at < end && slices.width > 0; at += LT_BLOCK) {
    slices.count = lt_min(LT_BLOCK, end - at);
    for (int64_t i = 0; i < slices.count; i++) offsets[i] = job->positions[at + i] * slices.width;
    lt_picks.take[out->dtype](lt_element(out, at * slices.width), &slices, false);
  }
  return LT_OK;
}

// The positions may jump about, so each example's start is fetched well ahead, and then its data.
static lt_status take_uneven(const void *argument, int64_t begin, int64_t end) {
  enum { AHEAD = 8 };
  const take_job *job = argument;
  const lt_array *source = &job->source->array;
  const int64_t size = lt_dtype_size(source->dtype);
  const int64_t *starts = job->source->sizes->runs.starts;
  const int64_t *positions = job->positions;
  const char *source_end = lt_element(source, source->shape[0]);
  const char *limit = lt_element(&job->result->array, lt_example_start(job->result->sizes, end));
  char *to = lt_element(&job->result->array, lt_example_start(job->result->sizes, begin));
  for (int64_t i = begin; i < end; i++) {
    __builtin_prefetch(starts + positions[lt_min(i + 2 * AHEAD, end - 1)]);
    lt_prefetch(source->data + starts[positions[lt_min(i + AHEAD, end - 1)]] * size, LT_SHORT_RUN);
    const int64_t *run = starts + positions[i];
    const int64_t bytes = (run[1] - run[0]) * size;
    lt_copy_short(to, limit, source->data + run[0] * size, source_end, bytes);
    to += bytes;
  }
  return LT_OK;
}

lt_status lt_batch_take(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                        int64_t count) {
  lt_each dims[LT_MAX_DIMS];
  lt_get_dim_sizes(dims, batch->sizes, 0);
  if (count == 0)
    LT_TRY(sizes_of_none(&result->sizes, batch));
  else
    LT_TRY(lt_sizes_taken(&result->sizes, lt_ndim(batch), dims, 0, positions, count));
  result->weak = batch->weak;
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(batch), lt_shape_of(batch).labels));
  const lt_task task = batch->sizes->uneven ? take_uneven : take_even;
  const take_job job = {.result = result, .source = batch, .positions = positions};
  return lt_share_runs(&result->sizes->runs, (lt_effort){.per_element = 1, .per_run = 8}, task,
                       &job);
}

lt_status lt_batch_sizes(lt_tensor *result, const lt_tensor *batch) {
  const int64_t shape[] = {batch->sizes->count, batch->sizes->ndim};
  LT_TRY(lt_array_new(&result->array, LT_INT64, 2, shape));
  for (int d = 0; d < batch->sizes->ndim; d++) {
    const lt_array column = lt_selected(&result->array, 1, d);
    const lt_array sizes = lt_sizes_of_dim(batch, d);
    LT_TRY(lt_copy(&column, &sizes));
  }
  return LT_OK;
}

lt_status lt_batch_size_of(lt_tensor *result, const lt_tensor *batch, int dim) {
  lt_array column = lt_sizes_of_dim(batch, dim);
  result->weak = true;
  return lt_batch_of_stack(result, &column, LT_INT64, NULL);
}
