// The conversions that a compiler vectorises badly, a GROUP of elements at a time. Each gives the
// results of the plain C that cast.c has beside its name.
#pragma once

#include <immintrin.h>

#include "base/half.h"

enum { GROUP = 8 };

static inline void group_FLOAT16_to_FLOAT32(float *out, const uint16_t *in) {
  _mm256_storeu_ps(out, _mm256_cvtph_ps(_mm_loadu_si128((const void *)in)));
}

static inline void group_BFLOAT16_to_FLOAT32(float *out, const uint16_t *in) {
  const __m256i widened = _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)in));
  _mm256_storeu_si256((void *)out, _mm256_slli_epi32(widened, 16));
}

// The processor keeps a NaN's payload, which lt_to_float16 drops. A payload only makes the bits
// larger: as a signed number if the NaN is positive, and as an unsigned one if it is negative.
static inline void group_FLOAT32_to_FLOAT16(uint16_t *out, const float *in) {
  __m128i halves = _mm256_cvtps_ph(_mm256_loadu_ps(in), _MM_FROUND_TO_NEAREST_INT);
  halves = _mm_min_epi16(halves, _mm_set1_epi16(LT_FLOAT16_NAN));
  halves = _mm_min_epu16(halves, _mm_set1_epi16((int16_t)(LT_FLOAT16_SIGN | LT_FLOAT16_NAN)));
  _mm_storeu_si128((void *)out, halves);
}

// Rounds off the low 16 bits, as lt_round_off_bits does.
static inline void group_FLOAT32_to_BFLOAT16(uint16_t *out, const float *in) {
  typedef uint32_t lanes __attribute__((vector_size(32)));
  const __m256 x = _mm256_loadu_ps(in);
  const lanes bits = (lanes)x;
  const lanes rounded = bits + 0x7fff + ((bits >> 16) & 1);
  const lanes quiet = bits | LT_FLOAT32_QUIET_BIT;
  const __m256 is_nan = _mm256_cmp_ps(x, x, _CMP_UNORD_Q);
  const lanes chosen = (lanes)_mm256_blendv_ps((__m256)rounded, (__m256)quiet, is_nan);
  const __m256i halves = (__m256i)(chosen >> 16);
  const __m128i last_four = _mm256_extracti128_si256(halves, 1);
  _mm_storeu_si128((void *)out, _mm_packus_epi32(_mm256_castsi256_si128(halves), last_four));
}

// The processor gives INT32_MIN for whatever is out of range. Flipping its bits gives INT32_MAX.
static inline void group_FLOAT32_to_INT32(int32_t *out, const float *in) {
  const __m256 x = _mm256_loadu_ps(in);
  const __m256i is_large = (__m256i)_mm256_cmp_ps(x, _mm256_set1_ps(0x1p31F), _CMP_GE_OQ);
  const __m256i is_number = (__m256i)_mm256_cmp_ps(x, x, _CMP_ORD_Q);
  _mm256_storeu_si256((void *)out, (_mm256_cvttps_epi32(x) ^ is_large) & is_number);
}

static inline void group_FLOAT64_to_INT32(int32_t *out, const double *in) {
  for (int at = 0; at < GROUP; at += 4) {
    const __m256d x = _mm256_loadu_pd(in + at);
    const __m256d number = _mm256_and_pd(x, _mm256_cmp_pd(x, x, _CMP_ORD_Q));
    const __m256d lowered = _mm256_min_pd(number, _mm256_set1_pd(INT32_MAX));
    _mm_storeu_si128((void *)(out + at), _mm256_cvttpd_epi32(lowered));
  }
}
