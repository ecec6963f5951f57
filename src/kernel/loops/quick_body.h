// The quick forms of one dtype, given its ID and its C type T. Included by quick.h.

ALWAYS_INLINE BITS TYPED(sign_bit)(VECTOR x) { return (BITS)x & (BITS)ALL(-0.0); }
ALWAYS_INLINE VECTOR TYPED(magnitude)(VECTOR x) { return (VECTOR)((BITS)x & ~(BITS)ALL(-0.0)); }
ALWAYS_INLINE VECTOR TYPED(flip)(VECTOR x, BITS sign_bit) { return (VECTOR)((BITS)x ^ sign_bit); }

// `x` with the sign of `model`.
ALWAYS_INLINE VECTOR TYPED(signed_as)(VECTOR x, VECTOR model) {
  return TYPED(flip)(TYPED(magnitude)(x), TYPED(sign_bit)(model));
}

ALWAYS_INLINE MASK TYPED(is_positive_normal)(VECTOR x) {
  return (x >= LEAST_NORMAL) & (x < (T)INFINITY);
}

ALWAYS_INLINE VECTOR TYPED(quick_sqrt)(VECTOR x) { return SQRT(x); }
ALWAYS_INLINE VECTOR TYPED(quick_rsqrt)(VECTOR x) { return 1 / SQRT(x); }

// Exponentials. The functions named `bounded` need an x within EXP_LIMIT of zero.

ALWAYS_INLINE VECTOR TYPED(bounded_exp)(VECTOR x) {
  const TYPED(exp_parts) parts = TYPED(split_for_exp)(x);
  const VECTOR scale = TYPED(power_of_two)(parts.n);
  return FMA(TYPED(small_expm1)(parts.r), scale, scale);
}

ALWAYS_INLINE VECTOR TYPED(bounded_expm1)(VECTOR x) {
  const TYPED(exp_parts) parts = TYPED(split_for_exp)(x);
  const VECTOR scale = TYPED(power_of_two)(parts.n);
  return FMA(TYPED(small_expm1)(parts.r), scale, scale - 1);
}

ALWAYS_INLINE VECTOR TYPED(quick_exp)(VECTOR x) { return EXP(x); }
ALWAYS_INLINE VECTOR TYPED(quick_sigmoid)(VECTOR x) { return 1 / (1 + EXP(-x)); }

ALWAYS_INLINE VECTOR TYPED(quick_expm1)(VECTOR x) {
  const VECTOR result = TYPED(bounded_expm1)(MAX(ALL(-EXP_LIMIT), x));
  return OR_NAN(x <= EXP_LIMIT, TYPED(signed_as)(result, x));
}

ALWAYS_INLINE VECTOR TYPED(quick_sinh)(VECTOR x) {
  const VECTOR size = TYPED(magnitude)(x);
  const VECTOR e = TYPED(bounded_expm1)(size);
  const VECTOR result = (e + e / (e + 1)) / 2;
  return OR_NAN(size <= EXP_LIMIT, TYPED(flip)(result, TYPED(sign_bit)(x)));
}

ALWAYS_INLINE VECTOR TYPED(quick_cosh)(VECTOR x) {
  const VECTOR size = TYPED(magnitude)(x);
  const VECTOR e = TYPED(bounded_exp)(size);
  return OR_NAN(size <= EXP_LIMIT, (e + 1 / e) / 2);
}

ALWAYS_INLINE VECTOR TYPED(quick_tanh)(VECTOR x) {
  const VECTOR size = MIN(ALL(20), TYPED(magnitude)(x)); // from there on, the result rounds to 1
  const VECTOR e = TYPED(bounded_expm1)(size + size);
  return TYPED(flip)(e / (e + 2), TYPED(sign_bit)(x));
}

