// Copies examples into a padded array, and back out of it. The part of that array which holds one
// example and its padding is a *slab*. The example fills a *box* in a corner of its slab.
#include "tensor/padding.h"

#include <string.h>

#include "array/view.h"
#include "base/pool.h"
#include "compute/map.h"
#include "tensor/batch.h"
#include "tensor/labels.h"

typedef struct {
  const lt_tensor *batch;
  const lt_array *padded; // the data, or the mask
  lt_cell fill;           // the padding's value, in the dtype of the data
  bool left;              // the padding of the first dim goes before the example
} pad_job;

static lt_shape padded_shape(const lt_tensor *batch) {
  lt_shape shape = {.ndim = lt_ndim(batch) + 1, .sizes = {batch->sizes->count}};
  shape.labels[0].name = batch->names ? "batch" : NULL;
  for (int d = 1; d < shape.ndim; d++) {
    shape.sizes[d] = batch->sizes->largest[d - 1];
    shape.labels[d].name = lt_label_of(batch, d - 1).name;
  }
  return shape;
}

// Where example `i` lies in the padded array.
static lt_array place_of(const pad_job *job, int64_t i) {
  lt_array place = lt_selected(job->padded, 0, i);
  const lt_sizes *sizes = job->batch->sizes;
  if (job->left) {
    int64_t spare_rows = place.shape[0] - lt_example_rows(sizes, i);
    place.data = lt_element(&place, spare_rows * place.strides[0]);
  }
  for (int d = 0; d < place.ndim; d++)
    place.shape[d] = lt_min(place.shape[d], lt_example_size(sizes, i, d));
  return place;
}

static void fill_elements(const pad_job *job, int64_t from, int64_t count) {
  lt_fill_run(lt_element(job->padded, from), job->padded->dtype, job->fill, count);
}

static int64_t slab_size(const lt_array *padded) {
  return lt_product(padded->ndim - 1, padded->shape + 1);
}

// Where only the first dim differs, an example and its padding are each one run of memory.
static lt_status pad_runs(const void *argument, int64_t begin, int64_t end) {
  const pad_job *job = argument;
  const int64_t slab = slab_size(job->padded);
  const lt_runs *runs = &job->batch->sizes->runs;
  for (int64_t i = begin; i < end; i++) {
    int64_t used = lt_run_length(runs, i);
    int64_t spare = slab - used;
    int64_t example_at = job->left ? spare : 0;
    int64_t padding_at = job->left ? 0 : used;
    memcpy(lt_element(job->padded, i * slab + example_at),
           lt_element(&job->batch->array, lt_run_start(runs, i)),
           used * lt_dtype_size(job->padded->dtype));
    fill_elements(job, i * slab + padding_at, spare);
  }
  return LT_OK;
}

static lt_status pad_boxes(const void *argument, int64_t begin, int64_t end) {
  const pad_job *job = argument;
  const int64_t slab = slab_size(job->padded);
  for (int64_t i = begin; i < end; i++) {
    lt_array place = place_of(job, i);
    lt_array example = lt_example(job->batch, i);
    fill_elements(job, i * slab, slab);
    LT_TRY(lt_copy(&place, &example));
  }
  return LT_OK;
}

static lt_status for_each_slab(lt_task task, const pad_job *job) {
  enum { COST_TO_START_SLAB = 64 };
  const int64_t grain = lt_grain(slab_size(job->padded) + COST_TO_START_SLAB);
  return lt_parallel_for(job->padded->shape[0], grain, task, job);
}

static lt_status pad(lt_tensor *result, const lt_shape *shape, pad_job job) {
  LT_TRY(lt_tensor_new(result, lt_dtype_of(job.batch), shape));
  job.padded = &result->array;
  if (lt_has_even_rows(job.batch->sizes)) return for_each_slab(pad_runs, &job);
  return for_each_slab(pad_boxes, &job);
}

lt_status lt_batch_data(lt_tensor *result, const lt_tensor *batch) {
  lt_shape shape = padded_shape(batch);
  if (batch->sizes->uneven) return pad(result, &shape, (pad_job){.batch = batch, .fill.u = 0});
  lt_array stacked = lt_stacked(batch); // there is no padding, so nothing to copy
  lt_array_share(&result->array, &stacked);
  return lt_set_labels(result, shape.labels);
}

// Sets a box of a contiguous mask, given the box's size in each of the mask's dims from `dim` on.
static void set_box(const lt_array *mask, int dim, char *corner, const int64_t *box) {
  if (dim == mask->ndim) {
    *corner = true;
    return;
  }
  const int later_dims = mask->ndim - dim - 1;
  const bool is_one_run = mask->strides[dim] == 1 && lt_product(later_dims, box + dim + 1) == 1;
  if (is_one_run) {
    memset(corner, true, box[dim]);
    return;
  }
  for (int64_t i = 0; i < box[dim]; i++)
    set_box(mask, dim + 1, corner + i * mask->strides[dim], box);
}

