// Borrowed views of an array. Nothing here checks its arguments, or touches an element.
#pragma once

#include "array/array.h"

// A view of the first element, with no dims yet. lt_add_dim gives it some.
static inline void lt_start_view(lt_array *view, const lt_array *source) {
  view->storage = source->storage;
  view->data = source->data;
  view->dtype = source->dtype;
  view->ndim = 0;
}

static inline void lt_add_dim(lt_array *view, int64_t size, int64_t stride) {
  view->shape[view->ndim] = size;
  view->strides[view->ndim] = stride;
  view->ndim++;
}

// As *view = *source, but does not copy the room for dims that it lacks.
static inline void lt_borrow(lt_array *view, const lt_array *source) {
  lt_start_view(view, source);
  for (int d = 0; d < source->ndim; d++) lt_add_dim(view, source->shape[d], source->strides[d]);
}

// Adds those dims of `source` that are in `dims`, in order.
void lt_add_dims(lt_array *view, const lt_array *source, lt_dim_set dims);

// Only these dims, at the first position of the others.
lt_array lt_only_dims(const lt_array *array, lt_dim_set dims);

// The other dims, and then these.
lt_array lt_dims_last(const lt_array *array, lt_dim_set dims);

lt_array lt_narrowed(const lt_array *array, int dim, int64_t from, int64_t length);
lt_array lt_selected(const lt_array *array, int dim, int64_t position);
lt_array lt_transposed(const lt_array *array, int a, int b);

// The last two dims become one, along their diagonal.
lt_array lt_diagonal(const lt_array *array);

// Dims pair up from the right; those of size 1, and missing ones, repeat.
lt_array lt_broadcast(const lt_array *array, int ndim, const int64_t *shape);

// One element, seen in the shape of another array.
lt_array lt_repeated(const void *element, lt_dtype dtype, const lt_array *like);

// The same elements in the same order, in as few dims as there can be, and at least one.
void lt_merge_dims(lt_array *merged, const lt_array *array);

// Merges those dims that can be merged in `first` and in all the others, which have its shape.
void lt_merge_dims_together(lt_array *first, lt_array *others, int count);

// The same elements in another shape, if strides can express that.
bool lt_reshaped(lt_array *view, const lt_array *array, int ndim, const int64_t *shape);

// The dims from the largest stride to the smallest, which is the order of memory.
void lt_memory_order(const lt_array *array, int *order);
lt_array lt_permuted(const lt_array *array, const int *order);
