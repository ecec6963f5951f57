// The shapes of a batch's examples, and where each one starts. Shared, and fixed once finished.
#pragma once

#include "array/array.h"
#include "array/runs.h"
#include "tensor/lengths.h"

// One dim of every array is kept free for the examples to be stacked along.
enum { LT_MAX_EXAMPLE_DIMS = LT_MAX_DIMS - 1 };

// A counted block, which holds references to the blocks that it points to.
typedef struct {
  int64_t count;                    // of examples
  int ndim;                         // of each example
  lt_dim_set uneven;                // the dims whose sizes do differ
  int64_t rows;                     // the sizes of the first dim, added up
  lt_runs runs;                     // each example's elements; it has starts if any dim is uneven
  void *holder_of_starts;           // the block in which those lie
  int64_t *drafts;                  // until the sizes are finished: the shape of each example
  int64_t largest[LT_MAX_DIMS];     // size of each dim; with no examples, the caller sets this
  lt_lengths *lengths[LT_MAX_DIMS]; // of each uneven dim; and NULL for the others
} lt_sizes;

// The caller drafts each example's shape, and then finishes the sizes.
lt_status lt_sizes_new(lt_sizes **sizes, int64_t count, int ndim);
lt_status lt_sizes_finish(lt_sizes *sizes);

static inline int64_t *lt_draft_of(const lt_sizes *sizes, int64_t example) {
  return sizes->drafts + example * sizes->ndim;
}

static inline void lt_draft_shape(lt_sizes *sizes, int64_t example, const int64_t *shape) {
  int64_t *draft = lt_draft_of(sizes, example);
  for (int d = 0; d < sizes->ndim; d++) draft[d] = shape[d];
}

// Finished sizes, with one shape for all. They take no time or memory for each example.
lt_status lt_sizes_uniform(lt_sizes **sizes, int64_t count, int ndim, const int64_t *shape);

// A whole number for each example, such as the size of a dim.
typedef struct {
  int64_t same;        // for them all
  const int64_t *own;  // which is added to that; borrowed, or NULL
  lt_lengths *lengths; // whose sizes `own` is; borrowed, or NULL
} lt_each;

static inline lt_each lt_same_for_each(int64_t number) { return (lt_each){.same = number}; }
static inline lt_each lt_own_for_each(const int64_t *own) { return (lt_each){.own = own}; }

static inline int64_t lt_each_at(lt_each each, int64_t example) {
  return each.own ? each.same + each.own[example] : each.same;
}

// Finished sizes, from those of each dim. A negative one is taken to have overflowed.
lt_status lt_sizes_of_dims(lt_sizes **sizes, int64_t count, int ndim, const lt_each *dims);

// Finished sizes: those at some positions, from 0, in each dim. There is at least one position.
// A dim in `kept` has the sizes of the result itself.
lt_status lt_sizes_taken(lt_sizes **sizes, int ndim, const lt_each *dims, lt_dim_set kept,
                         const int64_t *positions, int64_t count);

static inline lt_each lt_dim_sizes(const lt_sizes *sizes, int dim) {
  lt_lengths *lengths = sizes->lengths[dim];
  if (!lengths) return lt_same_for_each(sizes->largest[dim]);
  return (lt_each){.own = lengths->sizes, .lengths = lengths};
}

// Writes those of the dims from `first` on.
static inline void lt_get_dim_sizes(lt_each *dims, const lt_sizes *sizes, int first) {
  for (int d = first; d < sizes->ndim; d++) dims[d - first] = lt_dim_sizes(sizes, d);
}

static inline int64_t lt_example_size(const lt_sizes *sizes, int64_t example, int dim) {
  const lt_lengths *lengths = sizes->lengths[dim];
  return lengths ? lengths->sizes[example] : sizes->largest[dim];
}

static inline void lt_get_example_shape(int64_t *shape, const lt_sizes *sizes, int64_t example) {
  for (int d = 0; d < sizes->ndim; d++) shape[d] = lt_example_size(sizes, example, d);
}

// The size of an example's first dim.
static inline int64_t lt_example_rows(const lt_sizes *sizes, int64_t example) {
  return lt_example_size(sizes, example, 0);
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
