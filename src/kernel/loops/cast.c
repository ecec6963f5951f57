// A loop for every pair of dtypes. Many take two steps, by way of float32 or int32.
#include "base/half.h"
#include "base/integer.h"
#include "kernel/loops/isa.h"

// clang-format off
#define INTEGERS(X) \
  X(INT8, int8_t) X(INT16, int16_t) X(INT32, int32_t) X(INT64, int64_t) \
  X(UINT8, uint8_t) X(UINT16, uint16_t) X(UINT32, uint32_t) X(UINT64, uint64_t)
// clang-format on

// S and D are the C types of the source and of the destination.
#define LOOP(from, S, to, D, converted)                                                            \
  static void from##_to_##to(void *restrict out, const void *restrict in, int64_t n) {             \
    for (int64_t i = 0; i < n; i++) {                                                              \
      const S x = ((const S *)in)[i];                                                              \
      ((D *)out)[i] = converted;                                                                   \
    }                                                                                              \
  }

// The same, but whole groups of elements go through a function of cast_avx2.h or cast_avx512.h.
#if IS_BASELINE
#define GROUPED_LOOP LOOP
#else
#if VECTOR_BYTES == 64
#include "kernel/loops/cast_avx512.h"
#else
#include "kernel/loops/cast_avx2.h"
#endif
#define GROUPED_LOOP(from, S, to, D, converted)                                                    \
  static void from##_to_##to(void *restrict out, const void *restrict in, int64_t n) {             \
    const int64_t left = n & (GROUP - 1);                                                          \
    LT_UNROLL                                                                                      \
    for (int64_t i = 0; i < n - left; i += GROUP)                                                  \
      group_##from##_to_##to((D *)out + i, (const S *)in + i);                                     \
    for (int64_t i = n - left; i < n; i++) {                                                       \
      const S x = ((const S *)in)[i];                                                              \
      ((D *)out)[i] = converted;                                                                   \
    }                                                                                              \
  }
#endif

// A cast to the middle dtype, or from it.
typedef struct {
  lt_cast_loop loop;
  int64_t size; // of an element of its other dtype
} cast_step;

// The middle dtype has four bytes.
static __attribute__((noinline)) void in_two_steps(char *out, const char *in, int64_t n,
                                                   cast_step first, cast_step second) {
  enum { PIECE = 512 };
  _Alignas(VECTOR_BYTES) union {
    float floats[PIECE];
    int32_t integers[PIECE];
  } middle;
  for (int64_t at = 0; at < n; at += PIECE) {
    const int64_t count = lt_min(PIECE, n - at);
    first.loop(&middle, in + at * first.size, count);
    second.loop(out + at * second.size, &middle, count);
  }
}

#define TWO_STEPS(from, S, to, D, first, second)                                                   \
  static void from##_to_##to(void *out, const void *in, int64_t n) {                               \
    in_two_steps(out, in, n, (cast_step){first, sizeof(S)}, (cast_step){second, sizeof(D)});       \
  }

// From integers.

// Each half of x goes into the mantissa of a double, so only the sum rounds. Before AVX-512 there
// is no vector instruction for the conversion.
static inline double int64_to_double(int64_t x) {
  const uint64_t biased = (uint64_t)x ^ (1ULL << 63);
  const double high = lt_double_from_bits(lt_double_bits(0x1p84) | biased >> 32);
  const double low = lt_double_from_bits(lt_double_bits(0x1p52) | (biased & UINT32_MAX));
  return (high - (0x1p84 + 0x1p63 + 0x1p52)) + low;
}

#define TO_DOUBLE(x) _Generic((x), int64_t : int64_to_double(x), default : (double)(x))

// Integers wrap, so one loop serves both the signed and the unsigned destination. NARROWED is a
// float32 from which to round to a half, with the result that rounding x itself would give.
#define LOOPS_FROM_INTEGER(from, S)                                                                \
  LOOP(from, S, BOOL, uint8_t, x != 0)                                                             \
  LOOP(from, S, UINT8, uint8_t, x)                                                                 \
  LOOP(from, S, UINT16, uint16_t, x)                                                               \
  LOOP(from, S, UINT32, uint32_t, x)                                                               \
  LOOP(from, S, UINT64, uint64_t, x)                                                               \
  LOOP(from, S, FLOAT32, float, x)                                                                 \
  LOOP(from, S, FLOAT64, double, TO_DOUBLE(x))                                                     \
  LOOP(from, S, NARROWED, float, sizeof x < 4 ? (float)x : lt_round_to_odd(TO_DOUBLE(x)))

