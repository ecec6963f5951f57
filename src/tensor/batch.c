// Examples lie one after another, so most of this is bookkeeping of sizes.
#include "tensor/batch.h"

#include <string.h>

#include "array/view.h"
#include "base/pool.h"
#include "compute/ids.h"
#include "compute/map.h"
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
  lt_array example = lt_array_over(lt_element(&t->array, t->sizes->starts[index]), t->array.dtype,
                                   t->sizes->ndim, lt_example_shape(t->sizes, index));
  example.storage = t->array.storage;
  return example;
}

void lt_example_share(lt_tensor *result, const lt_tensor *batch, int64_t index) {
  lt_tensor example = *batch;
  example.array = lt_example(batch, index);
  example.sizes = NULL;
  lt_tensor_share(result, &example);
  result->weak = batch->weak;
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

lt_array lt_joined_rows(const lt_tensor *batch) {
  int64_t shape[LT_MAX_DIMS];
  memcpy(shape, batch->sizes->largest, sizeof shape);
  shape[0] = 0;
  for (int64_t i = 0; i < batch->sizes->count; i++) shape[0] += lt_example_rows(batch->sizes, i);
  return in_shape(batch, batch->sizes->ndim, shape);
}

// Fills the examples of `result`, from a list or from another batch.
typedef struct {
  const lt_tensor *result;
  const lt_tensor *const *examples; // the list, or NULL
  const lt_tensor *source;          // the batch, if there is no list
  const int64_t *positions;         // in `source`, of each example of the result
} copy_job;

static lt_status copy_examples(const void *argument, int64_t begin, int64_t end) {
  const copy_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    lt_array to = lt_example(job->result, i);
    lt_array from =
        job->examples ? job->examples[i]->array : lt_example(job->source, job->positions[i]);
    LT_TRY(lt_copy(&to, &from));
  }
  return LT_OK;
}

static lt_status copy_all(copy_job job) {
  const lt_sizes *sizes = job.result->sizes;
  return lt_parallel_for(sizes->count, lt_example_grain(sizes, 1), copy_examples, &job);
}

lt_status lt_batch_of(lt_tensor *result, const lt_tensor *const *examples, int64_t count) {
  lt_shape first = lt_shape_of(examples[0]);
  lt_dtype dtype = lt_dtype_of(examples[0]);
  LT_TRY(lt_sizes_new(&result->sizes, count, first.ndim));
  result->weak = true;
  for (int64_t i = 0; i < count; i++) {
    const lt_tensor *example = examples[i];
    if (lt_ndim(example) != first.ndim)
      return lt_fail("example %" PRId64 " has shape %s, but example 1 has %s; ranks must agree",
                     i + 1, lt_describe(example).chars, lt_describe(examples[0]).chars);
    LT_TRY(lt_unify_all(first.labels, example));
    lt_set_example_shape(result->sizes, i, example->array.shape);
    dtype = lt_promote(dtype, lt_dtype_of(example));
    result->weak &= example->weak;
  }
  LT_TRY(lt_sizes_finish(result->sizes));
  LT_TRY(lt_batch_allocate(result, dtype, first.labels));
  return copy_all((copy_job){.result = result, .examples = examples});
}

// Makes an example of each position along the first dim of `stack`.
static lt_status copy_stack(lt_tensor *result, const lt_array *stack, lt_dtype dtype,
                            const lt_label *labels) {
  LT_TRY(lt_sizes_uniform(&result->sizes, stack->shape[0], stack->ndim - 1, stack->shape + 1));
  LT_TRY(lt_batch_allocate(result, dtype, labels));
  lt_array out = lt_stacked(result);
  return lt_copy(&out, stack);
}

lt_status lt_batch_of_views(lt_tensor *result, const lt_tensor *first, int64_t count,
                            int64_t step) {
  LT_TRY(lt_check_rank(first->array.ndim + 1));
  lt_array stack;
  lt_start_view(&stack, &first->array);
  lt_add_dim(&stack, count, step);
  lt_add_dims(&stack, &first->array, lt_all_dims(first->array.ndim));
  result->weak = first->weak;
  return copy_stack(result, &stack, stack.dtype, lt_shape_of(first).labels);
}

static lt_status check_has_rows(const lt_tensor *x) {
  if (x->array.ndim > 0) return LT_OK;
  return lt_fail("a scalar has no rows to make examples of");
}

