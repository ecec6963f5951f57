// Building and comparing example sizes.
#include "tensor/sizes.h"

#include <string.h>

enum { STARTS_AT_ONCE = 1 << 14 }; // that are worth handing to another thread

static void close_sizes(void *block) {
  const lt_sizes *sizes = block;
  for (int d = 0; d < sizes->ndim; d++) lt_release(sizes->lengths[d]);
  lt_release(sizes->holder_of_starts);
  lt_release(sizes->drafts);
}

static lt_status allocate(lt_sizes **sizes, int64_t count, int ndim) {
  if (ndim > LT_MAX_EXAMPLE_DIMS)
    return lt_fail("an example would have %d dims, and the limit is %d", ndim, LT_MAX_EXAMPLE_DIMS);
  LT_ALLOC(*sizes, 1);
  **sizes = (lt_sizes){.count = count, .ndim = ndim, .runs.count = count};
  lt_on_release(*sizes, close_sizes);
  return LT_OK;
}

lt_status lt_sizes_new(lt_sizes **sizes, int64_t count, int ndim) {
  LT_TRY(allocate(sizes, count, ndim));
  LT_ALLOC((*sizes)->drafts, lt_capped_mul(count, ndim));
  return LT_OK;
}

static void set_dim(lt_sizes *sizes, int dim, lt_lengths *lengths) {
  const bool has_overflowed = lengths->smallest < 0;
  sizes->largest[dim] = has_overflowed ? INT64_MAX : lengths->largest;
  if (lengths->smallest == lengths->largest) return;
  sizes->lengths[dim] = lt_retain(lengths);
  sizes->uneven |= lt_dim_bit(dim);
}

static lt_status measure_dim(lt_sizes *sizes, int dim, lt_length_source source) {
  LT_SCOPED lt_lengths *lengths = NULL;
  LT_TRY(lt_lengths_new(&lengths, sizes->count, source));
  set_dim(sizes, dim, lengths);
  return LT_OK;
}

// No example, and no sum of them, can then overflow.
static lt_status check_total(const lt_sizes *sizes) {
  LT_TRY(lt_check_shape(sizes->ndim, sizes->largest));
  int64_t most = sizes->count;
  for (int d = 0; d < sizes->ndim; d++) most = lt_capped_mul(most, lt_max(sizes->largest[d], 1));
  if (most < INT64_MAX) return LT_OK;
  return lt_fail("%" PRId64 " examples of shape %s have too many elements", sizes->count,
                 lt_sizes_text(sizes->ndim, sizes->largest).chars);
}

typedef struct {
  const lt_sizes *sizes;
  int64_t *out;
  const int64_t *starts; // along the one uneven dim
  int64_t scale;         // elements for each position along it
} placing;

static lt_status scale_starts(const void *argument, int64_t begin, int64_t end) {
  const placing job = *(const placing *)argument;
  for (int64_t i = begin; i < end; i++) job.out[i] = job.starts[i] * job.scale;
  return LT_OK;
}

static lt_status place_along_one_dim(lt_sizes *sizes, int uneven_dim) {
  lt_lengths *lengths = sizes->lengths[uneven_dim];
  placing job = {.starts = lengths->starts, .scale = 1};
  for (int d = 0; d < sizes->ndim; d++)
    if (d != uneven_dim) job.scale *= sizes->largest[d];
  if (job.scale == 1) {
    sizes->holder_of_starts = lt_retain(lengths);
    sizes->runs.starts = lengths->starts;
    return LT_OK;
  }
  LT_ALLOC(job.out, sizes->count + 1);
  lt_parallel_run(sizes->count + 1, STARTS_AT_ONCE, scale_starts, &job);
  sizes->holder_of_starts = job.out;
  sizes->runs.starts = job.out;
  return LT_OK;
}

static lt_status count_elements(const void *argument, int64_t begin, int64_t end) {
  const placing job = *(const placing *)argument;
  for (int64_t i = begin; i < end; i++) job.out[i] = 1;
  for (int d = 0; d < job.sizes->ndim; d++) {
    const lt_each size = lt_dim_sizes(job.sizes, d);
    for (int64_t i = begin; i < end; i++) job.out[i] *= lt_each_at(size, i);
  }
  return LT_OK;
}