static lt_status mask_examples(const void *argument, int64_t begin, int64_t end) {
  const pad_job *job = argument;
  const lt_array *mask = job->padded;
  const int64_t slab = slab_size(mask);
  if (slab == 0) return LT_OK; // there is nothing to set, and its other dims may be huge
  memset(lt_element(mask, begin * slab), 0, (end - begin) * slab);
  for (int64_t i = begin; i < end; i++) {
    int64_t box[LT_MAX_DIMS] = {0};
    for (int d = 1; d < mask->ndim; d++) {
      bool dynamic = lt_has_dim(job->batch->dynamic, d - 1);
      box[d] = dynamic ? lt_example_size(job->batch->sizes, i, d - 1) : 1;
    }
    set_box(mask, 1, lt_element(mask, i * slab), box);
  }
  return LT_OK;
}

lt_status lt_batch_mask(lt_tensor *result, const lt_tensor *batch) {
  lt_shape shape = padded_shape(batch);
  for (int d = 1; d < shape.ndim; d++)
    if (!lt_has_dim(batch->dynamic, d - 1)) shape.sizes[d] = 1;
  LT_TRY(lt_tensor_new(result, LT_BOOL, &shape));
  return for_each_slab(mask_examples, &(pad_job){.batch = batch, .padded = &result->array});
}

static lt_status choose_length(int64_t *length, const lt_sizes *sizes, lt_padding padding) {
  *length = padding.length < 0 ? sizes->largest[0] : padding.length;
  for (int64_t i = 0; i < sizes->count; i++)
    if (lt_example_rows(sizes, i) > *length)
      return lt_fail("example %" PRId64 " has %" PRId64 " rows, but length is %" PRId64
                     "; truncate the batch first",
                     i + 1, lt_example_rows(sizes, i), *length);
  *length = lt_capped_mul(lt_ceil_div(*length, padding.multiple_of), padding.multiple_of);
  return LT_OK;
}

// Fills a new mask of shape {count, length}.
static void mask_rows(const lt_array *mask, const lt_sizes *sizes, bool left) {
  const int64_t length = mask->shape[1];
  lt_zero_new(mask);
  for (int64_t i = 0; i < sizes->count; i++) {
    int64_t rows = lt_example_rows(sizes, i);
    int64_t first_row = left ? length - rows : 0;
    memset(mask->data + i * length + first_row, true, rows);
  }
}

lt_status lt_batch_padded(lt_tensor *data, lt_tensor *mask, const lt_tensor *batch,
                          lt_padding padding) {
  if (lt_ndim(batch) == 0) return lt_fail("scalars have no dim to pad; use .data");
  pad_job job = {.batch = batch, .left = padding.left};
  lt_shape shape = padded_shape(batch);
  LT_TRY(lt_scalar_store(padding.value, lt_dtype_of(batch), &job.fill));
  LT_TRY(choose_length(&shape.sizes[1], batch->sizes, padding));
  LT_TRY(pad(data, &shape, job));
  shape.ndim = 2;
  LT_TRY(lt_tensor_new(mask, LT_BOOL, &shape));
  mask_rows(&mask->array, batch->sizes, padding.left);
  return LT_OK;
}

// A dim that the mask lacks counts as size 1. `dims` are the dynamic dims of an example.
static bool mask_fits(const lt_array *data, const lt_array *mask, lt_dim_set dims) {
  if (mask->ndim < 1 || mask->ndim > data->ndim || mask->shape[0] != data->shape[0]) return false;
  for (int d = 1; d < data->ndim; d++) {
    int64_t size = d < mask->ndim ? mask->shape[d] : 1;
    bool broadcasts = size == 1 && !lt_has_dim(dims, d - 1);
    if (size != data->shape[d] && !broadcasts) return false;
  }
  return true;
}

static lt_status check_mask(const lt_tensor *data, const lt_tensor *mask, lt_dim_set dims) {
  if (lt_dtype_of(mask) != LT_BOOL && lt_numel(&mask->array) > 0)
    return lt_fail("the mask must be bool, not %s; convert it with to(\"bool\")",
                   lt_dtype_name(lt_dtype_of(mask)));
  if (mask_fits(&data->array, &mask->array, dims)) return LT_OK;
  return lt_fail("a mask of shape %s does not fit data of shape %s; it may have size 1 only on "
                 "static dims",
                 lt_describe(mask).chars, lt_describe(data).chars);
}

