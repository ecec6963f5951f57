// The iterator: any run of an array's elements, in row-major order, as a plain C array of any
// dtype. This is the only N-d walk, so kernels need to know nothing of strides or casts.
#pragma once

#include "array/indirect.h"

// Elements that are handled at a time. A few blocks fit in the first-level cache together.
enum { LT_BLOCK = 1024 };

typedef struct {
  _Alignas(64) lt_cell cells[LT_BLOCK];
} lt_block;

typedef struct {
  lt_array merged;             // the array, in as few dims as there can be
  const lt_indirect *indirect; // where its elements really are; or NULL
} lt_walk;

void lt_walk_init(lt_walk *walk, const lt_array *array);

// For reading only. The array is a contiguous part of the rows, unless those are NULL.
void lt_walk_init_indirect(lt_walk *walk, const lt_array *array, const lt_indirect *rows);

// The elements themselves, if `n` of them from `start` are contiguous and of this dtype; or NULL.
void *lt_walk_span(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype);

// Copies `n` elements, however many, out of the array or into it.
void lt_walk_get(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype, void *values);
void lt_walk_put(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype, const void *values);

// The span if there is one, and otherwise a copy in `buffer`.
const void *lt_walk_read(const lt_walk *walk, int64_t start, int64_t n, lt_dtype dtype,
                         void *buffer);

// After how many elements a broadcast array repeats itself, or 0 if it does not.
int64_t lt_walk_period(const lt_walk *walk);
