// Building and comparing example sizes.
#include "tensor/sizes.h"

#include <string.h>

#include "base/pool.h"

lt_status lt_sizes_new(lt_sizes **sizes, int64_t count, int ndim) {
  if (ndim > LT_MAX_EXAMPLE_DIMS)
    return lt_fail("an example would have %d dims, and the limit is %d", ndim, LT_MAX_EXAMPLE_DIMS);
  // One block holds the struct, a shape and a start for each example, and the end of the last one.
  const int64_t struct_words = sizeof(lt_sizes) / sizeof(int64_t);
  const int64_t example_words = lt_capped_mul(count, ndim + 1);
  *sizes = lt_alloc(lt_capped_add(example_words, struct_words + 1), sizeof(int64_t));
  if (!*sizes) return LT_ERROR;
  **sizes = (lt_sizes){.count = count, .ndim = ndim, .starts = (*sizes)->shapes + count * ndim};
  return LT_OK;
}

lt_status lt_sizes_finish(lt_sizes *sizes) {
  const int64_t *first_shape = lt_example_shape(sizes, 0);
  int64_t total = 0;
  sizes->starts[0] = 0;
  for (int64_t i = 0; i < sizes->count; i++) {
    const int64_t *shape = lt_example_shape(sizes, i);
    int64_t numel = 1;
    for (int d = 0; d < sizes->ndim; d++) {
      if (shape[d] != first_shape[d]) sizes->uneven |= lt_dim_bit(d);
      sizes->largest[d] = i == 0 ? shape[d] : lt_max(sizes->largest[d], shape[d]);
      numel = lt_capped_mul(numel, shape[d]);
    }
    total = lt_capped_add(total, numel);
    sizes->starts[i + 1] = total;
  }
  return lt_check_shape(sizes->ndim, sizes->largest);
}

lt_status lt_sizes_uniform(lt_sizes **sizes, int64_t count, int ndim, const int64_t *shape) {
  LT_TRY(lt_sizes_new(sizes, count, ndim));
  for (int d = 0; d < ndim; d++) {
    (*sizes)->largest[d] = shape[d];
    for (int64_t i = 0; i < count; i++) lt_example_shape(*sizes, i)[d] = shape[d];
  }
  return lt_sizes_finish(*sizes);
}

bool lt_sizes_equal(const lt_sizes *a, const lt_sizes *b) {
  if (a == b) return true;
  if (a->count != b->count || a->ndim != b->ndim) return false;
  return memcmp(a->shapes, b->shapes, a->count * a->ndim * sizeof(int64_t)) == 0;
}

int64_t lt_example_grain(const lt_sizes *sizes, int64_t cost) {
  enum { COST_TO_START_EXAMPLE = 512, LARGE_EXAMPLE = 8 * LT_CHUNK_WORK };
  const int64_t count = lt_max(1, sizes->count);
  const int64_t mean_elements = lt_total_elements(sizes) / count;
  // Large examples are taken in turn, which leaves the pool free to share each one out.
  if (mean_elements >= LARGE_EXAMPLE) return count;
  return lt_grain(lt_capped_mul(mean_elements, cost) + COST_TO_START_EXAMPLE);
}
