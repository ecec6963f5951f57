// Works out each example's shape from the parts, and then copies each part's examples into place.
#include "tensor/assemble.h"

#include <string.h>

#include "compute/map.h"
#include "tensor/batch.h"
#include "tensor/labels.h"
#include "tensor/promote.h"

lt_status lt_batch_rows_at(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                           int64_t count, int64_t row) {
  const int ndim = lt_ndim(batch) - 1;
  LT_TRY(lt_sizes_new(&result->sizes, count, ndim));
  for (int64_t i = 0; i < count; i++)
    lt_set_example_shape(result->sizes, i, lt_example_shape(batch->sizes, positions[i]) + 1);
  LT_TRY(lt_sizes_finish(result->sizes));
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(batch), lt_shape_of(batch).labels + 1));
  const int64_t *starts = result->sizes->starts;
  const int64_t element_size = lt_dtype_size(lt_dtype_of(batch));
  for (int64_t i = 0; i < count; i++) {
    int64_t row_length = starts[i + 1] - starts[i];
    int64_t row_start = batch->sizes->starts[positions[i]] + row * row_length;
    memcpy(lt_element(&result->array, starts[i]), lt_element(&batch->array, row_start),
           row_length * element_size);
  }
  return LT_OK;
}

typedef struct {
  const lt_part *parts;
  int64_t part_count;
  bool stacked;   // each value is a row of its example, rather than all of it
  lt_shape model; // the first value's sizes, with the labels of all the values merged
  lt_dtype dtype; // of the result
  bool weak;      // the result stands for Lua values
} assembly;

// The dim of an example at which the dims of a value start.
static int first_value_dim(const assembly *job) { return job->stacked ? 1 : 0; }

// `first` is the value that the model began as.
static lt_status add_to_model(lt_shape *model, const lt_part *part, const lt_tensor *first) {
  const lt_tensor *values = part->values;
  if (lt_is_batch(values) && part->count > 0)
    LT_TRY(lt_check_counts(part->count, values->sizes->count));
  if (lt_ndim(values) != model->ndim) {
    if (part->count == 0) return LT_OK;
    return lt_fail("a result has shape %s for some examples, but %s for others; ranks must agree",
                   lt_describe(first).chars, lt_describe(values).chars);
  }
  for (int d = 0; d < model->ndim; d++)
    if (lt_sizes_of(values)[d] != model->sizes[d] || lt_label_of(values, d).dynamic)
      model->labels[d].dynamic = true;
  if (part->count == 0) return LT_OK;
  return lt_unify_all(model->labels, values);
}

// Sets the model, the dtype and `weak` from the parts that have examples, or else from the first.
static lt_status find_model(assembly *job) {
  LT_SCOPED const lt_tensor **used = lt_alloc(job->part_count, sizeof(const lt_tensor *));
  if (!used) return LT_ERROR;
  int64_t count = 0;
  for (int64_t k = 0; k < job->part_count; k++)
    if (job->parts[k].count > 0) used[count++] = job->parts[k].values;
  if (count == 0) used[count++] = job->parts[0].values;
  job->model = lt_shape_of(used[0]);
  job->dtype = lt_common_dtype(used, count);
  job->weak = !job->stacked;
  for (int64_t k = 0; k < count; k++) job->weak &= used[k]->weak;
  for (int64_t k = 0; k < job->part_count; k++)
    LT_TRY(add_to_model(&job->model, &job->parts[k], used[0]));
  return LT_OK;
}

// Adds a row to the shape of an example. All of its rows must have one shape.
static lt_status add_row(lt_sizes *sizes, int64_t example, const int64_t *row_shape) {
  int64_t *shape = lt_example_shape(sizes, example);
  const int row_ndim = sizes->ndim - 1;
  const size_t bytes = row_ndim * sizeof *shape;
  if (shape[0] > 0 && memcmp(shape + 1, row_shape, bytes) != 0)
    return lt_fail("example %" PRId64 ": results of shapes %s and %s cannot be stacked",
                   example + 1, lt_sizes_text(row_ndim, shape + 1).chars,
                   lt_sizes_text(row_ndim, row_shape).chars);
  shape[0]++;
  memcpy(shape + 1, row_shape, bytes);
  return LT_OK;
}

