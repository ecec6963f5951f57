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

static void measure_dim(lt_sizes *sizes, int dim) {
  const int64_t *column = sizes->shapes + dim;
  const int64_t pitch = sizes->pitch;
  int64_t largest = column[0];
  int64_t differences = 0; // a bit is set wherever some size differs from the first
  for (int64_t i = 1; i < sizes->count; i++) {
    largest = lt_max(largest, column[i * pitch]);
    differences |= column[i * pitch] ^ column[0];
  }
  sizes->largest[dim] = largest;
  if (differences) sizes->uneven |= lt_dim_bit(dim);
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

static void place_even(lt_sizes *sizes) {
  sizes->runs.length = lt_product(sizes->ndim, sizes->largest);
  sizes->runs.pitch = sizes->runs.length;
  sizes->rows = sizes->ndim > 0 ? sizes->count * sizes->largest[0] : 0;
}

static void place_uneven(lt_sizes *sizes) {
  const int64_t count = sizes->count;
  const int ndim = sizes->ndim;
  const int64_t *shape = sizes->shapes;
  int64_t *starts = sizes->stored + count * ndim;
  int64_t total = 0;
  int64_t rows = 0;
  for (int64_t i = 0; i < count; i++, shape += ndim) {
    starts[i] = total;
    total += ndim == 1 ? shape[0] : lt_product(ndim, shape);
    rows += shape[0];
  }
  starts[count] = total;
  sizes->rows = rows;
  sizes->runs.starts = starts;
}

lt_status lt_sizes_finish(lt_sizes *sizes) {
  if (sizes->count > 0)
    for (int d = 0; d < sizes->ndim; d++) measure_dim(sizes, d);
  LT_TRY(check_total(sizes));
  if (sizes->uneven)
    place_uneven(sizes);
  else
    place_even(sizes);
  return LT_OK;
}

lt_status lt_sizes_uniform(lt_sizes **sizes, int64_t count, int ndim, const int64_t *shape) {
  LT_TRY(allocate(sizes, count, ndim, 0));
  for (int d = 0; d < ndim; d++) (*sizes)->largest[d] = shape[d];
  (*sizes)->shapes = (*sizes)->largest;
  LT_TRY(check_total(*sizes));
  place_even(*sizes);
  return LT_OK;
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
  for (int d = 0; d < ndim; d++) {
    const lt_each dim = dims[d];
    int64_t *column = (*sizes)->shapes + d;
    for (int64_t i = 0; i < count; i++) column[i * ndim] = lt_each_at(dim, i);
  }
  return lt_sizes_finish(*sizes);
}

lt_status lt_sizes_taken(lt_sizes **sizes, const lt_sizes *others, const int64_t *positions,
                         int64_t count) {
  const int ndim = others->ndim;
  if (!others->uneven) return lt_sizes_uniform(sizes, count, ndim, others->largest);
  LT_TRY(lt_sizes_new(sizes, count, ndim));
  for (int d = 0; d < ndim; d++) {
    const int64_t *source = others->shapes + d;
    int64_t *column = (*sizes)->shapes + d;
    for (int64_t i = 0; i < count; i++) column[i * ndim] = source[positions[i] * ndim];
  }
  return lt_sizes_finish(*sizes);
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
  if (a.own == b.own && a.pitch == b.pitch) return true;
  int64_t differences = 0;
  for (int64_t i = 0; i < count; i++) differences |= lt_each_at(a, i) ^ lt_each_at(b, i);
  return differences == 0;
}
