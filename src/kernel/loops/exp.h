// e ^ x for a vector, to about one unit in the last place. It is written out here, unlike the other
// functions, because a call to SLEEF for each vector took twice as long as this does inline.
//
// x = n ln 2 + r, and e ^ r = 1 + r + r^2 p(r), where p is a Chebyshev fit for |r| <= ln 2 / 2.
#pragma once

#include <sleef.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"

#ifdef FMA_FLOAT32

// 2 ^ n is applied in two halves, so that the result can be subnormal, or overflow.
#define DEFINE_EXP(id, T, Bits, mantissa, lowest, highest, ln2_rest, ...)                          \
  typedef T exp_vector_##id __attribute__((vector_size(VECTOR_BYTES)));                            \
  typedef Bits exp_bits_##id __attribute__((vector_size(VECTOR_BYTES)));                           \
  static inline __attribute__((always_inline)) exp_vector_##id exp_##id(exp_vector_##id x) {       \
    typedef exp_vector_##id V;                                                                     \
    typedef exp_bits_##id B;                                                                       \
    static const T terms[] = {__VA_ARGS__};                                                        \
    const V zero = {0}, rounder = zero + (T)(3ULL << ((mantissa)-1));                              \
    x = MIN_##id(zero + (T)(highest), MAX_##id(zero + (T)(lowest), x)); /* which keep a NaN */     \
    const V rounded = FMA_##id(x, zero + (T)1.4426950408889634, rounder), n = rounded - rounder;   \
    const V r = FMA_##id(n, zero - (T)(ln2_rest), FMA_##id(n, zero - (T)0.6931471805599453, x));   \
    const V square = r * r;                                                                        \
    V sums[2] = {zero + terms[0], zero + terms[1]}; /* alternate terms, which halves the wait */   \
    for (int k = 2; k < LT_COUNT_OF(terms); k++)                                                   \
      sums[k % 2] = FMA_##id(sums[k % 2], square, zero + terms[k]);                                \
    const V p = FMA_##id(sums[LT_COUNT_OF(terms) % 2], r, sums[1 - LT_COUNT_OF(terms) % 2]);       \
    const B half = (B)rounded >> 1, one = (B)(zero + 1);                                           \
    return (FMA_##id(square, p, r) + 1) * (V)((half << (mantissa)) + one) *                        \
           (V)((((B)rounded - half) << (mantissa)) + one);                                         \
  }

DEFINE_EXP(FLOAT32, float, uint32_t, 23, -105, 89, -1.904654299957768e-09, 0.0013926250831497611,
           0.008363232883682618, 0.04166655421298415, 0.16666576666119928, 0.5)
DEFINE_EXP(FLOAT64, double, uint64_t, 52, -746, 710, 2.3190468138462996e-17, 2.5100472505694996e-08,
           2.7620201591031547e-07, 2.7557268276905696e-06, 2.4801521057868204e-05,
           0.00019841269863171557, 0.0013888888917367081, 0.008333333333330039,
           0.041666666666623824, 0.16666666666666669, 0.5000000000000001)

#define EXP PASTE(exp_, ID)

#else

#define EXP PASTE(SLEEF_, ID)(exp, u10)

#endif
