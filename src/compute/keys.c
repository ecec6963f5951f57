// Making keys and values from each other, and radix selection from the highest byte.
#include "compute/keys.h"

#include <math.h>

#include "base/half.h"
#include "compute/radix.h"

enum {
  BUCKET_BITS = 8,
  BUCKETS = 1 << BUCKET_BITS,
  FEW = 32, // keys, which are simply sorted
};

#define NARROW_TOP_BIT ((uint32_t)1 << 31)

static inline uint32_t ones_if_top_bit(uint32_t bits) { return (uint32_t)((int32_t)bits >> 31); }

// Flipping its sign bit orders a signed integer as an unsigned one.
static uint64_t sign_bit_of(lt_dtype dtype) { return dtype == LT_INT64 ? LT_TOP_BIT : 0; }

// As lt_key_of_double. `flip` is all ones for descending order, and otherwise 0. It has no branch,
// so that loops over it vectorise.
static inline uint32_t key_of_float(float x, uint32_t flip) {
  const uint32_t bits = lt_float_bits(x + 0.0F);
  const uint32_t ascending = bits ^ (ones_if_top_bit(bits) | NARROW_TOP_BIT);
  const uint32_t ones_if_nan = -(uint32_t)(x != x);
  return (ascending ^ flip) | ones_if_nan;
}

// The bits of the float that has this key.
static inline uint32_t bits_of_narrow_key(uint32_t key, uint32_t flip) {
  const uint32_t ascending = key ^ flip;
  return ascending ^ (ones_if_top_bit(~ascending) | NARROW_TOP_BIT);
}

void lt_make_narrow_keys(uint32_t *keys, const float *x, int64_t n, bool descending) {
  const uint32_t flip = descending ? UINT32_MAX : 0;
  for (int64_t i = 0; i < n; i++) keys[i] = key_of_float(x[i], flip);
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
    const uint64_t *x = values;
    const uint64_t sign = sign_bit_of(dtype);
    for (int64_t i = 0; i < n; i++) keys[i] = x[i] ^ sign ^ flip;
  }
}

// The highest key comes out as a NaN in either direction.
void lt_unmake_keys(void *keys, lt_dtype dtype, int64_t n, bool descending) {
  const uint64_t flip = descending ? UINT64_MAX : 0;
  if (dtype == LT_FLOAT32) {
    uint32_t *narrow = keys;
    for (int64_t i = 0; i < n; i++) narrow[i] = bits_of_narrow_key(narrow[i], (uint32_t)flip);
  } else if (dtype == LT_FLOAT64) {
    lt_cell *cells = keys;
    for (int64_t i = 0; i < n; i++) cells[i].f = lt_double_of_key(cells[i].u ^ flip);
  } else {
    uint64_t *words = keys;
    const uint64_t sign = sign_bit_of(dtype);
    for (int64_t i = 0; i < n; i++) words[i] ^= sign ^ flip;
  }
}

static uint64_t select_among_few(const uint64_t *keys, int64_t n, int64_t rank) {
  uint64_t sorted[FEW], spare[FEW];
  memcpy(sorted, keys, n * sizeof *keys);
  lt_radix_sort_wide(sorted, spare, n); // so few that it cannot fail
  return sorted[rank];
}

// Cuts a range of keys into BUCKETS equal parts.
typedef struct {
  uint64_t lowest;
  int shift; // turns a key's distance from the lowest into its bucket
} partition;

static inline uint64_t bucket_of(partition p, uint64_t key) { return (key - p.lowest) >> p.shift; }

// Finds the bucket that holds `*rank`, and makes that a rank within it. Neighbouring keys are
// counted in separate tables, or ways. In one table, each count of a common key would have to wait
// for the one before.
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
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;
  for (int64_t i = 0; i < n; i++) {
    lowest = keys[i] < lowest ? keys[i] : lowest;
    highest = keys[i] > highest ? keys[i] : highest;
  }
  if (lowest == highest) return lowest;
  const int range_bits = 64 - __builtin_clzll(highest - lowest);
  const partition p = {.lowest = lowest, .shift = (int)lt_max(0, range_bits - BUCKET_BITS)};
  const uint64_t bucket = find_bucket(keys, n, p, &rank);
  // Every key is stored, and stays only if it is in the bucket. So there is no branch to
  // mispredict.
  int64_t kept = 0;
  for (int64_t i = 0; i < n; i++) {
    const uint64_t key = keys[i];
    spare[kept] = key;
    kept += bucket_of(p, key) == bucket;
  }
  return lt_select_key(spare, kept, rank, spare);
}
