// Arithmetic on sizes and positions.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LT_COUNT_OF(array) ((int)(sizeof(array) / sizeof(array)[0]))

static inline int64_t lt_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t lt_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t lt_abs(int64_t a) { return a < 0 ? -a : a; }
static inline int64_t lt_ceil_div(int64_t a, int64_t b) { return a / b + (a % b != 0); }

// How many bits it takes to write x.
static inline int lt_bit_length(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }

// Sums and products of sizes that a user chose stop at the largest value, which no shape accepts.
static inline int64_t lt_capped_add(int64_t a, int64_t b) {
  int64_t sum;
  return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static inline int64_t lt_capped_mul(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}
