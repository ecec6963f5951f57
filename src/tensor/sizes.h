// The shapes of a batch's examples, and where each one starts. Shared, and fixed once finished.
#pragma once

#include <string.h>

#include "array/array.h"

// One dim of every array is kept free for the examples to be stacked along.
enum { LT_MAX_EXAMPLE_DIMS = LT_MAX_DIMS - 1 };

typedef struct {
  int64_t count;                // of examples
  int ndim;                     // of each example
  lt_dim_set uneven;            // the dims whose sizes do differ
  int64_t largest[LT_MAX_DIMS]; // size of each dim; with no examples, the caller sets this
  int64_t *starts;              // in elements; one more than there are examples
  int64_t shapes[];             // `ndim` sizes for each example; `starts` is stored after them
} lt_sizes;

// The caller writes each example's shape, and then finishes the sizes.
lt_status lt_sizes_new(lt_sizes **sizes, int64_t count, int ndim);
lt_status lt_sizes_finish(lt_sizes *sizes);

// Finished sizes, with one shape for all.
lt_status lt_sizes_uniform(lt_sizes **sizes, int64_t count, int ndim, const int64_t *shape);

static inline int64_t *lt_example_shape(const lt_sizes *sizes, int64_t example) {
  return (int64_t *)sizes->shapes + example * sizes->ndim;
}

static inline void lt_set_example_shape(lt_sizes *sizes, int64_t example, const int64_t *shape) {
  memcpy(lt_example_shape(sizes, example), shape, sizes->ndim * sizeof *shape);
}

// The size of an example's first dim.
static inline int64_t lt_example_rows(const lt_sizes *sizes, int64_t example) {
  return lt_example_shape(sizes, example)[0];
}

// The elements of all the examples together.
static inline int64_t lt_total_elements(const lt_sizes *sizes) {
  return sizes->starts[sizes->count];
}

bool lt_sizes_equal(const lt_sizes *a, const lt_sizes *b);

// The grain for a task that does `cost` simple operations on each element of each example.
int64_t lt_example_grain(const lt_sizes *sizes, int64_t cost);
