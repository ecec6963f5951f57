// e ^ x for a vector, to about one unit in the last place. It is written out here because a call
// to SLEEF for each vector takes twice as long as this does inline.
//
// x = n ln 2 + r, and e ^ r = 1 + r + r^2 p(r), where p is a Chebyshev fit for |r| <= ln 2 / 2.
#pragma once

#include <math.h>
#include <sleef.h>

#include "base/integer.h"
#include "kernel/loops/lanes.h"

#ifdef FMA_FLOAT32

// Only AVX-512 has these.
#define SCALE_FLOAT32 _mm512_scalef_ps
#define SCALE_FLOAT64 _mm512_scalef_pd
#define TO_INTEGER_FLOAT32 _mm512_cvtps_epi32
#define TO_INTEGER_FLOAT64 _mm512_cvtpd_epi64

#define ID FLOAT32
#define T float
#define BITS uint32_t
#define MANTISSA_BITS 23
#define LEAST_EXPONENT (-126)
#define LOWEST_X (-105)
#define HIGHEST_X 89
#define LN2_REST (-1.904654299957768e-09)
#define TERMS                                                                                      \
  0.0013926250831497611, 0.008363232883682618, 0.04166655421298415, 0.16666576666119928, 0.5
#include "kernel/loops/exp_body.h"

#define ID FLOAT64
#define T double
#define BITS uint64_t
#define MANTISSA_BITS 52
#define LEAST_EXPONENT (-1022)
#define LOWEST_X (-746)
#define HIGHEST_X 710
#define LN2_REST 2.3190468138462996e-17
#define TERMS                                                                                      \
  2.5100472505694996e-08, 2.7620201591031547e-07, 2.7557268276905696e-06, 2.4801521057868204e-05,  \
      0.00019841269863171557, 0.0013888888917367081, 0.008333333333330039, 0.041666666666623824,   \
      0.16666666666666669, 0.5000000000000001
#include "kernel/loops/exp_body.h"

#define EXP PASTE(exp_, ID)

#else

#define EXP PASTE(SLEEF_, ID)(exp, u10)

#endif
