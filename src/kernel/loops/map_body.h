// The elementwise loops of one dtype, given its ID, its C type T and its KIND. Included by map.c,
// which also defines LIBM and an integer of the SAME_WIDTH for a float, and the WIDTH in bits of an
// integer.
//
// FOR_x says which kind of loop the operations of domain x get. STORED turns a body's value into an
// element. The other macros and functions are what the bodies in kernel/ops.h call.

#include "kernel/loops/map_vector_body.h"

#define FOR_ALL ELEMENT

#if KIND == FLOATING

#define FOR_NUMBER ELEMENT
#define FOR_FLOAT ELEMENT
#define FOR_MATHS QUICK
#define FOR_DIVIDE QUICK
#define FOR_INTEGER NO
#define FOR_BITS NO
#define FOR_BOOL NO
#define STORED(value) (value)
#define ISNAN(a) ((a) != (a))
#define ISINF(a) (ABS(a) == INFINITY)
#define ABS(a) LIBM(fabs)(a)
#define SIGNBIT(a) (LIBM(copysign)(1, a) < 0)
#define WHOLE(rounding, a) LIBM(rounding)(a)

// SLEEF(name, error) is SLEEF's function with that bound on its error: u10 is 1.0 ulp. SLEEF_TO
// uses it up to a limit, and libm beyond. SLEEF_STEADY is the STEADY form that isa.h describes.
#define SLEEF PASTE(SLEEF_, ID)
#define SLEEF_TO(limit, name, a) TYPED(beyond)(limit, LIBM(name), a, SLEEF(name, u10)(a))
#define SLEEF_STEADY(name, a) SLEEF_OF(STEADY(name))(a)
#define SLEEF_OF(name) SLEEF(name, u10)

static inline VECTOR TYPED(root)(VECTOR a) {
  for (int i = 0; i < LANES; i++) a[i] = LIBM(sqrt)(a[i]);
  return a;
}

// A few of SLEEF's functions overflow early, so libm takes the lanes beyond their limit.
static inline VECTOR TYPED(beyond)(T limit, T (*exact)(T), VECTOR a, VECTOR result) {
  for (int i = 0; i < LANES; i++)
    if (ABS(a[i]) > limit) result[i] = exact(a[i]);
  return result;
}

#include "kernel/loops/map_special_body.h"

static __attribute__((cold, noinline)) VECTOR TYPED(redo_infinite_powers)(VECTOR a, VECTOR b,
                                                                          VECTOR result) {
  for (int i = 0; i < LANES; i++)
    if (ISINF(result[i])) result[i] = LIBM(pow)(a[i], b[i]);
  return result;
}

// SLEEF's pow overflows early too, for operands that have no simple limit.
static inline VECTOR TYPED(power)(VECTOR a, VECTOR b) {
  const VECTOR result = SLEEF(pow, u10)(a, b);
  const bool overflowed = ANY_LANE((result == (T)INFINITY) | (result == -(T)INFINITY));
  return overflowed ? TYPED(redo_infinite_powers)(a, b, result) : result;
}

#ifdef FMA_FLOAT32
#define FOR_POWER OWN_QUICK
#include "kernel/loops/map_power_body.h"
#else
#define FOR_POWER LANEWISE
#endif

static inline T TYPED(one_modulo)(T a, T b) {
  T rest = LIBM(fmod)(a, b);
  if (rest == 0) return LIBM(copysign)(0, b);
  return (rest < 0) != (b < 0) ? rest + b : rest;
}

// Agrees with the modulo, which floor(a / b) does not when the division rounds up.
static inline T TYPED(one_quotient)(T a, T b) {
  if (b == 0) return a / b;
  T rest = LIBM(fmod)(a, b);
  // Taking `rest` away rounds towards zero, which is one too high if it and b differ in sign.
  T whole = LIBM(rint)((a - rest) / b) - (T)(rest != 0 && (rest < 0) != (b < 0));
  return whole == 0 ? LIBM(copysign)(0, a / b) : whole;
}

static inline VECTOR TYPED(modulo)(VECTOR a, VECTOR b) {
  return TYPED(lane_by_lane)(TYPED(one_modulo), a, b);
}

static inline VECTOR TYPED(quotient)(VECTOR a, VECTOR b) {
  return TYPED(lane_by_lane)(TYPED(one_quotient), a, b);
}

