// Unsigned keys that are ordered as their values are, and sorting and selecting on them. Both go by
// radix, so no input can make them slow.
#pragma once

#include "array/array.h"

// NaN has the highest key, and the two zeros have one.
static inline uint64_t lt_key_of_double(double x) {
  lt_cell cell = {.f = x + 0.0};
  return x != x ? UINT64_MAX : cell.u ^ ((uint64_t)(cell.i >> 63) | (uint64_t)1 << 63);
}

static inline double lt_double_of_key(uint64_t key) {
  return (lt_cell){.u = key >> 63 ? key ^ (uint64_t)1 << 63 : ~key}.f;
}

// The values are of a dtype that lt_scanned_as gives. NaN comes last in either direction.
void lt_make_keys(uint64_t *keys, const void *values, lt_dtype dtype, int64_t n, bool descending);

typedef struct {
  uint64_t key;
  int64_t position;
} lt_keyed;

// Stable. Gives whichever of the two arrays the result is in.
lt_keyed *lt_sort_keyed(lt_keyed *items, lt_keyed *spare, int64_t n);

// The key that would be at `rank`, from 0, if they were sorted. `spare` has room for `n` keys.
uint64_t lt_select_key(const uint64_t *keys, int64_t n, int64_t rank, uint64_t *spare);