lt_status lt_batch_from_rows(lt_tensor *result, const lt_tensor *x, lt_dtype dtype) {
  LT_TRY(check_has_rows(x));
  result->weak = x->array.ndim == 1; // because x[i] of a vector is a Lua value
  return copy_stack(result, &x->array, dtype, lt_shape_of(x).labels + 1);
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
    lt_set_example_shape(result->sizes, i, shape.sizes);
  }
  LT_TRY(lt_sizes_finish(result->sizes));
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(values), shape.labels));
  lt_array out = in_shape(result, shape.ndim, values->array.shape);
  return lt_copy(&out, &values->array);
}

// A borrowed vector of one dim's size in each example.
static lt_array sizes_of_dim(const lt_tensor *batch, int dim) {
  lt_array column = lt_array_over(batch->sizes->shapes + dim, LT_INT64, 1, &batch->sizes->count);
  column.strides[0] = batch->sizes->ndim;
  return column;
}

lt_status lt_batch_packed(lt_tensor *values, lt_tensor *lens, const lt_tensor *batch) {
  if (!lt_has_even_rows(batch->sizes))
    return lt_fail(
        "examples must have rows, and may differ only in how many; use padded or examples");
  lt_array rows = lt_joined_rows(batch);
  lt_array counts = sizes_of_dim(batch, 0);
  lt_array_share(&values->array, &rows);
  LT_TRY(lt_set_labels(values, lt_shape_of(batch).labels));
  return lt_array_clone(&lens->array, &counts, LT_INT64);
}

// Names the first example whose size differs on this dim. There is one.
static lt_status refuse_uneven(const lt_tensor *batch, int dim) {
  const int64_t expected = lt_example_shape(batch->sizes, 0)[dim];
  int64_t i = 1;
  while (lt_example_shape(batch->sizes, i)[dim] == expected) i++;
  return lt_fail(
      "%s is static, but has size %" PRId64 " in example %" PRId64 " and %" PRId64 " in example 1",
      lt_dim_text(batch, dim).chars, lt_example_shape(batch->sizes, i)[dim], i + 1, expected);
}

lt_status lt_set_dynamic_dims(lt_tensor *batch, lt_dim_set dims) {
  lt_shape shape = lt_shape_of(batch);
  for (int d = 0; d < shape.ndim; d++) {
    shape.labels[d].dynamic = lt_has_dim(dims, d);
    if (!lt_has_dim(dims, d) && lt_has_dim(batch->sizes->uneven, d)) return refuse_uneven(batch, d);
  }
  return lt_set_labels(batch, shape.labels);
}

// Gives the result the sizes of the examples at `positions`; or if that is NULL, of those from
// `first` on.
static lt_status choose_sizes(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                              int64_t first, int64_t count) {
  const int ndim = lt_ndim(batch);
  LT_TRY(lt_sizes_new(&result->sizes, count, ndim));
  for (int d = 0; d < ndim; d++)
    result->sizes->largest[d] = lt_has_dim(batch->dynamic, d) ? 0 : batch->sizes->largest[d];
  for (int64_t i = 0; i < count; i++) {
    int64_t chosen = positions ? positions[i] : first + i;
    lt_set_example_shape(result->sizes, i, lt_example_shape(batch->sizes, chosen));
  }
  result->weak = batch->weak;
  return lt_sizes_finish(result->sizes);
}

lt_status lt_batch_range(lt_tensor *result, const lt_tensor *batch, int64_t first, int64_t count) {
  LT_TRY(choose_sizes(result, batch, NULL, first, count));
  lt_array part =
      lt_narrowed(&batch->array, 0, batch->sizes->starts[first], lt_total_elements(result->sizes));
  lt_array_share(&result->array, &part);
  return lt_set_labels(result, lt_shape_of(batch).labels);
}

lt_status lt_batch_take(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                        int64_t count) {
  LT_TRY(choose_sizes(result, batch, positions, 0, count));
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(batch), lt_shape_of(batch).labels));
  return copy_all((copy_job){.result = result, .source = batch, .positions = positions});
}

lt_status lt_batch_sizes(lt_tensor *result, const lt_tensor *batch) {
  int64_t shape[] = {batch->sizes->count, batch->sizes->ndim};
  lt_array all = lt_array_over(batch->sizes->shapes, LT_INT64, 2, shape);
  return lt_array_clone(&result->array, &all, LT_INT64);
}

lt_status lt_batch_size_of(lt_tensor *result, const lt_tensor *batch, int dim) {
  lt_array column = sizes_of_dim(batch, dim);
  result->weak = true;
  return copy_stack(result, &column, LT_INT64, NULL);
}
