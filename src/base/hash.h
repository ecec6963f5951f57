// Mixing bits, for hash tables.
#pragma once

#include <stdint.h>

// 2^64 divided by the golden ratio. Its multiples are spread evenly over the 64-bit numbers.
#define LT_GOLDEN_RATIO 0x9e3779b97f4a7c15U

// The two halves of the 128-bit product, combined by xor.
static inline uint64_t lt_fold_multiply(uint64_t a, uint64_t b) {
  const __uint128_t product = (__uint128_t)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

// One multiplication would not do: for some strides, it sends evenly spaced keys to one slot.
static inline uint64_t lt_hash_word(uint64_t key) {
  return lt_fold_multiply(key ^ 0x94d049bb133111ebU, 0xbf58476d1ce4e5b9U) * LT_GOLDEN_RATIO;
}
