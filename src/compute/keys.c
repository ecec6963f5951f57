// Making keys and values from each other, and radix selection from the highest byte.
#include "compute/keys.h"

#include <math.h>

#include "base/half.h"
#include "compute/radix.h"

enum { BUCKETS = 256, FEW = 32 };

static inline uint32_t key_of_float(float x, uint32_t flip) {
  const uint32_t bits = lt_float_bits(x + 0.0F);
  return (bits ^ ((uint32_t)((int32_t)bits >> 31) | 1U << 31) ^ flip) | -(uint32_t)(x != x);
}

void lt_make_narrow_keys(uint32_t *keys, const float *x, int64_t n, bool descending) {
  for (int64_t i = 0; i < n; i++) keys[i] = key_of_float(x[i], -(uint32_t)descending);
}

void lt_make_keys(uint64_t *keys, const void *values, lt_dtype dtype, int64_t n, bool descending) {
  const uint64_t flip = descending ? UINT64_MAX : 0;
  if (dtype == LT_FLOAT32) {
    for (int64_t i = 0; i < n; i++) keys[i] = key_of_float(((const float *)values)[i], flip);
  } else if (dtype == LT_FLOAT64) {
    const double *x = values;
    for (int64_t i = 0; i < n; i++)
      keys[i] = isnan(x[i]) ? UINT64_MAX : lt_key_of_double(x[i]) ^ flip;
  } else {
    const uint64_t *x = values, sign = (uint64_t)(dtype == LT_INT64) << 63;
    for (int64_t i = 0; i < n; i++) keys[i] = x[i] ^ sign ^ flip;
  }
}

// The highest key comes out as a NaN in either direction.
void lt_unmake_keys(void *keys, lt_dtype dtype, int64_t n, bool descending) {
  const uint64_t flip = descending ? UINT64_MAX : 0, sign = (uint64_t)(dtype == LT_INT64) << 63;
  if (dtype == LT_FLOAT32) {
    for (uint32_t *key = keys, *end = key + n; key < end; key++)
      *key ^= (uint32_t)flip ^ ((uint32_t)((int32_t) ~(*key ^ flip) >> 31) | 1U << 31);
  } else if (dtype == LT_FLOAT64) {
    for (lt_cell *key = keys, *end = key + n; key < end; key++)
      key->f = lt_double_of_key(key->u ^ flip);
  } else {
    for (uint64_t *key = keys, *end = key + n; key < end; key++) *key ^= sign ^ flip;
  }
}

static uint64_t select_among_few(const uint64_t *keys, int64_t n, int64_t rank) {
  uint64_t sorted[FEW], spare[FEW];
  lt_radix_sort_wide(memcpy(sorted, keys, n * sizeof *keys), spare,
                     n); // so few that it cannot fail
  return sorted[rank];
}

typedef struct {
  uint64_t lowest;
  int shift;
} partition;

static inline uint64_t bucket_of(partition p, uint64_t key) { return (key - p.lowest) >> p.shift; }

// Finds the bucket that holds `*rank`, and makes that a rank within it. Neighbouring keys are
// counted apart, or else each count of a common key would wait for the one before.
static uint64_t find_bucket(const uint64_t *keys, int64_t n, partition p, int64_t *rank) {
  enum { MOST_WAYS = 4, WORTH_MORE_WAYS = 4096 };
  const int ways = n < WORTH_MORE_WAYS ? 1 : MOST_WAYS;
  int64_t sizes[MOST_WAYS][BUCKETS];
  memset(sizes, 0, ways * sizeof *sizes);
  for (int64_t i = 0; i < n; i++) sizes[i & (ways - 1)][bucket_of(p, keys[i])]++;
  for (uint64_t bucket = 0;; bucket++) {
    int64_t size = 0;
    for (int way = 0; way < ways; way++) size += sizes[way][bucket];
    if (*rank < size) return bucket;
    *rank -= size;
  }
}

// Each round keeps one of 256 equal parts of the keys' range, so there are at most eight.
uint64_t lt_select_key(const uint64_t *keys, int64_t n, int64_t rank, uint64_t *spare) {
  if (n <= FEW) return select_among_few(keys, n, rank);
  uint64_t lowest = UINT64_MAX, highest = 0;
  for (int64_t i = 0; i < n; i++) {
    lowest = keys[i] < lowest ? keys[i] : lowest;
    highest = keys[i] > highest ? keys[i] : highest;
  }
  if (lowest == highest) return lowest;
  const partition p = {lowest, (int)lt_max(0, 56 - __builtin_clzll(highest - lowest))};
  const uint64_t bucket = find_bucket(keys, n, p, &rank);
  int64_t kept = 0;
  for (int64_t i = 0; i < n; i++) {
    const uint64_t key = keys[i];
    spare[kept] = key;
    kept += bucket_of(p, key) == bucket;
  }
  return lt_select_key(spare, kept, rank, spare);
}
