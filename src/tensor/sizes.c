// Building and comparing example sizes.
#include "tensor/sizes.h"

#include <string.h>

#include "base/pool.h"

lt_status lt_sizes_new(lt_sizes **sizes, int64_t count, int ndim) {
  if (ndim > LT_MAX_EXAMPLE_DIMS)
    return lt_fail("an example would have %d dims, and the limit is %d", ndim, LT_MAX_EXAMPLE_DIMS);
  int64_t header = sizeof(lt_sizes) / sizeof(int64_t);
  *sizes = lt_alloc(lt_capped_add(lt_capped_mul(count, ndim + 1), header + 1), sizeof(int64_t));
  if (!*sizes) return LT_ERROR;
  **sizes = (lt_sizes){.count = count, .ndim = ndim, .starts = (*sizes)->shapes + count * ndim};
  return LT_OK;
}

lt_status lt_sizes_finish(lt_sizes *sizes) {
  int64_t total = sizes->starts[0] = 0;
  for (int64_t i = 0; i < sizes->count; i++) {
    const int64_t *shape = lt_example_shape(sizes, i);
    int64_t numel = 1;
    for (int d = 0; d < sizes->ndim; d++) {
      if (shape[d] != sizes->shapes[d]) sizes->uneven |= lt_dim_bit(d);
      sizes->largest[d] = i ? lt_max(sizes->largest[d], shape[d]) : shape[d];
      numel = lt_capped_mul(numel, shape[d]);
    }
    total = sizes->starts[i + 1] = lt_capped_add(total, numel);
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
  return a == b || (a->count == b->count && a->ndim == b->ndim &&
                    memcmp(a->shapes, b->shapes, a->count * a->ndim * sizeof(int64_t)) == 0);
}

int64_t lt_example_grain(const lt_sizes *sizes, int64_t cost) {
  enum { OVERHEAD = 512, LARGE = 8 * LT_CHUNK_WORK };
  int64_t count = lt_max(1, sizes->count), each = sizes->starts[sizes->count] / count;
  // Large examples are taken in turn, which leaves the pool free to share each one out.
  return each >= LARGE ? count : lt_grain(lt_capped_mul(each, cost) + OVERHEAD);
}
