// What cast_avx2.h has, for vectors that are twice as wide. That file explains the steps.
#pragma once

#include <immintrin.h>

#include "base/half.h"

enum { GROUP = 16 };

static inline void group_FLOAT16_to_FLOAT32(float *out, const uint16_t *in) {
  _mm512_storeu_ps(out, _mm512_cvtph_ps(_mm256_loadu_si256((const void *)in)));
}

static inline void group_BFLOAT16_to_FLOAT32(float *out, const uint16_t *in) {
  const __m512i widened = _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)in));
  _mm512_storeu_si512(out, _mm512_slli_epi32(widened, 16));
}

static inline void group_FLOAT32_to_FLOAT16(uint16_t *out, const float *in) {
  __m256i halves = _mm512_cvtps_ph(_mm512_loadu_ps(in), _MM_FROUND_TO_NEAREST_INT);
  halves = _mm256_min_epi16(halves, _mm256_set1_epi16(LT_FLOAT16_NAN));
  halves = _mm256_min_epu16(halves, _mm256_set1_epi16((int16_t)(LT_FLOAT16_SIGN | LT_FLOAT16_NAN)));
  _mm256_storeu_si256((void *)out, halves);
}

static inline void group_FLOAT32_to_BFLOAT16(uint16_t *out, const float *in) {
  typedef uint32_t lanes __attribute__((vector_size(64)));
  const __m512 x = _mm512_loadu_ps(in);
  const lanes bits = (lanes)x;
  const __m512i rounded = (__m512i)(bits + 0x7fff + ((bits >> 16) & 1));
  const __m512i quiet_bit = _mm512_set1_epi32(LT_FLOAT32_QUIET_BIT);
  const __mmask16 is_nan = _mm512_cmp_ps_mask(x, x, _CMP_UNORD_Q);
  const lanes chosen = (lanes)_mm512_mask_or_epi32(rounded, is_nan, (__m512i)bits, quiet_bit);
  _mm256_storeu_si256((void *)out, _mm512_cvtepi32_epi16((__m512i)(chosen >> 16)));
}

static inline void group_FLOAT32_to_INT32(int32_t *out, const float *in) {
  const __m512 x = _mm512_loadu_ps(in);
  const __mmask16 is_large = _mm512_cmp_ps_mask(x, _mm512_set1_ps(0x1p31F), _CMP_GE_OQ);
  const __m512i whole = _mm512_maskz_cvttps_epi32(_mm512_cmp_ps_mask(x, x, _CMP_ORD_Q), x);
  _mm512_storeu_si512(out, _mm512_mask_set1_epi32(whole, is_large, INT32_MAX));
}

static inline void group_FLOAT64_to_INT32(int32_t *out, const double *in) {
  for (int at = 0; at < GROUP; at += 8) {
    const __m512d x = _mm512_loadu_pd(in + at);
    const __mmask8 is_number = _mm512_cmp_pd_mask(x, x, _CMP_ORD_Q);
    const __m512d lowered = _mm512_maskz_min_pd(is_number, x, _mm512_set1_pd(INT32_MAX));
    _mm256_storeu_si256((void *)(out + at), _mm512_cvttpd_epi32(lowered));
  }
}
