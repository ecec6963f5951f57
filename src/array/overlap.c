// Overlap between arrays, and within one.
#include "array/overlap.h"

#include <string.h>

#include "array/view.h"

// The lowest and highest offsets of an array's elements.
typedef struct {
  int64_t first, last;
} offset_range;

static offset_range offsets_of(const lt_array *array) {
  offset_range range = {0, 0};
  for (int d = 0; d < array->ndim; d++) {
    int64_t reach = (array->shape[d] - 1) * array->strides[d];
    range.first += lt_min(reach, 0);
    range.last += lt_max(reach, 0);
  }
  return range;
}

lt_byte_span lt_span_of(const lt_array *array) {
  if (lt_numel(array) == 0) return (lt_byte_span){NULL, NULL};
  const offset_range range = offsets_of(array);
  return (lt_byte_span){lt_element(array, range.first), lt_element(array, range.last + 1)};
}

bool lt_may_overlap(const lt_array *a, const lt_array *b) {
  const lt_byte_span in_a = lt_span_of(a);
  const lt_byte_span in_b = lt_span_of(b);
  return (uintptr_t)in_a.start < (uintptr_t)in_b.end && (uintptr_t)in_b.start < (uintptr_t)in_a.end;
}

bool lt_same_elements(const lt_array *a, const lt_array *b) {
  if (a->data != b->data || a->dtype != b->dtype) return false;
  for (int d = 0; d < a->ndim; d++)
    if (a->shape[d] > 1 && a->strides[d] != b->strides[d]) return false;
  return true;
}

// Whether each dim's stride is longer than all that the smaller strides reach together. Then no two
// elements can share memory. This is true of nearly every view.
static bool dims_nest(const lt_array *array) {
  int order[LT_MAX_DIMS];
  lt_memory_order(array, order);
  int64_t reach = 0;
  for (int k = array->ndim - 1; k >= 0; k--) {
    int64_t size = array->shape[order[k]];
    int64_t stride = lt_abs(array->strides[order[k]]);
    if (size > 1 && stride <= reach) return false;
    reach += (size - 1) * stride;
  }
  return true;
}

lt_status lt_check_writable(const lt_array *array) {
  int64_t count = lt_numel(array);
  if (count == 0 || dims_nest(array)) return LT_OK;
  // Stepped windows can interleave without touching, which only a visit to each element shows.
  offset_range range = offsets_of(array);
  LT_SCOPED bool *seen = NULL;
  LT_ALLOC(seen, range.last - range.first + 1);
  memset(seen, 0, range.last - range.first + 1);
  for (int64_t i = 0; i < count; i++) {
    bool *here = &seen[lt_offset_of(array, i) - range.first];
    if (*here)
      return lt_fail("cannot write to a view whose elements share memory, as after expand or "
                     "unfold; clone it first");
    *here = true;
  }
  return LT_OK;
}
