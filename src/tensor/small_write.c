// These go straight to a loop that moves elements.
#include "tensor/small_write.h"

#include <string.h>

#include "array/overlap.h"
#include "compute/map.h"

// A strided vector counts as a matrix of one row.
static bool try_strided_fill(const lt_array *target, lt_cell element) {
  if (target->ndim > 2 || lt_check_writable(target) != LT_OK) return false;
  const int last = target->ndim - 1;
  const int64_t rows = target->ndim == 2 ? target->shape[0] : 1;
  const lt_grid to = {target->data, .pitch = target->strides[0], .step = target->strides[last]};
  lt_kernels.move[target->dtype](to, (lt_grid){.data = &element}, rows, target->shape[last]);
  return true;
}

bool lt_try_small_fill(const lt_array *target, lt_scalar value) {
  const int64_t count = lt_numel(target);
  lt_cell element = {.u = 0};
  if (count >= LT_SMALL_BELOW) return false;
  if (lt_scalar_store(value, target->dtype, &element) != LT_OK) return false;
  if (!lt_is_contiguous(target)) return try_strided_fill(target, element);
  lt_fill_run(target->data, target->dtype, element, count);
  return true;
}

static bool try_copy(const lt_array *target, const lt_array *source) {
  const int64_t count = lt_numel(target);
  if (count >= LT_SMALL_BELOW || source->dtype != target->dtype) return false;
  if (!lt_has_shape(source, target->ndim, target->shape)) return false;
  if (!lt_is_contiguous(target) || !lt_is_contiguous(source)) return false;
  memmove(target->data, source->data, count * lt_dtype_size(target->dtype));
  return true;
}

bool lt_try_small_assign(const lt_tensor *target, const lt_tensor *source) {
  if (lt_is_batch(target) || lt_is_batch(source) || lt_is_deferred(source)) return false;
  if (source->weak) return lt_try_small_fill(&target->array, lt_value_at(&source->array, 0));
  return !source->names && try_copy(&target->array, &source->array);
}
