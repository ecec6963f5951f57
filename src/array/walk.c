// Moves runs of elements between a strided array and contiguous memory.
#include "array/walk.h"

#include "array/view.h"
#include "kernel/kernel.h"

void lt_walk_init(lt_walk *walk, const lt_array *array) { lt_merge_dims(&walk->merged, array); }

void *lt_walk_span(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype) {
  const lt_array *array = &walk->merged;
  int last = array->ndim - 1;
  if (dtype != array->dtype || (array->strides[last] != 1 && n > 1)) return NULL;
  if (last == 0) return lt_element(array, start * array->strides[0]);
  if (n > 0 && start % array->shape[last] + n > array->shape[last]) return NULL;
  return lt_element(array, lt_offset_of(array, start));
}

// Goes by as many whole rows as it can, so that short rows cost no call each.
typedef enum { GET, PUT } direction;

// Moves as many whole rows at a time as it can, so that short rows do not cost a call each.
static void transfer(const lt_array *array, int64_t start, int64_t n, char *values, direction way) {
  const int last = array->ndim - 1;
  const int64_t row_length = array->shape[last];
  const int64_t height = last > 0 ? array->shape[last - 1] : 1;
  const int64_t pitch = last > 0 ? array->strides[last - 1] : 0;
  const lt_move_loop move = lt_kernels.move[array->dtype];
  int64_t done = 0;
  while (done < n) {
    const int64_t index = start + done;
    const int64_t width = lt_min(row_length - index % row_length, n - done);
    int64_t rows = 1;
    if (width == row_length) {
      const int64_t rows_left_in_matrix = height - index / row_length % height;
      rows = lt_min((n - done) / row_length, rows_left_in_matrix);
    }
    const lt_grid strided = {.data = lt_element(array, lt_offset_of(array, index)),
                             .pitch = pitch,
                             .step = array->strides[last]};
    const lt_grid packed = {
        .data = values + done * lt_dtype_size(array->dtype), .pitch = width, .step = 1};
    if (way == PUT)
      move(strided, packed, rows, width);
    else
      move(packed, strided, rows, width);
    done += rows * width;
  }
}

void lt_walk_get(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype, void *values) {
  lt_dtype own = walk->merged.dtype;
  if (dtype == own) {
    transfer(&walk->merged, start, n, values, GET);
    return;
  }
  lt_block block;
  for (int64_t done = 0; done < n; done += LT_BLOCK) {
    int64_t count = lt_min(LT_BLOCK, n - done);
    const void *raw = lt_walk_read(walk, start + done, count, own, &block);
    lt_kernels.cast[own][dtype]((char *)values + done * lt_dtype_size(dtype), raw, count);
  }
}

void lt_walk_put(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype,
                 const void *values) {
  lt_dtype own = walk->merged.dtype;
  if (dtype == own) {
    transfer(&walk->merged, start, n, (char *)values, PUT);
    return;
  }
  lt_block block;
  for (int64_t done = 0; done < n; done += LT_BLOCK) {
    int64_t count = lt_min(LT_BLOCK, n - done);
    void *span = lt_walk_span(walk, start + done, count, own);
    const char *from = (const char *)values + done * lt_dtype_size(dtype);
    lt_kernels.cast[dtype][own](span ? span : &block, from, count);
    if (!span) transfer(&walk->merged, start + done, count, (char *)&block, PUT);
  }
}

const void *lt_walk_read(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype,
                         void *buffer) {
  const void *span = lt_walk_span(walk, start, n, dtype);
  if (span) return span;
  lt_walk_get(walk, start, n, dtype, buffer);
  return buffer;
}

int64_t lt_walk_period(const lt_walk *walk) {
  const lt_array *array = &walk->merged;
  return array->strides[0] == 0 ? lt_product(array->ndim - 1, array->shape + 1) : 0;
}
