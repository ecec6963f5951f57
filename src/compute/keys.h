// Unsigned keys that are ordered as their values are, and selecting among them.
#pragma once

#include "array/array.h"

#define LT_TOP_BIT ((uint64_t)1 << 63)

// A positive number has its sign bit flipped, and a negative one all its bits. NaN has the highest
// key, and the two zeros have the same one.
static inline uint64_t lt_key_of_double(double x) {
  const lt_cell cell = {.f = x + 0.0}; // which turns -0 into 0
  const uint64_t ones_if_negative = (uint64_t)(cell.i >> 63);
  return x != x ? UINT64_MAX : cell.u ^ (ones_if_negative | LT_TOP_BIT);
}

static inline double lt_double_of_key(uint64_t key) {
  const bool is_positive = key >> 63;
  const lt_cell cell = {.u = is_positive ? key ^ LT_TOP_BIT : ~key};
  return cell.f;
}

// The values are of a dtype that lt_scanned_as gives. NaN comes last in either direction.
void lt_make_keys(uint64_t *keys, const void *values, lt_dtype dtype, int64_t n, bool descending);

// The same for float32, with keys of 4 bytes.
void lt_make_narrow_keys(uint32_t *keys, const float *x, int64_t n, bool descending);

// Turns keys back into values, in place; for float32, narrow ones.
void lt_unmake_keys(void *keys, lt_dtype dtype, int64_t n, bool descending);

// The key that would be at `rank`, from 0, if they were sorted. `spare` has room for `n` keys.
uint64_t lt_select_key(const uint64_t *keys, int64_t n, int64_t rank, uint64_t *spare);