ALWAYS_INLINE VECTOR TYPED(quick_erf)(VECTOR x) {
  const T limit = BY_WIDTH(4, 6); // from there on, the result rounds to 1
  const VECTOR size = MIN(ALL(limit), TYPED(magnitude)(x));
  const VECTOR near = FMA(size, POLYNOMIAL(near_erf_terms, size * size), size);
  const VECTOR far = 1 - TYPED(bounded_exp)(POLYNOMIAL(far_erf_terms, MAX(ALL(0), size - 1)));
  return TYPED(flip)(CHOOSE(size >= 1, far, near), TYPED(sign_bit)(x));
}

ALWAYS_INLINE VECTOR TYPED(quick_gelu)(VECTOR x) {
  const T limit = BY_WIDTH(6, 8.5); // from there on, the tail is lost beside 1
  const VECTOR size = TYPED(magnitude)(x);
  const VECTOR log_of_tail = POLYNOMIAL(normal_tail_terms, MIN(ALL(limit), size));
  const VECTOR tail = OR_ZERO(size < limit, TYPED(bounded_exp)(log_of_tail));
  return x * CHOOSE(x > 0, 1 - tail, tail);
}

ALWAYS_INLINE VECTOR TYPED(quick_gelu_tanh)(VECTOR x) { return x / (1 + EXP(-GELU_LOGIT(x))); }
ALWAYS_INLINE VECTOR TYPED(quick_silu)(VECTOR x) { return x / (1 + EXP(-x)); }

// Logarithms.

// x = 2 ^ n * (1 + f), with 1 + f between sqrt(1 / 2) and sqrt(2).
typedef struct {
  VECTOR n, f;
  BITS exponent; // n, at the place of a float's exponent
} TYPED(log_parts);

ALWAYS_INLINE TYPED(log_parts) TYPED(split_for_log)(VECTOR x) {
  const BITS one = (BITS)ALL(1);
  const BITS biased_n = ((BITS)x + (one - (BITS)ALL(M_SQRT1_2))) >> MANTISSA_BITS;
  const BITS exponent = (biased_n << MANTISSA_BITS) - one;
  const VECTOR n = (VECTOR)(biased_n | (BITS)ALL(ROUNDER)) - (ROUNDER + EXPONENT_BIAS);
  return (TYPED(log_parts)){.n = n, .f = (VECTOR)((BITS)x - exponent) - 1, .exponent = exponent};
}

// ln(1 + f) - f. With s = f / (2 + f), ln(1 + f) is 2 atanh s, and 2 s is f - s f.
ALWAYS_INLINE VECTOR TYPED(log_correction)(VECTOR f) {
  const VECTOR s = f / (2 + f);
  const VECTOR square = s * s;
  return s * FMA(square, POLYNOMIAL(log_terms, square), -f);
}

ALWAYS_INLINE VECTOR TYPED(natural_log)(VECTOR n, VECTOR f) {
  const VECTOR small_part = FMA(n, ALL(TYPED(ln_2)[1]), TYPED(log_correction)(f));
  return FMA(n, ALL(TYPED(ln_2)[0]), f + small_part);
}

// Zeros are common enough to be worth a place in the quick forms.
ALWAYS_INLINE VECTOR TYPED(finish_log)(VECTOR x, VECTOR result) {
  return CHOOSE(x == 0, ALL(-INFINITY), OR_NAN(TYPED(is_positive_normal)(x), result));
}

ALWAYS_INLINE VECTOR TYPED(quick_log)(VECTOR x) {
  const TYPED(log_parts) parts = TYPED(split_for_log)(x);
  return TYPED(finish_log)(x, TYPED(natural_log)(parts.n, parts.f));
}

ALWAYS_INLINE VECTOR TYPED(quick_log2)(VECTOR x) {
  const TYPED(log_parts) parts = TYPED(split_for_log)(x);
  const VECTOR small_part = TYPED(log_correction)(parts.f) * (T)M_LOG2E;
  return TYPED(finish_log)(x, parts.n + FMA(parts.f, ALL(M_LOG2E), small_part));
}