static inline bool TYPED(is_close)(T a, T b, T rtol, T atol) {
  const bool is_within_tolerance = ABS(a - b) <= atol + rtol * ABS(b);
  return (a == b) | (is_within_tolerance & !ISINF(b));
}

#else // integers and bool

#define FOR_FLOAT NO
#define FOR_MATHS NO
#define SIGNBIT(a) NEGATIVE(a)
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
#define FOR_DIVIDE NO
#define FOR_POWER NO
#define FOR_INTEGER NO
#define FOR_BOOL ELEMENT
#define STORED(value) ((uint8_t)(value) != 0)
#define INVERT(a) ((a) ^ 1)

#elif KIND != FLOATING

#define FOR_NUMBER ELEMENT
#define FOR_POWER LANEWISE
#define FOR_INTEGER LANEWISE
#define FOR_BOOL NO
#define STORED(value) (value)
#define INVERT(a) (~(a))
#define UNSIGNED_T PASTE(PASTE(uint, WIDTH), _t)

#include "kernel/loops/map_divide_body.h"

// By repeated squaring. Callers refuse a negative exponent.
static inline VECTOR TYPED(power)(VECTOR base, VECTOR exponent) {
  VECTOR result = TYPED(blend)((words)((exponent & 1) != 0), base, (VECTOR){0} + 1);
  while (ANY_LANE(exponent > 1)) {
    exponent >>= 1;
    base *= base;
    result = TYPED(blend)((words)((exponent & 1) != 0), result * base, result);
  }
  return result;
}

typedef UNSIGNED_T TYPED(bits) __attribute__((vector_size(VECTOR_BYTES)));

// Brings in zeros. A count that is negative or too large moves every bit out. Vectors can shift
// each lane by its own count only if the lanes have 32 or 64 bits, so narrower ones move in steps.
ALWAYS_INLINE VECTOR TYPED(shift)(VECTOR a, VECTOR count, bool goes_left) {
  TYPED(bits) bits = (TYPED(bits))a;
  if (WIDTH >= 32) {
    const TYPED(bits) within = (TYPED(bits))count & (WIDTH - 1);
    bits = goes_left ? bits << within : bits >> within;
  } else {
    LT_UNROLL_FULLY
    for (int step = 1; step < WIDTH; step *= 2) {
      const TYPED(bits) moved = goes_left ? bits << step : bits >> step;
      const words stays = (words)((count & (T)step) == 0);
      bits = (TYPED(bits))TYPED(blend)(stays, (VECTOR)bits, (VECTOR)moved);
    }
  }
  return (VECTOR)bits & (VECTOR)((count & (T)-WIDTH) == 0);
}

static inline VECTOR TYPED(shift_left)(VECTOR a, VECTOR count) {
  return TYPED(shift)(a, count, true);
}

// A negative number is inverted before and after, which brings in ones.
static inline VECTOR TYPED(shift_right)(VECTOR a, VECTOR count) {
  const VECTOR sign_bits = (VECTOR)(a < 0);
  return TYPED(shift)(a ^ sign_bits, count, false) ^ sign_bits;
}

#endif

// NaN in either operand gives NaN. In this form, the first step is one instruction.
static inline T TYPED(minimum)(T a, T b) {
  const T smaller = a < b ? a : b;
  return ISNAN(a) ? a : smaller;
}

static inline T TYPED(maximum)(T a, T b) {
  const T larger = a > b ? a : b;
  return ISNAN(a) ? a : larger;
}

static inline T TYPED(clamp)(T a, T low, T high) {
  const T raised = a > low ? a : low;
  const T lowered = raised < high ? raised : high;
  const T unless_low = ISNAN(low) ? low : lowered;
  return ISNAN(a) ? a : unless_low;
}

LT_OPS(DEFINE_LOOP)

static void TYPED(install)(lt_kernel_table *table) { LT_OPS(ADD_ENTRY) }

#undef ID
#undef T
#undef KIND
#undef LIBM
#undef WIDTH
#undef UNSIGNED_T
#undef FOR_ALL
#undef FOR_NUMBER
#undef FOR_FLOAT
#undef FOR_MATHS
#undef SIGNBIT
#undef SAME_WIDTH
#undef FOR_DIVIDE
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
#undef SLEEF
#undef SLEEF_TO
#undef SLEEF_STEADY
#undef SLEEF_OF
