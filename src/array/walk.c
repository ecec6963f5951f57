// Moves runs of elements between a strided array and contiguous memory.
#include "array/walk.h"

#include "array/view.h"
#include "kernel/kernel.h"
#include "kernel/shuffles.h"

typedef enum { GET, PUT } direction;

void lt_walk_init(lt_walk *walk, const lt_array *array) {
  lt_walk_init_indirect(walk, array, NULL);
}

void lt_walk_init_indirect(lt_walk *walk, const lt_array *array, const lt_indirect *rows) {
  lt_merge_dims(&walk->merged, array);
  walk->indirect = rows;
}

void *lt_walk_span(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype) {
  const lt_array *array = &walk->merged;
  int last = array->ndim - 1;
  if (walk->indirect) return NULL;
  if (dtype != array->dtype || (array->strides[last] != 1 && n > 1)) return NULL;
  if (last == 0) return lt_element(array, start * array->strides[0]);
  if (n > 0 && start % array->shape[last] + n > array->shape[last]) return NULL;
  return lt_element(array, lt_offset_of(array, start));
}

// Some consecutive positions of one dim, with all of every later dim.
typedef struct {
  const lt_array *array;
  int dim;
  int64_t count; // of those positions
  int64_t inner; // elements in each
  char *strided; // the box's first element in the array
  char *packed;  // and in the contiguous memory
} box;

// Moves rows of the last dim, which lie `pitch` apart in the array and `packed_pitch` in memory.
static void move_rows(const box *b, int64_t rows, int64_t width, int64_t pitch,
                      int64_t packed_pitch, direction way) {
  const lt_array *array = b->array;
  const lt_grid strided = {b->strided, .pitch = pitch, .step = array->strides[array->ndim - 1]};
  const lt_grid packed = {b->packed, .pitch = packed_pitch, .step = 1};
  if (way == PUT)
    lt_kernels.move[array->dtype](strided, packed, rows, width);
  else
    lt_kernels.move[array->dtype](packed, strided, rows, width);
}

// For many small matrices: one call moves the same row of them all.
static void move_across_matrices(box b, direction way) {
  const lt_array *array = b.array;
  const int64_t size = lt_dtype_size(array->dtype);
  const int64_t width = array->shape[b.dim + 2];
  for (int64_t row = 0; row < array->shape[b.dim + 1]; row++) {
    move_rows(&b, b.count, width, array->strides[b.dim], b.inner, way);
    b.strided += array->strides[b.dim + 1] * size;
    b.packed += width * size;
  }
}

static void move_box(const box *b, direction way) {
  enum { SMALL_MATRIX = 64 };
  const lt_array *array = b->array;
  const int later_dims = array->ndim - 1 - b->dim;
  if (later_dims == 0) {
    move_rows(b, 1, b->count, 0, 0, way);
  } else if (later_dims == 1) {
    move_rows(b, b->count, b->inner, array->strides[b->dim], b->inner, way);
  } else if (later_dims == 2 && b->inner < SMALL_MATRIX && b->count > array->shape[b->dim + 1]) {
    move_across_matrices(*b, way);
  } else {
    const int64_t size = lt_dtype_size(array->dtype);
    box part = *b;
    part.dim++;
    part.count = array->shape[part.dim];
    part.inner /= part.count;
    for (int64_t k = 0; k < b->count; k++) {
      move_box(&part, way);
      part.strided += array->strides[b->dim] * size;
      part.packed += b->inner * size;
    }
  }
}

// The largest box that starts at `index`, and has at most `n` elements.
static box box_at(const lt_array *array, int64_t index, int64_t n, char *values) {
  box b = {.array = array, .dim = array->ndim - 1, .inner = 1, .packed = values};
  b.strided = lt_element(array, lt_offset_of(array, index));
  while (b.dim > 0 && index % array->shape[b.dim] == 0 && n >= array->shape[b.dim]) {
    index /= array->shape[b.dim];
    n /= array->shape[b.dim];
    b.inner *= array->shape[b.dim];
    b.dim--;
  }
  const int64_t position = b.dim > 0 ? index % array->shape[b.dim] : index;
  b.count = lt_min(n, array->shape[b.dim] - position);
  return b;
}

// Whether it has many positions, each with a few elements that no plain copy or fill would move.
static bool has_small_items(const box *b) {
  enum { WORTH_PLANNING = 256 }; // elements
  if (b->inner > LT_MOST_IN_ITEM || b->count * b->inner < WORTH_PLANNING) return false;
  return b->inner > 1 || lt_abs(b->array->strides[b->dim]) > 1;
}

// Gets the first positions of such a box, and gives how many.
static int64_t pack_small_items(const box *b) {
  const lt_array *array = b->array;
  lt_small_items items;
  items.first = b->strided;
  items.count = b->count;
  items.pitch = array->strides[b->dim];
  items.size = lt_dtype_size(array->dtype);
  items.width = 1;
  items.offsets[0] = 0;
  for (int d = array->ndim - 1; d > b->dim; d--) {
    const int later = items.width; // elements in the dims after this one
    items.width *= (int)array->shape[d];
    for (int k = later; k < items.width; k++)
      items.offsets[k] = items.offsets[k - later] + array->strides[d];
  }
  return lt_shuffles.pack_items(b->packed, &items);
}

static void transfer(const lt_array *array, int64_t start, int64_t n, char *values, direction way) {
  int64_t done = 0;
  while (done < n) {
    const box b =
        box_at(array, start + done, n - done, values + done * lt_dtype_size(array->dtype));
    const bool may_pack = way == GET && lt_shuffles.pack_items && has_small_items(&b);
    const int64_t packed = may_pack ? pack_small_items(&b) : 0;
    if (packed == 0) move_box(&b, way);
    done += (packed > 0 ? packed : b.count) * b.inner;
  }
}

void lt_walk_get(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype, void *values) {
  lt_dtype own = walk->merged.dtype;
  if (dtype == own && walk->indirect) {
    const int64_t first = (walk->merged.data - walk->indirect->origin) / lt_dtype_size(own);
    lt_read_indirect(walk->indirect, first + start, n, values);
    return;
  }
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
