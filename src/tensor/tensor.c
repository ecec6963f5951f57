// The life cycle of a tensor.
#include "tensor/tensor.h"

#include "array/walk.h"
#include "compute/map.h"
#include "defer/defer.h"
#include "tensor/labels.h"

lt_shape lt_shape_of(const lt_tensor *t) {
  lt_shape shape;
  shape.ndim = lt_ndim(t);
  for (int d = 0; d < shape.ndim; d++) {
    shape.sizes[d] = lt_sizes_of(t)[d];
    shape.labels[d] = lt_label_of(t, d);
  }
  return shape;
}

lt_status lt_tensor_new(lt_tensor *result, lt_dtype dtype, const lt_shape *shape) {
  LT_TRY(lt_array_new(&result->array, dtype, shape->ndim, shape->sizes));
  return lt_set_labels(result, shape->labels);
}

lt_status lt_tensor_of_value(lt_tensor *result, lt_scalar value) {
  LT_TRY(lt_array_new(&result->array, value.dtype, 0, NULL));
  result->weak = true;
  return lt_scalar_store(value, value.dtype, result->array.data);
}

static void share_metadata(lt_tensor *result, const lt_tensor *source) {
  result->names = lt_retain(source->names);
  result->sizes = lt_retain(source->sizes);
  result->dynamic = source->dynamic;
}

void lt_tensor_share(lt_tensor *result, const lt_tensor *source) {
  lt_array_share(&result->array, &source->array);
  share_metadata(result, source);
}

lt_status lt_realise_tensor(const lt_tensor *t) { return lt_realise((lt_array *)&t->array); }

void lt_tensor_release(lt_tensor *t) {
  lt_array_release(&t->array);
  if (t->names) lt_release(t->names); // most have none, and are spared the call
  if (t->sizes) lt_release(t->sizes);
  t->names = NULL;
  t->sizes = NULL;
}

lt_status lt_tensor_like(lt_tensor *result, const lt_tensor *source, lt_dtype dtype) {
  LT_TRY(lt_array_new(&result->array, dtype, source->array.ndim, source->array.shape));
  share_metadata(result, source);
  return LT_OK;
}

lt_status lt_clone(lt_tensor *result, const lt_tensor *source, lt_dtype dtype) {
  LT_TRY(lt_tensor_like(result, source, dtype));
  return lt_copy(&result->array, &source->array);
}

lt_status lt_move_to_clone(lt_tensor *t, lt_dtype dtype) {
  LT_SCOPED_ARRAY lt_array clone = {0};
  LT_TRY(lt_array_clone(&clone, &t->array, dtype));
  lt_array_release(&t->array);
  lt_array_share(&t->array, &clone);
  return LT_OK;
}

lt_status lt_clone_checked(lt_tensor *result, const lt_tensor *source, lt_dtype dtype) {
  LT_TRY(lt_tensor_like(result, source, dtype));
  const lt_dtype source_dtype = lt_dtype_of(source);
  const int64_t count = lt_numel(&source->array);
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, &source->array);
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, count - at);
    const void *values = lt_walk_read(&walk, at, n, source_dtype, &block);
    int64_t fitted =
        lt_store_checked(lt_element(&result->array, at), dtype, values, source_dtype, n);
    // A batch is tried again on each example, so that the error says which one failed.
    if (fitted < n) return lt_is_batch(source) ? LT_PER_EXAMPLE : LT_ERROR;
  }
  return LT_OK;
}

lt_status lt_check_vector(const lt_tensor *t, const char *what) {
  if (lt_ndim(t) == 1) return LT_OK;
  return lt_fail("%s must be a vector, not of shape %s", what, lt_describe(t).chars);
}
