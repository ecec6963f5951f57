// The quick forms of a ^ b for one dtype. Included by quick_body.h.
//
// There is a form for small exponents, one for a base of 2, and one for the rest. Each gives NaN
// for the operands of those before it, unless both are exact. So an element's result is the same
// whichever form is tried first.

// Small exponents are the multiples of 1 / 2 from -4 to 4.
ALWAYS_INLINE MASK TYPED(is_small_exponent)(VECTOR b) {
  return (FLOOR(b + b) == b + b) & (TYPED(magnitude)(b) <= 4);
}

// NaN where x has overflowed or lost bits, since its inverse may be a number all the same.
ALWAYS_INLINE VECTOR TYPED(inverse)(VECTOR x) {
  return OR_NAN(TYPED(is_positive_normal)(TYPED(magnitude)(x)), 1 / x);
}

// By multiplication, for a small exponent that is the same in all lanes. The bits of twice its size
// stand for the factors sqrt(a), a, a^2 and a^4.
ALWAYS_INLINE VECTOR TYPED(constant_small_pow)(VECTOR a, VECTOR b) {
  const int halves = abs((int)(2 * b[0]));
  VECTOR result = halves & 2 ? a : ALL(1);
  if (halves & 1) result = TYPED(magnitude)(result * SQRT(a));
  if (halves & 4) result *= a * a;
  if (halves & 8) result = (a * a) * (a * a);
  return b[0] < 0 ? TYPED(inverse)(result) : result;
}

// The same steps, for any exponents.
ALWAYS_INLINE VECTOR TYPED(small_pow)(VECTOR a, VECTOR b) {
  const BITS halves = (BITS)(2 * TYPED(magnitude)(b) + ROUNDER);
  VECTOR result = CHOOSE((halves & 2) != 0, a, ALL(1));
  result = CHOOSE((halves & 1) != 0, TYPED(magnitude)(result * SQRT(a)), result);
  result = CHOOSE((halves & 4) != 0, result * (a * a), result);
  result = CHOOSE((halves & 8) != 0, (a * a) * (a * a), result);
  result = CHOOSE(b < 0, TYPED(inverse)(result), result);
  return OR_NAN(TYPED(is_small_exponent)(b), result);
}

// 2 ^ b. It gives NaN for the odd multiples of 1 / 2, since some of those are small exponents.
ALWAYS_INLINE VECTOR TYPED(two_to_the)(VECTOR a, VECTOR b) {
  (void)a;
  const VECTOR rounded = b + ROUNDER;
  const VECTOR rest = b - (rounded - ROUNDER);
  const VECTOR fraction = FMA(rest, POLYNOMIAL(exp2_terms, rest), ALL(1));
  const VECTOR result = fraction * TYPED(power_of_two)((BITS)rounded);
  const MASK is_normal = TYPED(magnitude)(b) <= BY_WIDTH(125, 1021);
  return OR_NAN(is_normal & (TYPED(magnitude)(rest) != (T)0.5), result);
}

// A number with twice the precision of a T: high + low.
typedef struct {
  VECTOR high, low;
} TYPED(pair);

// `a` is the larger, or zero.
ALWAYS_INLINE TYPED(pair) TYPED(exact_sum)(VECTOR a, VECTOR b) {
  const VECTOR high = a + b;
  return (TYPED(pair)){high, (a - high) + b};
}

ALWAYS_INLINE TYPED(pair) TYPED(exact_product)(VECTOR a, VECTOR b) {
  const VECTOR high = a * b;
  return (TYPED(pair)){high, FMA(a, b, -high)};
}

ALWAYS_INLINE TYPED(pair) TYPED(pair_times)(TYPED(pair) a, VECTOR b) {
  const TYPED(pair) product = TYPED(exact_product)(a.high, b);
  return (TYPED(pair)){product.high, FMA(a.low, b, product.low)};
}

// f / (2 + f)
ALWAYS_INLINE TYPED(pair) TYPED(fine_ratio)(VECTOR f) {
  const TYPED(pair) divisor = TYPED(exact_sum)(ALL(2), f);
  const VECTOR inverse = 1 / divisor.high;
  const VECTOR high = f * inverse;
  const VECTOR rest = FMA(-high, divisor.low, FMA(-high, divisor.high, f));
  return (TYPED(pair)){high, rest * inverse};
}

// ln x = n ln 2 + 2 s + 2 s^3 / 3 + s^5 p(s^2), in which the first three terms need to be pairs.
ALWAYS_INLINE TYPED(pair) TYPED(fine_log)(VECTOR x) {
  const TYPED(log_parts) parts = TYPED(split_for_log)(x);
  const TYPED(pair) s = TYPED(fine_ratio)(parts.f);
  const TYPED(pair) square = TYPED(exact_product)(s.high, s.high);
  const TYPED(pair) cube = TYPED(pair_times)(square, s.high);
  const TYPED(pair) cubic_term = TYPED(pair_times)(cube, ALL(TYPED(two_thirds)[0]));
  const TYPED(pair) series = TYPED(exact_sum)(s.high + s.high, cubic_term.high);
  const TYPED(pair) total = TYPED(exact_sum)(parts.n * TYPED(ln_2)[0], series.high);

  const VECTOR z = square.high;
  const VECTOR slope = FMA(z + z, 1 + z, ALL(2)); // of the series, at s
  VECTOR low = FMA(s.low, slope, cubic_term.low) + (series.low + total.low);
  low = FMA(parts.n, ALL(TYPED(ln_2)[1]), low);
  low = FMA(cube.high, FMA(z, POLYNOMIAL(fine_log_terms, z), ALL(TYPED(two_thirds)[1])), low);
  return TYPED(exact_sum)(total.high, low);
}

// Only the last addition rounds by much, so a power that a T can hold comes out exactly.
ALWAYS_INLINE VECTOR TYPED(fine_exp)(TYPED(pair) x) {
  const TYPED(exp_parts) parts = TYPED(split_for_exp)(x.high);
  const TYPED(pair) line = TYPED(exact_sum)(ALL(1), parts.r);
  const VECTOR curve = parts.r * parts.r * POLYNOMIAL(exp_terms, parts.r);
  const VECTOR low = FMA(parts.r_rest + x.low, line.high + curve, line.low + curve);
  const VECTOR result = (line.high + low) * TYPED(power_of_two)(parts.n);
  return OR_NAN(TYPED(magnitude)(x.high) <= EXP_LIMIT, result);
}

// As e ^ (b ln a), for an `a` that is positive and normal, and is not 2.
ALWAYS_INLINE VECTOR TYPED(positive_pow)(VECTOR a, VECTOR b) {
  const VECTOR result = TYPED(fine_exp)(TYPED(pair_times)(TYPED(fine_log)(a), b));
  return OR_NAN(~TYPED(is_small_exponent)(b), result);
}

// A negative base needs a whole exponent, and an odd one keeps its sign.
ALWAYS_INLINE VECTOR TYPED(quick_pow)(VECTOR a, VECTOR b) {
  const VECTOR size = TYPED(magnitude)(a);
  VECTOR result = OR_NAN(TYPED(is_positive_normal)(size), TYPED(positive_pow)(size, b));
  result = OR_ZERO((a != 0) | ~(b > 0), result); // a positive power of 0 is 0

  const MASK is_whole = FLOOR(b) == b;
  const MASK is_odd = is_whole & (FLOOR(b / 2) != b / 2);
  result = TYPED(flip)(result, TYPED(sign_bit)(a) & (BITS)is_odd);
  return OR_NAN((is_whole | (a >= 0)) & (a != 2), result);
}
