// Radix sort from the lowest byte, and radix selection from the highest.
#include "compute/keys.h"

#include <math.h>

#include "base/half.h"

enum { BUCKETS = 256, FEW = 48 };

static uint64_t key_of_float(float x) {
  uint32_t bits = lt_float_bits(x + 0.0F);
  return bits ^ ((uint32_t)((int32_t)bits >> 31) | 1U << 31);
}

void lt_make_keys(uint64_t *keys, const void *values, lt_dtype dtype, int64_t n, bool descending) {
  const uint64_t flip = descending ? UINT64_MAX : 0;
  if (dtype == LT_FLOAT32) {
    const float *x = values;
    for (int64_t i = 0; i < n; i++)
      keys[i] = isnan(x[i]) ? UINT32_MAX : (uint32_t)(key_of_float(x[i]) ^ flip);
  } else if (dtype == LT_FLOAT64) {
    const double *x = values;
    for (int64_t i = 0; i < n; i++)
      keys[i] = isnan(x[i]) ? UINT64_MAX : lt_key_of_double(x[i]) ^ flip;
  } else {
    const uint64_t *x = values, sign = (uint64_t)(dtype == LT_INT64) << 63;
    for (int64_t i = 0; i < n; i++) keys[i] = x[i] ^ sign ^ flip;
  }
}

static void insertion_sort(lt_keyed *items, int64_t n) {
  for (int64_t i = 1; i < n; i++) {
    lt_keyed item = items[i];
    int64_t at = i;
    for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

static void distribute(lt_keyed *restrict to, const lt_keyed *from, int64_t n, uint64_t lowest,
                       int shift) {
  int64_t next[BUCKETS] = {0};
  for (int64_t i = 0; i < n; i++) next[(from[i].key - lowest) >> shift & 0xff]++;
  for (int64_t bucket = 0, start = 0; bucket < BUCKETS; bucket++) {
    int64_t size = next[bucket];
    next[bucket] = start;
    start += size;
  }
  for (int64_t i = 0; i < n; i++) to[next[(from[i].key - lowest) >> shift & 0xff]++] = from[i];
}

// Keys count from the lowest, and a byte that they all share takes no pass.
lt_keyed *lt_sort_keyed(lt_keyed *items, lt_keyed *spare, int64_t n) {
  if (n <= FEW) {
    insertion_sort(items, n);
    return items;
  }
  uint64_t lowest = UINT64_MAX, used_bits = 0;
  for (int64_t i = 0; i < n; i++) lowest = items[i].key < lowest ? items[i].key : lowest;
  for (int64_t i = 0; i < n; i++) used_bits |= items[i].key - lowest;
  for (int shift = 0; shift < 64; shift += 8) {
    if (!(used_bits >> shift & 0xff)) continue;
    distribute(spare, items, n, lowest, shift);
    lt_keyed *sorted = spare;
    spare = items;
    items = sorted;
  }
  return items;
}

static uint64_t select_among_few(const uint64_t *keys, int64_t n, int64_t rank) {
  lt_keyed items[FEW] = {0};
  for (int64_t i = 0; i < n; i++) items[i].key = keys[i];
  insertion_sort(items, n);
  return items[rank].key;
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
  const int shift = (int)lt_max(0, 56 - __builtin_clzll(highest - lowest));
  int64_t sizes[BUCKETS] = {0}, kept = 0;
  for (int64_t i = 0; i < n; i++) sizes[(keys[i] - lowest) >> shift]++;
  uint64_t bucket = 0;
  for (; rank >= sizes[bucket]; bucket++) rank -= sizes[bucket];
  for (int64_t i = 0; i < n; i++) {
    uint64_t key = spare[kept] = keys[i];
    kept += (key - lowest) >> shift == bucket;
  }
  return lt_select_key(spare, kept, rank, spare);
}