ALWAYS_INLINE VECTOR TYPED(quick_log10)(VECTOR x) {
  const TYPED(log_parts) parts = TYPED(split_for_log)(x);
  VECTOR sum = parts.n * TYPED(log10_2)[1];
  sum = FMA(TYPED(log_correction)(parts.f), ALL(M_LOG10E), sum);
  sum = FMA(parts.f, ALL(M_LOG10E), sum);
  return TYPED(finish_log)(x, FMA(parts.n, ALL(TYPED(log10_2)[0]), sum));
}

// Only n comes from 1 + x, which is rounded. f comes from x itself.
ALWAYS_INLINE VECTOR TYPED(quick_log1p)(VECTOR x) {
  const TYPED(log_parts) parts = TYPED(split_for_log)(1 + x);
  const VECTOR scale = (VECTOR)((BITS)ALL(1) - parts.exponent); // 2 ^ -n
  const VECTOR result = TYPED(natural_log)(parts.n, FMA(x, scale, scale - 1));
  return OR_NAN((x > -1) & (x < 1 / LEAST_NORMAL), TYPED(signed_as)(result, x));
}

ALWAYS_INLINE VECTOR TYPED(quick_logaddexp)(VECTOR a, VECTOR b) {
  return MAX(a, b) + TYPED(quick_log1p)(EXP(-TYPED(magnitude)(a - b)));
}

// The inverse hyperbolic functions go through log1p, which keeps small results accurate.

ALWAYS_INLINE VECTOR TYPED(quick_asinh)(VECTOR x) {
  const VECTOR size = TYPED(magnitude)(x);
  const VECTOR excess = size * size / (1 + SQRT(FMA(size, size, ALL(1))));
  return TYPED(flip)(TYPED(quick_log1p)(size + excess), TYPED(sign_bit)(x));
}

ALWAYS_INLINE VECTOR TYPED(quick_acosh)(VECTOR x) {
  return OR_NAN(x >= 1, TYPED(quick_log1p)((x - 1) + SQRT((x - 1) * (x + 1))));
}

ALWAYS_INLINE VECTOR TYPED(quick_atanh)(VECTOR x) {
  const VECTOR size = TYPED(magnitude)(x);
  return TYPED(flip)(TYPED(quick_log1p)((size + size) / (1 - size)) / 2, TYPED(sign_bit)(x));
}

// Below 1 / 2, lgamma x is lgamma(x + 1) - ln x.
ALWAYS_INLINE VECTOR TYPED(quick_lgamma)(VECTOR x) {
  const MASK is_small = x < (T)0.5;
  const VECTOR log_of_x = TYPED(quick_log)(x);
  const VECTOR log_of_shifted = CHOOSE(is_small, TYPED(quick_log)(x + 1), log_of_x);
  const VECTOR roots = (x - 1) * CHOOSE(is_small, x, x - 2);
  const VECTOR near =
      FMA(roots, POLYNOMIAL(lgamma_terms, log_of_shifted - (T)0.75), OR_ZERO(is_small, -log_of_x));
  const VECTOR far = FMA(x - (T)0.5, log_of_x - 1, POLYNOMIAL(stirling_terms, 1 / x));
  return OR_NAN(TYPED(is_positive_normal)(x), CHOOSE(x > 8, far, near));
}

// Trigonometry.

// |x| = n pi / 2 + r, with r between -pi / 4 and pi / 4.
typedef struct {
  BITS n;          // in the low bits
  VECTOR sin, cos; // of r
  MASK is_covered; // whether x is small enough for r to be accurate
} TYPED(angle);

