// Building and comparing example sizes.
#include "tensor/sizes.h"

#include <string.h>

static lt_status allocate(lt_sizes **sizes, int64_t count, int ndim, int64_t stored_words) {
  if (ndim > LT_MAX_EXAMPLE_DIMS)
    return lt_fail("an example would have %d dims, and the limit is %d", ndim, LT_MAX_EXAMPLE_DIMS);
  const int64_t struct_words = sizeof(lt_sizes) / sizeof(int64_t);
  *sizes = lt_alloc(lt_capped_add(stored_words, struct_words), sizeof(int64_t));
  if (!*sizes) return LT_ERROR;
  **sizes = (lt_sizes){.count = count, .ndim = ndim, .runs.count = count};
  return LT_OK;
}

lt_status lt_sizes_new(lt_sizes **sizes, int64_t count, int ndim) {
  const int64_t example_words = lt_capped_mul(count, ndim + 1);
  LT_TRY(allocate(sizes, count, ndim, lt_capped_add(example_words, 1)));
  (*sizes)->shapes = (*sizes)->stored;
  (*sizes)->pitch = ndim;
  return LT_OK;
}

// Some consecutive examples, which one thread measures.
typedef struct {
  int64_t largest[LT_MAX_DIMS];
  lt_dim_set uneven; // the dims in which some size differs from that of the first example of all
  bool overflowed;
  int64_t rows, elements;
} stretch;

enum { STRETCH = 1 << 13 }; // examples

// Where the shapes come from, unless they have been written already.
typedef struct {
  const lt_each *dims;      // the sizes of each dim; or NULL
  const int64_t *positions; // among those, of each example; or NULL, for the same position
} shape_source;

typedef struct {
  lt_sizes *sizes;
  shape_source source;
  int64_t first_shape[LT_MAX_DIMS];
  stretch *stretches;
} measuring;

static int64_t size_from(shape_source source, lt_each dim, int64_t example) {
  return lt_each_at(dim, source.positions ? source.positions[example] : example);
}

static lt_each source_of_dim(const measuring *job, int dim) {
  if (job->source.dims) return job->source.dims[dim];
  return (lt_each){.own = job->sizes->shapes + dim, .pitch = job->sizes->pitch};
}

// Gives the sum of the sizes.
static int64_t write_dim(const measuring *job, stretch *s, int dim, int64_t begin, int64_t end) {
  const shape_source source = job->source;
  const lt_each from = source_of_dim(job, dim);
  const int64_t pitch = job->sizes->pitch;
  const int64_t first = job->first_shape[dim];
  int64_t *column = job->sizes->shapes + dim;
  int64_t largest = 0, sum = 0;
  int64_t differences = 0; // a bit is set wherever some size differs from the first
  for (int64_t i = begin; i < end; i++) {
    const int64_t size = size_from(source, from, i);
    column[i * pitch] = size;
    largest = lt_max(largest, size);
    differences |= size ^ first;
    sum += size;
  }
  s->largest[dim] = largest;
  if (differences) s->uneven |= lt_dim_bit(dim);
  if ((differences | first) < 0) s->overflowed = true;
  return sum;
}

static lt_status measure_stretch(const void *argument, int64_t begin, int64_t end) {
  const measuring *job = argument;
  const int ndim = job->sizes->ndim;
  stretch *s = &job->stretches[begin / STRETCH];
  *s = (stretch){0};
  s->rows = write_dim(job, s, 0, begin, end);
  for (int d = 1; d < ndim; d++) write_dim(job, s, d, begin, end);
  if (s->uneven >> 1 == 0) {
    s->elements = s->rows * lt_product(ndim - 1, s->largest + 1);
    return LT_OK;
  }
  for (int64_t i = begin; i < end; i++)
    s->elements += lt_product(ndim, lt_example_shape(job->sizes, i));
  return LT_OK;
}

// By now, each stretch's `elements` are those that come before it.
static lt_status place_stretch(const void *argument, int64_t begin, int64_t end) {
  const measuring *job = argument;
  const lt_sizes *sizes = job->sizes;
  const int ndim = sizes->ndim;
  const bool has_even_rows = sizes->uneven >> 1 == 0;
  const int64_t width = lt_product(ndim - 1, sizes->largest + 1);
  const int64_t *shape = lt_example_shape(sizes, begin);
  int64_t *starts = (int64_t *)sizes->runs.starts;
  int64_t total = job->stretches[begin / STRETCH].elements;
  for (int64_t i = begin; i < end; i++, shape += ndim) {
    starts[i] = total;
    total += has_even_rows ? shape[0] * width : lt_product(ndim, shape);
  }
  if (end == sizes->count) starts[end] = total;
  return LT_OK;
}

