// e ^ x for a vector of one dtype. Included by exp.h, which defines:
//
//   ID, T, BITS           the dtype, its C type, and the unsigned integer of the same width
//   MANTISSA_BITS         how many bits lie below the exponent
//   LEAST_EXPONENT        of a normal number
//   LOWEST_X, HIGHEST_X   past these, the result is 0 or infinity
//   LN2_REST              what is lost when ln 2 is rounded to a T
//   TERMS                 the coefficients of p, from the highest power down

#define VECTOR TYPED(exp_vector)
#define VECTOR_BITS TYPED(exp_bits)
#define MASK TYPED(exp_mask)
#define FMA PASTE(FMA_, ID)

typedef T VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef BITS VECTOR_BITS __attribute__((vector_size(VECTOR_BYTES)));

// What a comparison gives. While it keeps this type, AVX-512 holds it in a mask register.
typedef __typeof__((VECTOR){0} < 0) MASK;

ALWAYS_INLINE VECTOR TYPED(choose)(MASK holds, VECTOR a, VECTOR b) {
  return (VECTOR)((holds & (MASK)a) | (~holds & (MASK)b));
}

static const T TYPED(exp_terms)[] = {TERMS};

// The value may be a constant of any type, which becomes a T.
ALWAYS_INLINE VECTOR TYPED(in_all_lanes)(T value) { return SPREAD(value); }

// The terms go from the highest power down. Alternate ones go to two sums, which the processor can
// work on at the same time.
ALWAYS_INLINE VECTOR TYPED(polynomial)(const T *terms, int count, VECTOR x) {
  const VECTOR square = x * x;
  VECTOR sums[2] = {TYPED(in_all_lanes)(terms[0]), TYPED(in_all_lanes)(terms[1])};
  LT_UNROLL_FULLY
  for (int k = 2; k < count; k++)
    sums[k % 2] = FMA(sums[k % 2], square, TYPED(in_all_lanes)(terms[k]));
  const VECTOR odd_powers = sums[count % 2];
  const VECTOR even_powers = sums[1 - count % 2];
  return FMA(odd_powers, x, even_powers);
}

// 2 ^ n, for the integer n in the low bits of each lane. The high bits are shifted out.
ALWAYS_INLINE VECTOR TYPED(power_of_two)(VECTOR_BITS n) {
  const VECTOR_BITS one = (VECTOR_BITS)TYPED(in_all_lanes)(1);
  return (VECTOR)((n << MANTISSA_BITS) + one);
}

// x = n ln 2 + r + r_rest
typedef struct {
  VECTOR_BITS n; // in the low bits
  VECTOR whole;  // n, as a float
  VECTOR r;      // between -ln 2 / 2 and ln 2 / 2
  VECTOR r_rest; // what was lost in rounding r
} TYPED(exp_parts);

ALWAYS_INLINE TYPED(exp_parts) TYPED(split_for_exp)(VECTOR x) {
  // Adding 1.5 * 2 ^ MANTISSA_BITS rounds x / ln 2, and leaves the whole number in the low bits.
  const VECTOR rounder = TYPED(in_all_lanes)((T)(3ULL << (MANTISSA_BITS - 1)));
  const VECTOR rounded = FMA(x, TYPED(in_all_lanes)((T)M_LOG2E), rounder);
  const VECTOR n = rounded - rounder;
  const VECTOR rough_r = FMA(n, TYPED(in_all_lanes)(-(T)M_LN2), x);
  const VECTOR r = FMA(n, TYPED(in_all_lanes)(-(T)LN2_REST), rough_r);
  const VECTOR r_rest = FMA(n, TYPED(in_all_lanes)(-(T)LN2_REST), rough_r - r);
  return (TYPED(exp_parts)){.n = (VECTOR_BITS)rounded, .whole = n, .r = r, .r_rest = r_rest};
}

// e ^ r - 1, for the r of split_for_exp.
ALWAYS_INLINE VECTOR TYPED(small_expm1)(VECTOR r) {
  return FMA(r * r, TYPED(polynomial)(TYPED(exp_terms), LT_COUNT_OF(TYPED(exp_terms)), r), r);
}

// value * 2 ^ n, which may be subnormal or infinite. A multiplication that underflows can take a
// hundred cycles, so both forms avoid that where they can.
#if VECTOR_BYTES == 64

// The bits of a subnormal number, read as an integer, say how many times it holds the least one. So
// a tiny result is scaled up to that count, and converted to an integer.
ALWAYS_INLINE VECTOR TYPED(scale_for_exp)(VECTOR value, TYPED(exp_parts) parts) {
  const MASK is_tiny = parts.whole <= LEAST_EXPONENT;
  const VECTOR shift = TYPED(in_all_lanes)(MANTISSA_BITS - LEAST_EXPONENT);
  const VECTOR scaled = PASTE(SCALE_, ID)(value, parts.whole + (VECTOR)(is_tiny & (MASK)shift));
  return TYPED(choose)(is_tiny, (VECTOR)PASTE(TO_INTEGER_, ID)(scaled), scaled);
}

#else

// 2 ^ n is applied in two halves, each of which is a normal number.
ALWAYS_INLINE VECTOR TYPED(scale_for_exp)(VECTOR value, TYPED(exp_parts) parts) {
  const MASK is_zero = parts.whole < LEAST_EXPONENT - MANTISSA_BITS - 1;
  const VECTOR_BITS half = parts.n >> 1;
  const VECTOR kept = (VECTOR)(~is_zero & (MASK)value);
  return kept * TYPED(power_of_two)(half) * TYPED(power_of_two)(parts.n - half);
}

#endif

ALWAYS_INLINE VECTOR TYPED(exp)(VECTOR x) {
  // x is the second operand, so that a NaN is kept.
  x = PASTE(MAX_, ID)(TYPED(in_all_lanes)(LOWEST_X), x);
  x = PASTE(MIN_, ID)(TYPED(in_all_lanes)(HIGHEST_X), x);
  const TYPED(exp_parts) parts = TYPED(split_for_exp)(x);
  return TYPED(scale_for_exp)(TYPED(small_expm1)(parts.r) + 1, parts);
}

#undef ID
#undef T
#undef BITS
#undef MANTISSA_BITS
#undef LEAST_EXPONENT
#undef LOWEST_X
#undef HIGHEST_X
#undef LN2_REST
#undef TERMS
#undef VECTOR
#undef VECTOR_BITS
#undef MASK
#undef FMA
