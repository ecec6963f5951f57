// Moving the lanes of vectors, and vectors that are only partly filled.
#pragma once

#include <string.h>

#include "kernel/loops/isa.h"

// Lane i of the result is lane picks[i] of `a` followed by `b`. With constant picks, it becomes one
// or two instructions. clang has no builtin that takes them as a vector, but sees through the loop.
// The arguments are read before the loop, whose variables could otherwise hide the caller's.
#ifdef __clang__
#define SHUFFLE(a, b, picks)                                                                       \
  __extension__({                                                                                  \
    const __auto_type shuffle_a = (a);                                                             \
    const __auto_type shuffle_b = (b);                                                             \
    const __auto_type shuffle_picks = (picks);                                                     \
    __typeof__((a) + 0) shuffled = {0};                                                            \
    const int count = sizeof shuffled / sizeof shuffled[0];                                        \
    for (int i = 0; i < count; i++) {                                                              \
      const int pick = (int)shuffle_picks[i];                                                      \
      shuffled[i] = pick < count ? shuffle_a[pick] : shuffle_b[pick - count];                      \
    }                                                                                              \
    shuffled;                                                                                      \
  })
#else
#define SHUFFLE(a, b, picks) __builtin_shuffle(a, b, picks)
#endif

// A VECTOR with this element in every lane. Adding zeros instead would turn -0 into 0.
#define SPREAD(element) ((element) - (VECTOR){0})

// A vector of this integer type that holds 0, 1, 2 and so on.
#define LANE_NUMBERS(type)                                                                         \
  __extension__({                                                                                  \
    const __typeof__(((type){0})[0]) numbers[] = {0, 1, 2,  3,  4,  5,  6,  7,                     \
                                                  8, 9, 10, 11, 12, 13, 14, 15};                   \
    type first_numbers;                                                                            \
    __builtin_memcpy(&first_numbers, numbers, sizeof first_numbers);                               \
    first_numbers;                                                                                 \
  })

// The first `bytes` of a vector come from memory, and the rest from `padding`. No other memory is
// touched. `bytes` is a multiple of 4, from 0 to VECTOR_BYTES.
#if VECTOR_BYTES == 64

ALWAYS_INLINE __mmask16 first_lanes(int64_t bytes) {
  return _bzhi_u32(0xffff, (uint32_t)bytes / 4);
}

ALWAYS_INLINE words load_first(const void *from, int64_t bytes, words padding) {
  return (words)_mm512_mask_loadu_epi32((__m512i)padding, first_lanes(bytes), from);
}

ALWAYS_INLINE void store_first(void *to, int64_t bytes, words v) {
  _mm512_mask_storeu_epi32(to, first_lanes(bytes), (__m512i)v);
}

#elif VECTOR_BYTES == 32

ALWAYS_INLINE words first_lanes(int64_t bytes) {
  const __m256i starts = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
  return (words)_mm256_cmpgt_epi32(_mm256_set1_epi32((int)bytes), starts);
}

ALWAYS_INLINE words load_first(const void *from, int64_t bytes, words padding) {
  const words wanted = first_lanes(bytes);
  return (words)_mm256_maskload_epi32(from, (__m256i)wanted) | (padding & ~wanted);
}

// AMD's processors are slow to store by a mask, so a whole vector goes without one.
ALWAYS_INLINE void store_first(void *to, int64_t bytes, words v) {
  if (bytes == VECTOR_BYTES)
    memcpy(to, &v, sizeof v);
  else if (bytes > 0)
    _mm256_maskstore_epi32(to, (__m256i)first_lanes(bytes), (__m256i)v);
}

#else

ALWAYS_INLINE void copy_first(void *to, const void *from, int64_t bytes) {
  if (bytes == 16) memcpy(to, from, 16);
  if (bytes == 12) memcpy(to, from, 12);
  if (bytes == 8) memcpy(to, from, 8);
  if (bytes == 4) memcpy(to, from, 4);
}

ALWAYS_INLINE words load_first(const void *from, int64_t bytes, words padding) {
  copy_first(&padding, from, bytes);
  return padding;
}

ALWAYS_INLINE void store_first(void *to, int64_t bytes, words v) { copy_first(to, &v, bytes); }

#endif