INTEGERS(LOOPS_FROM_INTEGER) // NOLINT(bugprone-signed-char-misuse): int8 is a number

// From floats. A float truncates and saturates, and NaN goes to 0.

#define DEFINE_SATURATE(D, low, high)                                                              \
  static inline D saturate_##D(double x) {                                                         \
    if (x > (double)(low) && x < (double)(high)) return (D)x;                                      \
    if (x > 0) return high;                                                                        \
    return x < 0 ? (low) : 0;                                                                      \
  }

DEFINE_SATURATE(int32_t, INT32_MIN, INT32_MAX)
DEFINE_SATURATE(int64_t, INT64_MIN, INT64_MAX)
DEFINE_SATURATE(uint32_t, 0, UINT32_MAX)
DEFINE_SATURATE(uint64_t, 0, UINT64_MAX)

static inline int32_t clamp(int32_t x, int32_t low, int32_t high) {
  const int32_t raised = x > low ? x : low;
  return raised < high ? raised : high;
}

// The second step from a float to a narrow integer.
LOOP(CLAMP, int32_t, INT8, int8_t, clamp(x, INT8_MIN, INT8_MAX))
LOOP(CLAMP, int32_t, INT16, int16_t, clamp(x, INT16_MIN, INT16_MAX))
LOOP(CLAMP, int32_t, UINT8, uint8_t, clamp(x, 0, UINT8_MAX))
LOOP(CLAMP, int32_t, UINT16, uint16_t, clamp(x, 0, UINT16_MAX))

#define NARROW_LOOP(from, S, to, D) TWO_STEPS(from, S, to, D, from##_to_INT32, CLAMP_to_##to)

// Before AVX-512, vectors convert floats only to int32. That is tried first, and is usually enough.
// INT32_MIN marks a float that does not fit, and then all are converted again, one by one.
#define WIDE_LOOP(from, S, to, D, least)                                                           \
  static void from##_to_##to(void *restrict out, const void *restrict in, int64_t n) {             \
    const S *x = in;                                                                               \
    int32_t misfits = 0;                                                                           \
    for (int64_t i = 0; i < n; i++) {                                                              \
      const bool fits = (x[i] >= (least)) & (x[i] < (S)0x1p31);                                    \
      const int32_t whole = (int32_t)(fits ? x[i] : INT32_MIN);                                    \
      ((D *)out)[i] = whole;                                                                       \
      misfits |= whole == INT32_MIN;                                                               \
    }                                                                                              \
    if (!misfits) return;                                                                          \
    for (int64_t i = 0; i < n; i++) ((D *)out)[i] = saturate_##D(x[i]);                            \
  }

#define LOOPS_FROM_FLOAT(from, S)                                                                  \
  LOOP(from, S, BOOL, uint8_t, x != 0)                                                             \
  GROUPED_LOOP(from, S, INT32, int32_t, saturate_int32_t(x))                                       \
  NARROW_LOOP(from, S, INT8, int8_t)                                                               \
  NARROW_LOOP(from, S, INT16, int16_t)                                                             \
  NARROW_LOOP(from, S, UINT8, uint8_t)                                                             \
  NARROW_LOOP(from, S, UINT16, uint16_t)                                                           \
  WIDE_LOOP(from, S, INT64, int64_t, INT32_MIN)                                                    \
  WIDE_LOOP(from, S, UINT32, uint32_t, 0)                                                          \
  WIDE_LOOP(from, S, UINT64, uint64_t, 0)                                                          \
  LOOP(from, S, FLOAT32, float, x)                                                                 \
  LOOP(from, S, FLOAT64, double, x)

LOOPS_FROM_FLOAT(FLOAT32, float)
LOOPS_FROM_FLOAT(FLOAT64, double)
LOOP(FLOAT64, double, NARROWED, float, lt_round_to_odd(x))