ALWAYS_INLINE TYPED(angle) TYPED(split_angle)(VECTOR x) {
  const VECTOR size = TYPED(magnitude)(x);
  const VECTOR rounded = FMA(size, ALL(M_2_PI), ALL(ROUNDER));
  const VECTOR n = rounded - ROUNDER;
  VECTOR r = size;
  for (int k = 0; k < LT_COUNT_OF(TYPED(half_pi)); k++) r = FMA(n, ALL(-TYPED(half_pi)[k]), r);
  const VECTOR square = r * r;
  const VECTOR cos_slope = FMA(square, POLYNOMIAL(cos_terms, square), ALL(-0.5));
  return (TYPED(angle)){.n = (BITS)rounded,
                        .sin = FMA(r * square, POLYNOMIAL(sin_terms, square), r),
                        .cos = FMA(square, cos_slope, ALL(1)),
                        .is_covered = size < BY_WIDTH(0x1p20, 0x1p40)};
}

// sin(n pi / 2 + r)
ALWAYS_INLINE VECTOR TYPED(sine_at)(TYPED(angle) angle, BITS n) {
  const VECTOR result = CHOOSE((n & 1) == 0, angle.sin, angle.cos);
  return OR_NAN(angle.is_covered, TYPED(flip)(result, (n >> 1) << TOP_BIT));
}

ALWAYS_INLINE VECTOR TYPED(quick_sin)(VECTOR x) {
  const TYPED(angle) angle = TYPED(split_angle)(x);
  return TYPED(flip)(TYPED(sine_at)(angle, angle.n), TYPED(sign_bit)(x));
}

ALWAYS_INLINE VECTOR TYPED(quick_cos)(VECTOR x) {
  const TYPED(angle) angle = TYPED(split_angle)(x);
  return TYPED(sine_at)(angle, angle.n + 1);
}

ALWAYS_INLINE VECTOR TYPED(quick_tan)(VECTOR x) {
  const TYPED(angle) angle = TYPED(split_angle)(x);
  const MASK is_even = (angle.n & 1) == 0;
  const VECTOR ratio =
      CHOOSE(is_even, angle.sin, -angle.cos) / CHOOSE(is_even, angle.cos, angle.sin);
  return OR_NAN(angle.is_covered, TYPED(flip)(ratio, TYPED(sign_bit)(x)));
}

// n pi / 2 + r
ALWAYS_INLINE VECTOR TYPED(join_angle)(VECTOR n, VECTOR r) {
  return FMA(n, ALL(TYPED(half_pi)[0]), FMA(n, ALL(TYPED(half_pi)[1]), r));
}

// asin |x| up to 1 / 2. Beyond that it gives acos |x|, which is 2 asin sqrt((1 - |x|) / 2).
ALWAYS_INLINE VECTOR TYPED(smaller_arc)(VECTOR x) {
  const VECTOR size = TYPED(magnitude)(x);
  const VECTOR square = CHOOSE(size > (T)0.5, (1 - size) / 2, size * size);
  const VECTOR line = CHOOSE(size > (T)0.5, 2 * SQRT(square), size);
  return FMA(line * square, POLYNOMIAL(asin_terms, square), line);
}

ALWAYS_INLINE VECTOR TYPED(quick_asin)(VECTOR x) {
  const VECTOR arc = TYPED(smaller_arc)(x);
  const VECTOR result = CHOOSE(TYPED(magnitude)(x) > (T)0.5, TYPED(join_angle)(ALL(1), -arc), arc);
  return TYPED(flip)(result, TYPED(sign_bit)(x));
}

ALWAYS_INLINE VECTOR TYPED(quick_acos)(VECTOR x) {
  const VECTOR arc = TYPED(flip)(TYPED(smaller_arc)(x), TYPED(sign_bit)(x));
  const MASK is_far = TYPED(magnitude)(x) > (T)0.5;
  const VECTOR n = CHOOSE(is_far, OR_ZERO(x < 0, ALL(2)), ALL(1));
  return TYPED(join_angle)(n, CHOOSE(is_far, arc, -arc));
}

// The angle of the point (across, up), which are not negative, as n pi / 2 + r. r is measured from
// an axis or from the diagonal, so that its tangent is at most 1 / 2.
typedef struct {
  VECTOR n, r;
} TYPED(direction);

