// The elementwise loops of one dtype, given its ID, its C type T and its KIND. Included by map.c.
//
// FOR_x says which kind of loop the operations of domain x get. STORED turns a body's value into an
// element. The other macros and functions are what the bodies in kernel/ops.h call.

#define FOR_ALL ELEMENT

#if KIND == FLOATING

#define FOR_NUMBER ELEMENT
#define FOR_FLOAT ELEMENT
#define FOR_VECTOR VECTOR
#define FOR_POWER VECTOR
#define FOR_INTEGER NO
#define FOR_BITS NO
#define FOR_BOOL NO
#define STORED(value) (value)
#define ISNAN(a) ((a) != (a))
#define ISINF(a) (ABS(a) == INFINITY)
#define ABS(a) LIBM(fabs)(a)
#define WHOLE(rounding, a) LIBM(rounding)(a)
#define POWER TYPED(power)

// SLEEF(name, error) is SLEEF's function with that bound on its error: u10 is 1.0 ulp. SLEEF_TO
// uses it up to a limit, and libm beyond. SLEEF_STEADY is the STEADY form that isa.h describes.
#define SLEEF PASTE(SLEEF_, ID)
#define SLEEF_TO(limit, name, a) TYPED(beyond)(limit, LIBM(name), a, SLEEF(name, u10)(a))
#define SLEEF_STEADY(name, a) SLEEF_OF(STEADY(name))(a)
#define SLEEF_OF(name) SLEEF(name, u10)

// EXP is right over the whole range only where it is our own; see exp.h.
#ifdef FMA_FLOAT32
#define FULL_EXP EXP
#else
#define FULL_EXP(a) SLEEF_TO(709, exp, a)
#endif

typedef T TYPED(vector) __attribute__((vector_size(VECTOR_BYTES)));

// A few of SLEEF's functions overflow early, so libm takes the lanes beyond their limit.
static inline TYPED(vector)
    TYPED(beyond)(T limit, T (*exact)(T), TYPED(vector) a, TYPED(vector) result) {
  for (int i = 0; i < LANES; i++)
    if (ABS(a[i]) > limit) result[i] = exact(a[i]);
  return result;
}

static __attribute__((cold, noinline)) TYPED(vector)
    TYPED(redo_infinite_powers)(TYPED(vector) a, TYPED(vector) b, TYPED(vector) result) {
  for (int i = 0; i < LANES; i++)
    if (ISINF(result[i])) result[i] = LIBM(pow)(a[i], b[i]);
  return result;
}

// SLEEF's pow overflows early too, for operands that have no simple limit.
static inline TYPED(vector) TYPED(power)(TYPED(vector) a, TYPED(vector) b) {
  const TYPED(vector) result = SLEEF(pow, u10)(a, b);
  const bool overflowed = ANY_LANE((result == (T)INFINITY) | (result == -(T)INFINITY));
  return overflowed ? TYPED(redo_infinite_powers)(a, b, result) : result;
}

static inline T TYPED(modulo)(T a, T b) {
  T rest = LIBM(fmod)(a, b);
  if (rest == 0) return LIBM(copysign)(0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// Agrees with the modulo, which floor(a / b) does not when the division rounds up.
static inline T TYPED(quotient)(T a, T b) {
  if (b == 0) return a / b;
  T rest = LIBM(fmod)(a, b);
  // Taking `rest` away rounds towards zero, which is one too high if it and b differ in sign.
  T whole = LIBM(rint)((a - rest) / b) - (T)(rest != 0 && (rest < 0) != (b < 0));
  return whole == 0 ? LIBM(copysign)(0, a / b) : whole;
}

static inline bool TYPED(is_close)(T a, T b, T rtol, T atol) {
  const bool is_within_tolerance = ABS(a - b) <= atol + rtol * ABS(b);
  return (a == b) | (is_within_tolerance & !ISINF(b));
}

#else // integers and bool

#define FOR_FLOAT NO
#define FOR_VECTOR NO
#define FOR_BITS ELEMENT
#define ISNAN(a) 0
#define ISINF(a) 0
#define ABS(a) (NEGATIVE(a) ? -(a) : (a))
#define WHOLE(rounding, a) (a)
#if KIND == SIGNED
#define NEGATIVE(a) ((a) < 0)
#else
#define NEGATIVE(a) 0
#endif

#endif

#if KIND == BOOLEAN

#define FOR_NUMBER NO
#define FOR_POWER NO
#define FOR_INTEGER NO
#define FOR_BOOL ELEMENT
#define STORED(value) ((value) != 0)
#define INVERT(a) ((a) ^ 1)

#elif KIND != FLOATING

#define FOR_NUMBER ELEMENT
#define FOR_POWER ELEMENT
#define FOR_INTEGER ELEMENT
#define FOR_BOOL NO
#define STORED(value) (value)
#define INVERT(a) (~(a))
#define POWER TYPED(power)

// Callers refuse a zero divisor. Dividing the lowest value by -1 would trap as well.
static inline T TYPED(modulo)(T a, T b) {
  if (b == 0 || (NEGATIVE(b) && b == (T)-1)) return 0;
  T rest = a % b;
  if (rest != 0 && NEGATIVE(rest ^ b)) return rest + b; // their signs differ
  return rest;
}

static inline T TYPED(quotient)(T a, T b) {
  if (b == 0 || (NEGATIVE(b) && b == (T)-1)) return a * b;
  const bool was_rounded_up = a % b != 0 && NEGATIVE(a ^ b); // C rounds towards zero
  return a / b - was_rounded_up;
}

static inline T TYPED(power)(T base, T exponent) {
  T result = 1;
  while (exponent > 0) {
    if (exponent & 1) result *= base;
    exponent >>= 1;
    base *= base;
  }
  return result;
}

// In both shifts, a count that is negative or too large moves every bit out.
static inline T TYPED(shift_left)(T a, T bits) {
  return (uint64_t)bits < 8 * sizeof(T) ? (T)((uint64_t)a << bits) : 0;
}

static inline T TYPED(shift_right)(T a, T bits) {
  const T sign_bits = NEGATIVE(a) ? -1 : 0;
  return (uint64_t)bits < 8 * sizeof(T) ? a >> bits : sign_bits;
}

#endif

LT_OPS(DEFINE_LOOP)

static void TYPED(install)(lt_kernel_table *table) { LT_OPS(ADD_ENTRY) }

#undef ID
#undef T
#undef KIND
#undef LIBM
#undef FOR_ALL
#undef FOR_NUMBER
#undef FOR_FLOAT
#undef FOR_VECTOR
#undef FOR_POWER
#undef FOR_INTEGER
#undef FOR_BITS
#undef FOR_BOOL
#undef STORED
#undef ISNAN
#undef ISINF
#undef ABS
#undef WHOLE
#undef NEGATIVE
#undef INVERT
#undef POWER
#undef SLEEF
#undef SLEEF_TO
#undef SLEEF_STEADY
#undef SLEEF_OF
#undef FULL_EXP
