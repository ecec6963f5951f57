// Works out each example's shape from the parts, and then copies each part's examples into place.
#include "tensor/assemble.h"

#include <string.h>

#include "base/short_copy.h"
#include "compute/map.h"
#include "tensor/batch.h"
#include "tensor/labels.h"
#include "tensor/promote.h"

static int64_t row_to_take(const lt_sizes *sizes, int64_t example, int64_t row) {
  return row >= 0 ? row : lt_example_rows(sizes, example) + row;
}

static lt_status sizes_of_rows(lt_sizes **sizes, const lt_sizes *whole, const int64_t *positions,
                               int64_t count) {
  lt_each dims[LT_MAX_DIMS];
  lt_get_dim_sizes(dims, whole, 1);
  return lt_sizes_taken(sizes, whole->ndim - 1, dims, 0, positions, count);
}

typedef struct {
  const lt_tensor *result, *batch;
  const int64_t *positions;
  int64_t row;
} rows_job;

static lt_status copy_rows(const void *argument, int64_t begin, int64_t end) {
  const rows_job job = *(const rows_job *)argument;
  const lt_runs rows = job.result->sizes->runs;
  const int64_t size = lt_dtype_size(lt_dtype_of(job.batch));
  for (int64_t i = begin; i < end; i++) {
    const int64_t example = job.positions[i];
    const int64_t length = lt_run_length(&rows, i);
    const int64_t row = row_to_take(job.batch->sizes, example, job.row);
    const int64_t start = lt_example_start(job.batch->sizes, example) + row * length;
    lt_copy_exactly(job.result->array.data + lt_run_start(&rows, i) * size,
                    job.batch->array.data + start * size, length * size);
  }
  return LT_OK;
}

lt_status lt_batch_rows_at(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                           int64_t count, int64_t row) {
  LT_TRY(sizes_of_rows(&result->sizes, batch->sizes, positions, count));
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(batch), lt_shape_of(batch).labels + 1));
  const rows_job job = {.result = result, .batch = batch, .positions = positions, .row = row};
  return lt_share_runs(&result->sizes->runs, (lt_effort){1, 4}, copy_rows, &job);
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
  int64_t *shape = lt_draft_of(sizes, example);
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

// Whether every value has the model's shape.
static bool are_all_alike(const assembly *job) {
  for (int d = 0; d < job->model.ndim; d++)
    if (job->model.labels[d].dynamic) return false;
  return true;
}

static lt_status measure_part(const assembly *job, const lt_part *part, lt_sizes *sizes) {
  if (job->stacked && are_all_alike(job)) {
    for (int64_t j = 0; j < part->count; j++) lt_draft_of(sizes, part->positions[j])[0]++;
    return LT_OK;
  }
  for (int64_t j = 0; j < part->count; j++) {
    int64_t value_shape[LT_MAX_DIMS];
    lt_get_sizes_in_example(value_shape, part->values, j);
    if (job->stacked)
      LT_TRY(add_row(sizes, part->positions[j], value_shape));
    else
      lt_draft_shape(sizes, part->positions[j], value_shape);
  }
  return LT_OK;
}

// An example that is in no part has no rows, and no size on any other dynamic dim.
static lt_status measure(lt_sizes **made, const assembly *job, int64_t count) {
  const lt_shape *model = &job->model;
  if (!job->stacked && are_all_alike(job))
    return lt_sizes_uniform(made, count, model->ndim, model->sizes);
  LT_TRY(lt_sizes_new(made, count, first_value_dim(job) + model->ndim));
  lt_sizes *sizes = *made;
  int64_t *blank = sizes->largest; // which it remains, if there are no examples
  for (int d = 0; d < model->ndim; d++)
    blank[first_value_dim(job) + d] = model->labels[d].dynamic ? 0 : model->sizes[d];
  for (int64_t i = 0; i < sizes->count; i++) lt_draft_shape(sizes, i, blank);
  for (int64_t k = 0; k < job->part_count; k++) LT_TRY(measure_part(job, &job->parts[k], sizes));
  return lt_sizes_finish(sizes);
}

// Makes the values contiguous and of this dtype. Lua values must fit it.
static lt_status pack_values(lt_tensor *packed, const lt_tensor *values, lt_dtype dtype) {
  if (!values->weak) return lt_array_packed(&packed->array, &values->array, dtype);
  // Control flow cannot be run again on each example, so any failure is final.
  return lt_clone_checked(packed, values, dtype) == LT_OK ? LT_OK : LT_ERROR;
}

typedef struct {
  const lt_tensor *result;
  const lt_part *part;
  const char *values; // the part's, in the result's dtype
  int64_t *cursors;   // for each example, where its next value goes; or NULL, if it has just one
} part_job;

static lt_status copy_values(const void *argument, int64_t begin, int64_t end) {
  const part_job job = *(const part_job *)argument;
  const lt_runs from = lt_runs_of(job.part->values);
  const lt_runs to = job.result->sizes->runs;
  const int64_t *positions = job.part->positions;
  const int64_t size = lt_dtype_size(lt_dtype_of(job.result));
  char *out = job.result->array.data;
  for (int64_t j = begin; j < end; j++) {
    const int64_t length = lt_run_length(&from, j);
    const int64_t place = job.cursors ? job.cursors[positions[j]] : lt_run_start(&to, positions[j]);
    lt_copy_exactly(out + place * size, job.values + lt_run_start(&from, j) * size, length * size);
    if (job.cursors) job.cursors[positions[j]] += length;
  }
  return LT_OK;
}

static lt_status copy_part(const lt_tensor *result, const lt_part *part, int64_t *cursors) {
  if (part->count == 0) return LT_OK;
  LT_SCOPED_TENSOR lt_tensor values = {0};
  LT_TRY(pack_values(&values, part->values, lt_dtype_of(result)));
  const part_job job = {result, part, values.array.data, cursors};
  const int64_t mean_length = lt_total_elements(result->sizes) / result->sizes->count;
  return lt_parallel_for(part->count, lt_grain(4 + mean_length), copy_values, &job);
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
  LT_TRY(measure(&result->sizes, &job, count));
  LT_TRY(allocate(result, &job));
  result->weak = job.weak;
  LT_SCOPED int64_t *cursors = NULL;
  if (stacked) LT_ALLOC(cursors, count);
  for (int64_t i = 0; stacked && i < count; i++) cursors[i] = lt_example_start(result->sizes, i);
  for (int64_t k = 0; k < part_count; k++) LT_TRY(copy_part(result, &parts[k], cursors));
  return LT_OK;
}
