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
    memcpy(lt_example_shape(result->sizes, i), lt_example_shape(batch->sizes, positions[i]) + 1,
           ndim * sizeof(int64_t));
  LT_TRY(lt_sizes_finish(result->sizes));
  LT_TRY(lt_batch_allocate(result, lt_dtype_of(batch), lt_shape_of(batch).labels + 1));
  const int64_t *starts = result->sizes->starts, size = lt_dtype_size(lt_dtype_of(batch));
  for (int64_t i = 0; i < count; i++) {
    int64_t length = starts[i + 1] - starts[i];
    memcpy(lt_element(&result->array, starts[i]),
           lt_element(&batch->array, batch->sizes->starts[positions[i]] + row * length),
           length * size);
  }
  return LT_OK;
}

typedef struct {
  const lt_part *parts;
  int64_t part_count;
  bool stacked;
  lt_shape model; // of one value
  lt_dtype dtype;
  bool weak;
} assembly;

static lt_status add_to_model(assembly *a, const lt_part *part, const lt_tensor *first) {
  const lt_tensor *values = part->values;
  if (lt_is_batch(values) && part->count > 0)
    LT_TRY(lt_check_counts(part->count, values->sizes->count));
  if (lt_ndim(values) != a->model.ndim) {
    if (part->count == 0) return LT_OK;
    return lt_fail("a result has shape %s for some examples, but %s for others; ranks must agree",
                   lt_describe(first).chars, lt_describe(values).chars);
  }
  for (int d = 0; d < a->model.ndim; d++)
    a->model.labels[d].dynamic |=
        lt_sizes_of(values)[d] != a->model.sizes[d] || lt_label_of(values, d).dynamic;
  return part->count > 0 ? lt_unify_all(a->model.labels, values) : LT_OK;
}

static lt_status find_model(assembly *a) {
  LT_SCOPED const lt_tensor **used = NULL;
  used = lt_alloc(a->part_count, sizeof(const lt_tensor *));
  if (!used) return LT_ERROR;
  int64_t count = 0;
  used[0] = a->parts[0].values;
  for (int64_t k = 0; k < a->part_count; k++)
    if (a->parts[k].count > 0) used[count++] = a->parts[k].values;
  count = lt_max(count, 1);
  a->model = lt_shape_of(used[0]);
  a->dtype = lt_common_dtype(used, count);
  a->weak = !a->stacked;
  for (int64_t k = 0; k < count; k++) a->weak &= used[k]->weak;
  for (int64_t k = 0; k < a->part_count; k++) LT_TRY(add_to_model(a, &a->parts[k], used[0]));
  return LT_OK;
}

static lt_status measure_part(const assembly *a, const lt_part *part, lt_sizes *sizes) {
  const lt_tensor *values = part->values;
  const size_t bytes = a->model.ndim * sizeof(int64_t);
  for (int64_t j = 0; j < part->count; j++) {
    const int64_t *own =
        lt_is_batch(values) ? lt_example_shape(values->sizes, j) : values->array.shape;
    int64_t *shape = lt_example_shape(sizes, part->positions[j]), *row = shape + a->stacked;
    if (a->stacked && shape[0]++ > 0 && memcmp(row, own, bytes) != 0)
      return lt_fail("example %" PRId64 ": results of shapes %s and %s cannot be stacked",
                     part->positions[j] + 1, lt_sizes_text(a->model.ndim, row).chars,
                     lt_sizes_text(a->model.ndim, own).chars);
    memcpy(row, own, bytes);
  }
  return LT_OK;
}

// An example that is in no part has no rows, and no size on any other dynamic dim.
static lt_status measure(const assembly *a, lt_sizes *sizes) {
  int64_t *blank = sizes->largest;
  for (int d = 0; d < a->model.ndim; d++)
    blank[d + a->stacked] = a->model.labels[d].dynamic ? 0 : a->model.sizes[d];
  for (int64_t i = 0; i < sizes->count; i++)
    memcpy(lt_example_shape(sizes, i), blank, sizes->ndim * sizeof *blank);
  for (int64_t k = 0; k < a->part_count; k++) LT_TRY(measure_part(a, &a->parts[k], sizes));
  return lt_sizes_finish(sizes);
}

// `cursors` has, for each example, where its next value goes.
static lt_status copy_part(const lt_tensor *result, const lt_part *part, int64_t *cursors) {
  if (part->count == 0) return LT_OK;
  LT_SCOPED_TENSOR lt_tensor values = {0};
  const lt_dtype dtype = lt_dtype_of(result);
  if (part->values->weak && lt_clone_checked(&values, part->values, dtype) != LT_OK)
    return LT_ERROR;
  if (!part->values->weak) LT_TRY(lt_array_packed(&values.array, &part->values->array, dtype));
  const lt_sizes *sizes = part->values->sizes;
  for (int64_t j = 0; j < part->count; j++) {
    int64_t start = sizes ? sizes->starts[j] : 0,
            end = sizes ? sizes->starts[j + 1] : lt_numel(&values.array);
    int64_t *cursor = &cursors[part->positions[j]];
    memcpy(lt_element(&result->array, *cursor), lt_element(&values.array, start),
           (end - start) * lt_dtype_size(dtype));
    *cursor += end - start;
  }
  return LT_OK;
}

lt_status lt_batch_assemble(lt_tensor *result, const lt_part *parts, int64_t part_count,
                            int64_t count, bool stacked) {
  assembly a = {parts, part_count, .stacked = stacked};
  LT_TRY(find_model(&a));
  LT_TRY(lt_sizes_new(&result->sizes, count, a.model.ndim + stacked));
  LT_TRY(measure(&a, result->sizes));
  lt_label labels[LT_MAX_DIMS] = {{NULL, true}};
  memcpy(labels + stacked, a.model.labels, a.model.ndim * sizeof *labels);
  LT_TRY(lt_batch_allocate(result, a.dtype, labels));
  result->weak = a.weak;
  LT_SCOPED int64_t *cursors = NULL;
  LT_ALLOC(cursors, count);
  memcpy(cursors, result->sizes->starts, count * sizeof *cursors);
  for (int64_t k = 0; k < part_count; k++) LT_TRY(copy_part(result, &parts[k], cursors));
  return LT_OK;
}
