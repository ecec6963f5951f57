// Division of one integer dtype, rounded down. Included by map_body.h.
//
// Vectors cannot divide integers, but a float that holds both operands with a bit to spare never
// rounds their quotient up to a whole number. Callers refuse a zero divisor.

#define FOR_DIVIDE OWN

#if WIDTH < 64

static inline T TYPED(quotient)(T a, T b) {
  if (WIDTH < 32) return (T)lt_float_bits(floorf((float)a / (float)b) + FLOAT_ROUNDER);
  return (T)lt_double_bits(floor((double)a / (double)b) + DOUBLE_ROUNDER);
}

ELEMENT_LOOP(any_idiv, 2, SAME, TYPED(quotient)(a, b))
ELEMENT_LOOP(any_mod, 2, SAME, a - TYPED(quotient)(a, b) * b)

#else

typedef double TYPED(doubles) __attribute__((vector_size(VECTOR_BYTES)));

// Dividing the lowest value by -1 would trap, as dividing by zero does.
static inline T TYPED(one_quotient)(T a, T b) {
  if (b == 0 || (NEGATIVE(b) && b == (T)-1)) return a * b;
  const bool was_rounded_up = (a % b != 0) & NEGATIVE(a ^ b); // C rounds towards zero
  return a / b - was_rounded_up;
}

static inline bool TYPED(fit_in_doubles)(VECTOR a, VECTOR b) {
  const T offset = KIND == SIGNED ? (T)1 << 50 : 0;
  return !ANY_LANE(((a + offset) | (b + offset)) & -((T)1 << 51));
}

static inline TYPED(doubles) TYPED(as_doubles)(VECTOR a) {
  return (TYPED(doubles))(a + (T)lt_double_bits(DOUBLE_ROUNDER)) - DOUBLE_ROUNDER;
}

static inline VECTOR TYPED(quotient)(VECTOR a, VECTOR b) {
  if (!TYPED(fit_in_doubles)(a, b)) return TYPED(lane_by_lane)(TYPED(one_quotient), a, b);
  const TYPED(doubles) ratio = TYPED(as_doubles)(a) / TYPED(as_doubles)(b);
  const TYPED(doubles) rounded = ratio + DOUBLE_ROUNDER;
  const VECTOR nearest = (VECTOR)rounded - (T)lt_double_bits(DOUBLE_ROUNDER);
  return nearest + (VECTOR)(rounded - DOUBLE_ROUNDER > ratio); // a true comparison is -1
}

LANEWISE_LOOP(any_idiv, 2, SAME, TYPED(quotient)(a, b))
LANEWISE_LOOP(any_mod, 2, SAME, a - TYPED(quotient)(a, b) * b)

#endif

// Dividing by a constant is a multiplication, as in Granlund and Montgomery's method. Vectors have
// no multiplication of bytes.
#if WIDTH <= 16
typedef uint16_t TYPED(word);
typedef uint32_t TYPED(double_word);
#elif WIDTH == 32
typedef uint32_t TYPED(word);
typedef uint64_t TYPED(double_word);
#else
typedef uint64_t TYPED(word);
typedef unsigned __int128 TYPED(double_word);
#endif

#define WORD TYPED(word)
#define DOUBLE_WORD TYPED(double_word)
#define WORD_BITS (8 * (int)sizeof(WORD))

// For a divisor of 2 or more. Gives the quotients, or else the rests.
ALWAYS_INLINE void TYPED(divide_by)(T *out, const T *as, T divisor, int64_t n, bool gives_rests) {
  const int shift = (63 - __builtin_clzll(divisor - 1)) & (WORD_BITS - 1);
  const DOUBLE_WORD excess = ((DOUBLE_WORD)2 << shift) - (WORD)divisor;
  const WORD multiplier = (WORD)((excess << WORD_BITS) / (WORD)divisor + 1);
  LT_VECTORISE
  for (int64_t i = 0; i < n; i++) {
    // For a negative a, the quotient is ~(~a / divisor), in which ~a is not negative.
    const T sign_bits = NEGATIVE(as[i]) ? -1 : 0;
    const WORD size = (UNSIGNED_T)(as[i] ^ sign_bits);
    const WORD high = (WORD)(((DOUBLE_WORD)size * multiplier) >> WORD_BITS);
    const WORD mean = high + ((WORD)(size - high) >> 1);
    const T quotient = (T)(mean >> shift) ^ sign_bits;
    out[i] = gives_rests ? as[i] - quotient * divisor : quotient;
  }
}

#undef WORD
#undef DOUBLE_WORD
#undef WORD_BITS

// Vectors cannot multiply 64-bit integers in full, so doubles are quicker for those that fit. The
// first element stands for the rest, since either way is right.
static bool TYPED(should_multiply)(const T *as, const T *bs, int64_t n) {
  if (!TYPED(is_constant)(bs, n) || bs[0] <= 1) return false;
  return WIDTH < 64 || fabs((double)as[0]) >= 0x1p50;
}

static void TYPED(idiv_loop)(void *out, const void *const *in, int64_t n) {
  const T *bs = in[1];
  if (TYPED(should_multiply)(in[0], bs, n))
    TYPED(divide_by)(out, in[0], bs[0], n, false);
  else
    TYPED(any_idiv_loop)(out, in, n);
}

static void TYPED(mod_loop)(void *out, const void *const *in, int64_t n) {
  const T *bs = in[1];
  if (TYPED(should_multiply)(in[0], bs, n))
    TYPED(divide_by)(out, in[0], bs[0], n, true);
  else
    TYPED(any_mod_loop)(out, in, n);
}
