// Making arrays, and questions about their layout.
#include "array/array.h"

// Leaves room to turn any count of elements into bytes.
#define MOST_ELEMENTS ((int64_t)1 << 56)

lt_status lt_check_rank(int ndim) {
  if (ndim <= LT_MAX_DIMS) return LT_OK;
  return lt_fail("the result would have %d dims, and the limit is %d", ndim, LT_MAX_DIMS);
}

lt_status lt_check_shape(int ndim, const int64_t *shape) {
  LT_TRY(lt_check_rank(ndim));
  int64_t count = 1;
  for (int d = 0; d < ndim; d++) {
    if (shape[d] < 0)
      return lt_fail("shape %s has a negative size", lt_sizes_text(ndim, shape).chars);
    count = lt_capped_mul(count, lt_max(shape[d], 1));
  }
  if (count <= MOST_ELEMENTS) return LT_OK;
  return lt_fail("shape %s has too many elements", lt_sizes_text(ndim, shape).chars);
}

static void set_contiguous_strides(lt_array *array) {
  int64_t stride = 1;
  for (int d = array->ndim; d > 0; d--) {
    array->strides[d - 1] = stride;
    stride *= lt_max(array->shape[d - 1], 1);
  }
}

static void lay_out(lt_array *array, void *data, lt_dtype dtype, int ndim, const int64_t *shape) {
  array->data = data;
  array->dtype = dtype;
  array->ndim = ndim;
  for (int d = 0; d < ndim; d++) array->shape[d] = shape[d];
  set_contiguous_strides(array);
}

static lt_status refuse_allocation(lt_dtype dtype, int ndim, const int64_t *shape) {
  return lt_fail("%s (%s %s)", lt_message(), lt_dtype_name(dtype),
                 lt_sizes_text(ndim, shape).chars);
}

lt_status lt_array_new(lt_array *array, lt_dtype dtype, int ndim, const int64_t *shape) {
  LT_TRY(lt_check_shape(ndim, shape));
  void *storage = lt_alloc(lt_product(ndim, shape), lt_dtype_size(dtype));
  if (!storage) return refuse_allocation(dtype, ndim, shape);
  array->storage = storage;
  lay_out(array, storage, dtype, ndim, shape);
  return LT_OK;
}

lt_status lt_array_lay_out(lt_array *array, lt_dtype dtype, int ndim, const int64_t *shape) {
  LT_TRY(lt_check_shape(ndim, shape));
  array->storage = NULL;
  lay_out(array, NULL, dtype, ndim, shape);
  return LT_OK;
}

lt_status lt_array_allocate(lt_array *array) {
  array->storage = lt_alloc(lt_numel(array), lt_dtype_size(array->dtype));
  if (!array->storage) return refuse_allocation(array->dtype, array->ndim, array->shape);
  array->data = array->storage;
  return LT_OK;
}

lt_status lt_vector_new(lt_array *array, lt_dtype dtype, int64_t length) {
  return lt_array_new(array, dtype, 1, &length);
}

lt_array lt_array_over(const void *data, lt_dtype dtype, int ndim, const int64_t *shape) {
  lt_array array;
  array.storage = NULL;
  lay_out(&array, (void *)data, dtype, ndim, shape);
  return array;
}

void lt_array_share(lt_array *array, const lt_array *source) {
  array->storage = lt_retain(source->storage);
  array->data = source->data;
  array->dtype = source->dtype;
  array->ndim = source->ndim;
  for (int d = 0; d < source->ndim; d++) {
    array->shape[d] = source->shape[d];
    array->strides[d] = source->strides[d];
  }
}

void lt_array_release(lt_array *array) {
  lt_release(array->storage);
  array->storage = NULL;
  array->data = NULL;
}

int64_t lt_offset_of(const lt_array *array, int64_t index) {
  int64_t offset = 0;
  for (int d = array->ndim - 1; d > 0 && index > 0; d--) {
    offset += index % array->shape[d] * array->strides[d];
    index /= array->shape[d];
  }
  if (array->ndim == 0) return 0;
  return offset + index * array->strides[0];
}

lt_scalar lt_value_at(const lt_array *array, int64_t index) {
  return lt_scalar_load(array->dtype, lt_element(array, lt_offset_of(array, index)));
}

bool lt_is_contiguous(const lt_array *array) {
  int64_t stride = 1;
  for (int d = array->ndim - 1; d >= 0; d--) {
    if (array->shape[d] != 1 && array->strides[d] != stride) return lt_numel(array) == 0;
    stride *= array->shape[d];
  }
  return true;
}

bool lt_has_shape(const lt_array *array, int ndim, const int64_t *shape) {
  if (array->ndim != ndim) return false;
  for (int d = 0; d < ndim; d++)
    if (array->shape[d] != shape[d]) return false;
  return true;
}

lt_phrase lt_sizes_text(int count, const int64_t *sizes) {
  lt_phrase text = {"{"};
  for (int i = 0; i < count; i++) lt_phrase_add(&text, "%s%" PRId64, i ? ", " : "", sizes[i]);
  lt_phrase_add(&text, "}");
  return text;
}

lt_phrase lt_shape_text(const lt_array *array) { return lt_sizes_text(array->ndim, array->shape); }

lt_phrase lt_position_text(const lt_array *array, int64_t index) {
  if (array->ndim <= 1) return lt_scalar_text(lt_integer(index + 1));
  int64_t position[LT_MAX_DIMS];
  for (int d = array->ndim - 1; d >= 0; d--) {
    position[d] = index % array->shape[d] + 1;
    index /= array->shape[d];
  }
  return lt_sizes_text(array->ndim, position);
}