// To and from halves.

GROUPED_LOOP(FLOAT16, uint16_t, FLOAT32, float, lt_from_float16(x))
GROUPED_LOOP(FLOAT32, float, FLOAT16, uint16_t, lt_to_float16(x))
GROUPED_LOOP(BFLOAT16, uint16_t, FLOAT32, float, lt_from_bfloat16(x))
GROUPED_LOOP(FLOAT32, float, BFLOAT16, uint16_t, lt_to_bfloat16(x))

#define LOOPS_TO_HALVES(from, S)                                                                   \
  TWO_STEPS(from, S, FLOAT16, uint16_t, from##_to_NARROWED, FLOAT32_to_FLOAT16)                    \
  TWO_STEPS(from, S, BFLOAT16, uint16_t, from##_to_NARROWED, FLOAT32_to_BFLOAT16)

INTEGERS(LOOPS_TO_HALVES)
LOOPS_TO_HALVES(FLOAT64, double)

#define LOOPS_FROM_HALVES(to, D)                                                                   \
  TWO_STEPS(FLOAT16, uint16_t, to, D, FLOAT16_to_FLOAT32, FLOAT32_to_##to)                         \
  TWO_STEPS(BFLOAT16, uint16_t, to, D, BFLOAT16_to_FLOAT32, FLOAT32_to_##to)

INTEGERS(LOOPS_FROM_HALVES)
LOOPS_FROM_HALVES(BOOL, uint8_t)
LOOPS_FROM_HALVES(FLOAT16, uint16_t)
LOOPS_FROM_HALVES(BFLOAT16, uint16_t)
LOOPS_FROM_HALVES(FLOAT64, double)

#define ENTRY(from, to, loop) table->cast[LT_##from][LT_##to] = from##_to_##loop;

// `signed_loops` is INT where the signed destinations have loops of their own, and otherwise UINT.
#define ENTRIES(from, signed_loops)                                                                \
  ENTRY(from, BOOL, BOOL)                                                                          \
  ENTRY(from, INT8, signed_loops##8)                                                               \
  ENTRY(from, INT16, signed_loops##16)                                                             \
  ENTRY(from, INT32, signed_loops##32)                                                             \
  ENTRY(from, INT64, signed_loops##64)                                                             \
  ENTRY(from, UINT8, UINT8)                                                                        \
  ENTRY(from, UINT16, UINT16)                                                                      \
  ENTRY(from, UINT32, UINT32)                                                                      \
  ENTRY(from, UINT64, UINT64)                                                                      \
  ENTRY(from, FLOAT16, FLOAT16)                                                                    \
  ENTRY(from, BFLOAT16, BFLOAT16)                                                                  \
  ENTRY(from, FLOAT32, FLOAT32)                                                                    \
  ENTRY(from, FLOAT64, FLOAT64)

#define ENTRIES_FROM_INTEGER(from, S) ENTRIES(from, UINT)

// Adding 1.5 * 2^52 rounds to a whole number and leaves it in the low bits. Before AVX-512 there is
// no vector instruction for the conversion.
static bool whole_numbers(int64_t *restrict out, const double *restrict x, int64_t n, double low,
                          double high) {
  typedef union {
    double number;
    int64_t bits;
  } word;
  const word shift = {.number = 0x1.8p52};
  int64_t faults = 0;
  for (int64_t i = 0; i < n; i++) {
    const word shifted = {.number = x[i] + shift.number};
    out[i] = shifted.bits - shift.bits;
    const bool is_whole = shifted.number - shift.number == x[i];
    faults += (is_whole & (x[i] >= low) & (x[i] <= high)) ? 0 : 1; // no branch, so it vectorises
  }
  return faults == 0;
}

INSTALLER(cast) {
  INTEGERS(ENTRIES_FROM_INTEGER)
  ENTRIES(FLOAT16, INT)
  ENTRIES(BFLOAT16, INT)
  ENTRIES(FLOAT32, INT)
  ENTRIES(FLOAT64, INT)
  memcpy(table->cast[LT_BOOL], table->cast[LT_UINT8], sizeof table->cast[LT_BOOL]);
  table->whole_numbers = whole_numbers;
}