// Finds the smallest leading box that holds every true element, and whether it holds only those.
static bool find_box(const lt_array *mask, int64_t example, int64_t *box) {
  const int ndim = mask->ndim - 1;
  const int64_t *shape = mask->shape + 1;
  const int64_t slab = slab_size(mask);
  const char *flags = lt_element(mask, example * slab);
  int64_t position[LT_MAX_DIMS] = {0};
  int64_t true_count = 0;
  for (int d = 0; d < ndim; d++) box[d] = 0;
  for (int64_t at = 0; at < slab; at++) {
    if (flags[at]) {
      true_count++;
      for (int d = 0; d < ndim; d++) box[d] = lt_max(box[d], position[d] + 1);
    }
    lt_advance_position(position, ndim, shape);
  }
  return true_count == lt_product(ndim, box);
}

// Reads the shape of example `i` from the mask.
static lt_status measure_example(const lt_array *data, const lt_array *mask, lt_dim_set dims,
                                 int64_t i, int64_t *shape) {
  int64_t box[LT_MAX_DIMS];
  const int box_ndim = mask->ndim - 1;
  bool valid = find_box(mask, i, box);
  // A dynamic dim of size 0 leaves no true element, so the static dims show no size either.
  const bool is_empty = dims != 0 && lt_product(box_ndim, box) == 0;
  for (int d = 0; d < data->ndim - 1; d++) shape[d] = data->shape[d + 1];
  for (int d = 0; d < box_ndim; d++) {
    if (lt_has_dim(dims, d))
      shape[d] = box[d];
    else if (box[d] != mask->shape[d + 1] && !is_empty)
      valid = false;
  }
  if (valid) return LT_OK;
  return lt_fail("the mask of example %" PRId64 " has a hole: it must be true on a leading box, "
                 "and along the whole of each static dim",
                 i + 1);
}

static lt_status unpad_examples(const void *argument, int64_t begin, int64_t end) {
  const pad_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    lt_array place = place_of(job, i);
    lt_array example = lt_example(job->batch, i);
    LT_TRY(lt_copy(&example, &place));
  }
  return LT_OK;
}

lt_status lt_batch_from_padded(lt_tensor *result, const lt_tensor *data, const lt_tensor *mask,
                               lt_dim_set dims) {
  LT_TRY(check_mask(data, mask, dims));
  LT_SCOPED_ARRAY lt_array flags = {0};
  LT_TRY(lt_array_packed(&flags, &mask->array, LT_BOOL));
  lt_shape shape = lt_shape_of(data);
  LT_TRY(lt_sizes_new(&result->sizes, shape.sizes[0], shape.ndim - 1));
  for (int d = 1; d < shape.ndim; d++) {
    shape.labels[d].dynamic = lt_has_dim(dims, d - 1);
    result->sizes->largest[d - 1] = shape.labels[d].dynamic ? 0 : shape.sizes[d];
  }
  for (int64_t i = 0; i < shape.sizes[0]; i++)
    LT_TRY(measure_example(&data->array, &flags, dims, i, lt_draft_of(result->sizes, i)));
  LT_TRY(lt_sizes_finish(result->sizes));
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(data), shape.labels + 1));
  return for_each_slab(unpad_examples, &(pad_job){.batch = result, .padded = &data->array});
}

lt_status lt_batch_from_sizes(lt_tensor *result, const lt_tensor *data, const lt_tensor *sizes) {
  const lt_array *padded = &data->array;
  const int ndim = padded->ndim - 1;
  if (ndim < 0 || lt_dtype_of(sizes) != LT_INT64 ||
      !lt_has_shape(&sizes->array, 2, (int64_t[]){padded->shape[0], ndim}))
    return lt_fail("sizes of shape %s do not fit data of shape %s", lt_describe(sizes).chars,
                   lt_describe(data).chars);
  LT_TRY(lt_sizes_new(&result->sizes, padded->shape[0], ndim));
  memcpy(result->sizes->largest, padded->shape + 1, ndim * sizeof(int64_t));
  for (int64_t i = 0; i < padded->shape[0] * ndim; i++) {
    const int64_t example = i / ndim;
    const int64_t dim = i % ndim;
    const int64_t size = lt_value_at(&sizes->array, i).as.i;
    if (size < 0 || size > padded->shape[dim + 1])
      return lt_fail("example %" PRId64 " is larger than its data", example + 1);
    result->sizes->drafts[i] = size;
  }
  LT_TRY(lt_sizes_finish(result->sizes));
  LT_TRY(lt_batch_allocate(result, padded->dtype, lt_shape_of(data).labels + 1));
  return for_each_slab(unpad_examples, &(pad_job){.batch = result, .padded = padded});
}