ALWAYS_INLINE TYPED(direction) TYPED(direction_of)(VECTOR across, VECTOR up) {
  const MASK is_flat = up + up <= across;
  const MASK is_steep = across + across < up;
  const VECTOR rise = CHOOSE(is_flat, up, OR_ZERO(~is_steep, up) - across);
  const VECTOR run = CHOOSE(is_steep, up, OR_ZERO(~is_flat, up) + across);
  const VECTOR slope = rise / run;
  const VECTOR square = slope * slope;
  return (TYPED(direction)){.n = CHOOSE(is_steep, ALL(1), OR_ZERO(~is_flat, ALL(0.5))),
                            .r = FMA(slope * square, POLYNOMIAL(atan_terms, square), slope)};
}

ALWAYS_INLINE VECTOR TYPED(quick_atan)(VECTOR x) {
  const TYPED(direction) angle = TYPED(direction_of)(ALL(1), TYPED(magnitude)(x));
  return TYPED(flip)(TYPED(join_angle)(angle.n, angle.r), TYPED(sign_bit)(x));
}

ALWAYS_INLINE VECTOR TYPED(quick_atan2)(VECTOR y, VECTOR x) {
  x = CHOOSE((x == 0) & (y == 0), TYPED(signed_as)(ALL(1), x), x); // which has the same angle
  const VECTOR across = TYPED(magnitude)(x);
  const VECTOR up = TYPED(magnitude)(y);
  const TYPED(direction) angle = TYPED(direction_of)(across, up);
  const VECTOR n = CHOOSE(x < 0, 2 - angle.n, angle.n);
  const VECTOR result = TYPED(join_angle)(n, CHOOSE(x < 0, -angle.r, angle.r));
  return OR_NAN(across + up < (T)INFINITY, TYPED(signed_as)(result, y));
}

ALWAYS_INLINE VECTOR TYPED(quick_hypot)(VECTOR a, VECTOR b) {
  const VECTOR larger = MAX(TYPED(magnitude)(a), TYPED(magnitude)(b));
  const VECTOR smaller = MIN(TYPED(magnitude)(b), TYPED(magnitude)(a)); // a NaN reaches one of them
  const VECTOR square = FMA(larger, larger, smaller * smaller);
  return OR_NAN(TYPED(is_positive_normal)(square) | (larger == 0), SQRT(square));
}

// Division, with the results of the library's fmod.

// The quotient is rounded down, so the rest has the sign of the divisor.
typedef struct {
  VECTOR quotient, rest;
} TYPED(division);

// While the quotient is small, a fused multiply-add gives the rest with one rounding at most.
ALWAYS_INLINE TYPED(division) TYPED(divide)(VECTOR a, VECTOR b) {
  const VECTOR quotient = FLOOR(a / b);
  const VECTOR rest = FMA(-quotient, b, a);
  const MASK was_rounded_up = TYPED(flip)(rest, TYPED(sign_bit)(b)) < 0;
  const MASK is_small = TYPED(magnitude)(quotient) < BY_WIDTH(0x1p21, 0x1p50);
  const MASK is_covered = is_small & (rest == rest); // an infinite b makes it NaN
  return (TYPED(division)){
      .quotient = OR_NAN(is_covered, quotient - OR_ZERO(was_rounded_up, ALL(1))),
      .rest = OR_NAN(is_covered, TYPED(signed_as)(rest + OR_ZERO(was_rounded_up, b), b))};
}

ALWAYS_INLINE VECTOR TYPED(quick_idiv)(VECTOR a, VECTOR b) { return TYPED(divide)(a, b).quotient; }
ALWAYS_INLINE VECTOR TYPED(quick_mod)(VECTOR a, VECTOR b) { return TYPED(divide)(a, b).rest; }

#include "kernel/loops/quick_power_body.h"

#undef ID
#undef T