static lt_status place_along_several_dims(lt_sizes *sizes) {
  LT_SCOPED int64_t *counts = NULL;
  LT_ALLOC(counts, sizes->count);
  lt_parallel_run(sizes->count, STARTS_AT_ONCE, count_elements, &(placing){sizes, .out = counts});
  lt_lengths *elements;
  LT_TRY(lt_lengths_new(&elements, sizes->count, (lt_length_source){counts, .pitch = 1}));
  sizes->holder_of_starts = elements;
  sizes->runs.starts = elements->starts;
  return LT_OK;
}

// Once the dims are set: works out where the examples lie.
static lt_status place_examples(lt_sizes *sizes) {
  LT_TRY(check_total(sizes));
  const lt_lengths *rows = sizes->lengths[0];
  sizes->rows = rows ? rows->starts[sizes->count] : sizes->count * sizes->largest[0];
  if (!sizes->uneven) {
    sizes->runs.length = lt_product(sizes->ndim, sizes->largest);
    sizes->runs.pitch = sizes->runs.length;
    return LT_OK;
  }
  const int first = __builtin_ctz(sizes->uneven);
  if (sizes->uneven == lt_dim_bit(first)) return place_along_one_dim(sizes, first);
  return place_along_several_dims(sizes);
}

lt_status lt_sizes_finish(lt_sizes *sizes) {
  LT_SCOPED int64_t *drafts = sizes->drafts;
  sizes->drafts = NULL;
  for (int d = 0; d < sizes->ndim && sizes->count > 0; d++)
    LT_TRY(measure_dim(sizes, d, (lt_length_source){drafts + d, .pitch = sizes->ndim}));
  return place_examples(sizes);
}

lt_status lt_sizes_uniform(lt_sizes **sizes, int64_t count, int ndim, const int64_t *shape) {
  LT_TRY(allocate(sizes, count, ndim));
  for (int d = 0; d < ndim; d++) (*sizes)->largest[d] = shape[d];
  return place_examples(*sizes);
}

// `positions` may be NULL.
static lt_status take_dim(lt_sizes *sizes, int dim, lt_each from, const int64_t *positions) {
  if (!from.own || sizes->count == 0) {
    sizes->largest[dim] = from.own ? 0 : from.same;
    return LT_OK;
  }
  if (!from.lengths || from.same != 0 || positions)
    return measure_dim(sizes, dim, (lt_length_source){from.own, 1, positions, from.same});
  set_dim(sizes, dim, from.lengths);
  return LT_OK;
}

lt_status lt_sizes_taken(lt_sizes **sizes, int ndim, const lt_each *dims, lt_dim_set kept,
                         const int64_t *positions, int64_t count) {
  LT_TRY(allocate(sizes, count, ndim));
  for (int d = 0; d < ndim; d++)
    LT_TRY(take_dim(*sizes, d, dims[d], lt_has_dim(kept, d) ? NULL : positions));
  return place_examples(*sizes);
}

lt_status lt_sizes_of_dims(lt_sizes **sizes, int64_t count, int ndim, const lt_each *dims) {
  return lt_sizes_taken(sizes, ndim, dims, 0, NULL, count);
}

bool lt_sizes_equal(const lt_sizes *a, const lt_sizes *b) {
  if (a == b) return true;
  if (a->count != b->count || a->ndim != b->ndim || a->uneven != b->uneven) return false;
  for (int d = 0; d < a->ndim && a->count > 0; d++)
    if (!lt_each_equal(lt_dim_sizes(a, d), lt_dim_sizes(b, d), a->count)) return false;
  return true;
}

bool lt_each_equal(lt_each a, lt_each b, int64_t count) {
  if (a.own == b.own) return a.same == b.same;
  if (a.lengths && b.lengths && a.same == b.same) return lt_lengths_equal(a.lengths, b.lengths);
  if (a.own && b.own && a.same == b.same) return memcmp(a.own, b.own, count * sizeof *a.own) == 0;
  int64_t differences = 0;
  for (int64_t i = 0; i < count; i++) differences |= lt_each_at(a, i) ^ lt_each_at(b, i);
  return differences == 0;
}