static void add_up_stretches(lt_sizes *sizes, stretch *stretches, int64_t count) {
  int64_t elements = 0;
  for (int d = 0; d < sizes->ndim; d++) sizes->largest[d] = 0;
  for (stretch *s = stretches; s < stretches + count; s++) {
    for (int d = 0; d < sizes->ndim; d++)
      sizes->largest[d] = s->overflowed ? INT64_MAX : lt_max(sizes->largest[d], s->largest[d]);
    sizes->uneven |= s->uneven;
    sizes->rows += s->rows;
    const int64_t own = s->elements;
    s->elements = elements;
    elements += own;
  }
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

static lt_status finish_even(lt_sizes *sizes) {
  LT_TRY(check_total(sizes));
  sizes->runs.length = lt_product(sizes->ndim, sizes->largest);
  sizes->runs.pitch = sizes->runs.length;
  sizes->rows = sizes->ndim > 0 ? sizes->count * sizes->largest[0] : 0;
  return LT_OK;
}

static lt_status finish_from(lt_sizes *sizes, shape_source source) {
  if (sizes->count == 0 || sizes->ndim == 0) return finish_even(sizes);
  const int64_t stretch_count = lt_ceil_div(sizes->count, STRETCH);
  stretch only;
  LT_SCOPED stretch *several = NULL;
  if (stretch_count > 1) LT_ALLOC(several, stretch_count);
  measuring job = {.sizes = sizes, .source = source, .stretches = several ? several : &only};
  for (int d = 0; d < sizes->ndim; d++)
    job.first_shape[d] = size_from(source, source_of_dim(&job, d), 0);
  lt_parallel_run(sizes->count, STRETCH, measure_stretch, &job);
  add_up_stretches(sizes, job.stretches, stretch_count);
  if (!sizes->uneven) return finish_even(sizes);
  LT_TRY(check_total(sizes));
  sizes->runs.starts = sizes->stored + sizes->count * sizes->ndim;
  lt_parallel_run(sizes->count, STRETCH, place_stretch, &job);
  return LT_OK;
}

lt_status lt_sizes_finish(lt_sizes *sizes) { return finish_from(sizes, (shape_source){0}); }

lt_status lt_sizes_uniform(lt_sizes **sizes, int64_t count, int ndim, const int64_t *shape) {
  LT_TRY(allocate(sizes, count, ndim, 0));
  for (int d = 0; d < ndim; d++) (*sizes)->largest[d] = shape[d];
  (*sizes)->shapes = (*sizes)->largest;
  return finish_even(*sizes);
}

lt_status lt_sizes_of_dims(lt_sizes **sizes, int64_t count, int ndim, const lt_each *dims) {
  int64_t shape[LT_MAX_DIMS];
  bool is_uniform = true;
  for (int d = 0; d < ndim; d++) {
    shape[d] = dims[d].same;
    if (dims[d].own) is_uniform = false;
  }
  if (is_uniform) return lt_sizes_uniform(sizes, count, ndim, shape);
  LT_TRY(lt_sizes_new(sizes, count, ndim));
  return finish_from(*sizes, (shape_source){.dims = dims});
}

lt_status lt_sizes_taken(lt_sizes **sizes, const lt_sizes *others, const int64_t *positions,
                         int64_t count) {
  const int ndim = others->ndim;
  if (!others->uneven) return lt_sizes_uniform(sizes, count, ndim, others->largest);
  LT_TRY(lt_sizes_new(sizes, count, ndim));
  lt_each dims[LT_MAX_DIMS];
  for (int d = 0; d < ndim; d++) dims[d] = lt_dim_sizes(others, d);
  return finish_from(*sizes, (shape_source){.dims = dims, .positions = positions});
}

bool lt_sizes_equal(const lt_sizes *a, const lt_sizes *b) {
  if (a == b) return true;
  if (a->count != b->count || a->ndim != b->ndim || a->uneven != b->uneven) return false;
  if (a->count == 0) return true;
  const int64_t shapes = a->uneven ? a->count : 1;
  return memcmp(a->shapes, b->shapes, shapes * a->ndim * sizeof(int64_t)) == 0;
}

bool lt_each_equal(lt_each a, lt_each b, int64_t count) {
  if (!a.own && !b.own) return a.same == b.same;
  if (a.own == b.own && a.pitch == b.pitch) return a.same == b.same;
  if (a.own && b.own && a.pitch == 1 && b.pitch == 1 && a.same == b.same)
    return memcmp(a.own, b.own, count * sizeof *a.own) == 0;
  int64_t differences = 0;
  for (int64_t i = 0; i < count; i++) differences |= lt_each_at(a, i) ^ lt_each_at(b, i);
  return differences == 0;
}
