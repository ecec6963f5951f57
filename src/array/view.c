// Stride arithmetic.
#include "array/view.h"

void lt_add_dims(lt_array *view, const lt_array *source, lt_dim_set dims) {
  for (int d = 0; d < source->ndim; d++)
    if (lt_has_dim(dims, d)) lt_add_dim(view, source->shape[d], source->strides[d]);
}

lt_array lt_only_dims(const lt_array *array, lt_dim_set dims) {
  lt_array view;
  lt_start_view(&view, array);
  lt_add_dims(&view, array, dims);
  return view;
}

lt_array lt_dims_last(const lt_array *array, lt_dim_set dims) {
  lt_array view = lt_only_dims(array, ~dims);
  lt_add_dims(&view, array, dims);
  return view;
}

lt_array lt_narrowed(const lt_array *array, int dim, int64_t from, int64_t length) {
  lt_array view = *array;
  view.data = lt_element(array, from * array->strides[dim]);
  view.shape[dim] = length;
  return view;
}

lt_array lt_selected(const lt_array *array, int dim, int64_t position) {
  lt_array view = lt_only_dims(array, ~lt_dim_bit(dim));
  view.data = lt_element(array, position * array->strides[dim]);
  return view;
}

lt_array lt_transposed(const lt_array *array, int a, int b) {
  lt_array view = *array;
  view.shape[a] = array->shape[b];
  view.shape[b] = array->shape[a];
  view.strides[a] = array->strides[b];
  view.strides[b] = array->strides[a];
  return view;
}

lt_array lt_diagonal(const lt_array *array) {
  const int rows = array->ndim - 2;
  const int columns = array->ndim - 1;
  lt_array view = lt_only_dims(array, lt_all_dims(rows));
  lt_add_dim(&view, lt_min(array->shape[rows], array->shape[columns]),
             array->strides[rows] + array->strides[columns]);
  return view;
}

lt_array lt_broadcast(const lt_array *array, int ndim, const int64_t *shape) {
  lt_array view;
  lt_start_view(&view, array);
  const int missing = ndim - array->ndim;
  for (int d = 0; d < ndim; d++) {
    const int own = d - missing;
    const bool repeats = own < 0 || array->shape[own] == 1;
    lt_add_dim(&view, shape[d], repeats ? 0 : array->strides[own]);
  }
  return view;
}

lt_array lt_repeated(const void *element, lt_dtype dtype, const lt_array *like) {
  lt_array one = lt_array_over(element, dtype, 0, NULL);
  return lt_broadcast(&one, like->ndim, like->shape);
}

void lt_merge_dims(lt_array *merged, const lt_array *array) {
  lt_start_view(merged, array);
  for (int d = 0; d < array->ndim; d++) {
    const int64_t size = array->shape[d];
    const int64_t stride = array->strides[d];
    if (size == 1) continue;
    const int last = merged->ndim - 1;
    if (last >= 0 && merged->strides[last] == size * stride) {
      merged->shape[last] *= size;
      merged->strides[last] = stride;
    } else {
      lt_add_dim(merged, size, stride);
    }
  }
  if (merged->ndim == 0) lt_add_dim(merged, 1, 1);
}

// Whether `dim` steps through memory as if the next dim went on.
static bool continues_next(const lt_array *array, int dim) {
  return array->strides[dim] == array->shape[dim + 1] * array->strides[dim + 1];
}

// Leaves `dim` with size 1.
static void merge_into_next(lt_array *array, int dim) {
  array->shape[dim + 1] *= array->shape[dim];
  array->shape[dim] = 1;
}

static void drop_single_dims(lt_array *array) {
  lt_dim_set kept = 0;
  for (int d = 0; d < array->ndim; d++)
    if (array->shape[d] != 1) kept |= lt_dim_bit(d);
  *array = lt_only_dims(array, kept);
}

void lt_merge_dims_together(lt_array *first, lt_array *others, int count) {
  drop_single_dims(first);
  for (int k = 0; k < count; k++) drop_single_dims(&others[k]);
  for (int d = 0; d + 1 < first->ndim; d++) {
    bool can_merge = continues_next(first, d);
    for (int k = 0; k < count; k++) can_merge &= continues_next(&others[k], d);
    if (!can_merge) continue;
    merge_into_next(first, d);
    for (int k = 0; k < count; k++) merge_into_next(&others[k], d);
  }
  drop_single_dims(first);
  for (int k = 0; k < count; k++) drop_single_dims(&others[k]);
}

// Each new dim must divide one merged dim: it cannot span the gap between two.
bool lt_reshaped(lt_array *view, const lt_array *array, int ndim, const int64_t *shape) {
  *view = lt_array_over(array->data, array->dtype, ndim, shape);
  view->storage = array->storage;
  if (lt_is_contiguous(array)) return true;
  lt_array merged;
  lt_merge_dims(&merged, array);
  int run = merged.ndim - 1; // the merged dim that is being divided
  int64_t used = 1;          // the product of the sizes of the new dims taken from it so far
  for (int d = ndim - 1; d >= 0; d--) {
    if (used == merged.shape[run] && run > 0) {
      run--;
      used = 1;
    }
    view->strides[d] = merged.strides[run] * used;
    used *= shape[d];
    if (merged.shape[run] % used != 0) return false;
  }
  return true;
}

// An insertion sort, so dims with equal strides keep their order.
void lt_memory_order(const lt_array *array, int *order) {
  for (int d = 0; d < array->ndim; d++) {
    const int64_t stride = lt_abs(array->strides[d]);
    int at = d;
    while (at > 0 && lt_abs(array->strides[order[at - 1]]) < stride) {
      order[at] = order[at - 1];
      at--;
    }
    order[at] = d;
  }
}

lt_array lt_permuted(const lt_array *array, const int *order) {
  lt_array view;
  lt_start_view(&view, array);
  for (int d = 0; d < array->ndim; d++)
    lt_add_dim(&view, array->shape[order[d]], array->strides[order[d]]);
  return view;
}