static lt_status measure_part(const assembly *job, const lt_part *part, lt_sizes *sizes) {
  for (int64_t j = 0; j < part->count; j++) {
    const int64_t *value_shape = lt_sizes_in_example(part->values, j);
    if (job->stacked)
      LT_TRY(add_row(sizes, part->positions[j], value_shape));
    else
      lt_set_example_shape(sizes, part->positions[j], value_shape);
  }
  return LT_OK;
}

// An example that is in no part has no rows, and no size on any other dynamic dim.
static lt_status measure(const assembly *job, lt_sizes *sizes) {
  const lt_shape *model = &job->model;
  int64_t *blank = sizes->largest; // which it remains, if there are no examples
  for (int d = 0; d < model->ndim; d++)
    blank[first_value_dim(job) + d] = model->labels[d].dynamic ? 0 : model->sizes[d];
  for (int64_t i = 0; i < sizes->count; i++) lt_set_example_shape(sizes, i, blank);
  for (int64_t k = 0; k < job->part_count; k++) LT_TRY(measure_part(job, &job->parts[k], sizes));
  return lt_sizes_finish(sizes);
}

// Makes the values contiguous and of this dtype. Lua values must fit it.
static lt_status pack_values(lt_tensor *packed, const lt_tensor *values, lt_dtype dtype) {
  if (!values->weak) return lt_array_packed(&packed->array, &values->array, dtype);
  // Control flow cannot be run again on each example, so any failure is final.
  return lt_clone_checked(packed, values, dtype) == LT_OK ? LT_OK : LT_ERROR;
}

// `cursors` has, for each example, where its next value goes.
static lt_status copy_part(const lt_tensor *result, const lt_part *part, int64_t *cursors) {
  if (part->count == 0) return LT_OK;
  LT_SCOPED_TENSOR lt_tensor values = {0};
  const lt_dtype dtype = lt_dtype_of(result);
  LT_TRY(pack_values(&values, part->values, dtype));
  const lt_sizes *sizes = part->values->sizes;
  for (int64_t j = 0; j < part->count; j++) {
    int64_t start = sizes ? sizes->starts[j] : 0;
    int64_t end = sizes ? sizes->starts[j + 1] : lt_numel(&values.array);
    int64_t *cursor = &cursors[part->positions[j]];
    memcpy(lt_element(&result->array, *cursor), lt_element(&values.array, start),
           (end - start) * lt_dtype_size(dtype));
    *cursor += end - start;
  }
  return LT_OK;
}

static lt_status allocate(lt_tensor *result, const assembly *job) {
  lt_label labels[LT_MAX_DIMS] = {0};
  if (job->stacked) labels[0].dynamic = true;
  memcpy(labels + first_value_dim(job), job->model.labels, job->model.ndim * sizeof *labels);
  return lt_batch_allocate(result, job->dtype, labels);
}

lt_status lt_batch_assemble(lt_tensor *result, const lt_part *parts, int64_t part_count,
                            int64_t count, bool stacked) {
  assembly job = {.parts = parts, .part_count = part_count, .stacked = stacked};
  LT_TRY(find_model(&job));
  LT_TRY(lt_sizes_new(&result->sizes, count, first_value_dim(&job) + job.model.ndim));
  LT_TRY(measure(&job, result->sizes));
  LT_TRY(allocate(result, &job));
  result->weak = job.weak;
  LT_SCOPED int64_t *cursors = NULL;
  LT_ALLOC(cursors, count);
  memcpy(cursors, result->sizes->starts, count * sizeof *cursors);
  for (int64_t k = 0; k < part_count; k++) LT_TRY(copy_part(result, &parts[k], cursors));
  return LT_OK;
}
