// The shapes of a batch's examples, and where each one starts. Shared, and fixed once finished.
#pragma once

#include "array/array.h"
#include "array/runs.h"

// One dim of every array is kept free for the examples to be stacked along.
enum { LT_MAX_EXAMPLE_DIMS = LT_MAX_DIMS - 1 };

typedef struct {
  int64_t count;                // of examples
  int ndim;                     // of each example
  lt_dim_set uneven;            // the dims whose sizes do differ
  int64_t largest[LT_MAX_DIMS]; // size of each dim; with no examples, the caller sets this
  int64_t rows;                 // the sizes of the first dim, added up
  lt_runs runs;                 // the elements of each example; it has starts if any dim is uneven
  int64_t *shapes;              // `ndim` sizes for each example
  int64_t pitch;                // from one of those to the next; or 0, if one serves them all
  int64_t stored[];             // the shapes, and then the starts
} lt_sizes;

// The caller writes each example's shape, and then finishes the sizes.
lt_status lt_sizes_new(lt_sizes **sizes, int64_t count, int ndim);
lt_status lt_sizes_finish(lt_sizes *sizes);

// Finished sizes, with one shape for all. They take no time or memory for each example.
lt_status lt_sizes_uniform(lt_sizes **sizes, int64_t count, int ndim, const int64_t *shape);

// A whole number for each example, such as the size of a dim.
typedef struct {
  int64_t same;       // for them all
  const int64_t *own; // which is added to that; borrowed, or NULL
  int64_t pitch;      // from one of those to the next
} lt_each;

static inline lt_each lt_same_for_each(int64_t number) { return (lt_each){.same = number}; }
static inline lt_each lt_own_for_each(const int64_t *own) { return (lt_each){0, own, 1}; }

static inline int64_t lt_each_at(lt_each each, int64_t example) {
  return each.own ? each.same + each.own[example * each.pitch] : each.same;
}

// Finished sizes, from those of each dim. A negative one is taken to have overflowed.
lt_status lt_sizes_of_dims(lt_sizes **sizes, int64_t count, int ndim, const lt_each *dims);

// Finished sizes: those at some positions, from 0, among others. There is at least one.
lt_status lt_sizes_taken(lt_sizes **sizes, const lt_sizes *others, const int64_t *positions,
                         int64_t count);

static inline int64_t *lt_example_shape(const lt_sizes *sizes, int64_t example) {
  return sizes->shapes + example * sizes->pitch;
}

static inline void lt_set_example_shape(lt_sizes *sizes, int64_t example, const int64_t *shape) {
  int64_t *own = lt_example_shape(sizes, example);
  for (int d = 0; d < sizes->ndim; d++) own[d] = shape[d];
}

static inline lt_each lt_dim_sizes(const lt_sizes *sizes, int dim) {
  if (!lt_has_dim(sizes->uneven, dim)) return lt_same_for_each(sizes->largest[dim]);
  return (lt_each){.own = sizes->shapes + dim, .pitch = sizes->pitch};
}

// The size of an example's first dim.
static inline int64_t lt_example_rows(const lt_sizes *sizes, int64_t example) {
  return lt_example_shape(sizes, example)[0];
}

// In elements. The example may be one past the last.
static inline int64_t lt_example_start(const lt_sizes *sizes, int64_t example) {
  return lt_run_start(&sizes->runs, example);
}

// The elements of all the examples together.
static inline int64_t lt_total_elements(const lt_sizes *sizes) {
  return lt_example_start(sizes, sizes->count);
}

bool lt_sizes_equal(const lt_sizes *a, const lt_sizes *b);
bool lt_each_equal(lt_each a, lt_each b, int64_t count);
