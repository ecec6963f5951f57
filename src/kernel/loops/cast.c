// A loop for every pair of dtypes.
#include "base/half.h"
#include "kernel/loops/isa.h"

// The two ways to an integer. A float truncates and saturates, and NaN goes to 0. An integer wraps.
// clang-format off
#define SATURATE(type, low, high, x) \
  ((x) != (x)            ? 0      : \
   (x) <= (double)(low)  ? (low)  : \
   (x) >= (double)(high) ? (high) : \
                           (type)(x))
// clang-format on
#define WRAP(type, low, high, x) ((type)(x))

// Loads an element that C can compute with as it is stored.
#define AS_IS(element) (+(element))

// A float from which to round to a half, with the result that rounding x itself would give.
#define NARROW(x) _Generic((x), float : (x), default : lt_round_to_odd((double)(x)))

// X(from, its C type, how to load it, to, its C type, the converted x)
// clang-format off
#define CASTS_FROM(X, from, S, load, to_integer) \
  X(from, S, load, BOOL,     uint8_t,  x != 0) \
  X(from, S, load, INT8,     int8_t,   to_integer(int8_t, INT8_MIN, INT8_MAX, x)) \
  X(from, S, load, INT16,    int16_t,  to_integer(int16_t, INT16_MIN, INT16_MAX, x)) \
  X(from, S, load, INT32,    int32_t,  to_integer(int32_t, INT32_MIN, INT32_MAX, x)) \
  X(from, S, load, INT64,    int64_t,  to_integer(int64_t, INT64_MIN, INT64_MAX, x)) \
  X(from, S, load, UINT8,    uint8_t,  to_integer(uint8_t, 0, UINT8_MAX, x)) \
  X(from, S, load, UINT16,   uint16_t, to_integer(uint16_t, 0, UINT16_MAX, x)) \
  X(from, S, load, UINT32,   uint32_t, to_integer(uint32_t, 0, UINT32_MAX, x)) \
  X(from, S, load, UINT64,   uint64_t, to_integer(uint64_t, 0, UINT64_MAX, x)) \
  X(from, S, load, FLOAT16,  uint16_t, lt_to_float16(NARROW(x))) \
  X(from, S, load, BFLOAT16, uint16_t, lt_to_bfloat16(NARROW(x))) \
  X(from, S, load, FLOAT32,  float,    (float)x) \
  X(from, S, load, FLOAT64,  double,   (double)x)

// Casts from the common dtypes are compiled for every instruction set, and the rest only once.
#define HOT_CASTS(X) \
  CASTS_FROM(X, BOOL,     uint8_t,  AS_IS,            WRAP) \
  CASTS_FROM(X, UINT8,    uint8_t,  AS_IS,            WRAP) \
  CASTS_FROM(X, INT32,    int32_t,  AS_IS,            WRAP) \
  CASTS_FROM(X, INT64,    int64_t,  AS_IS,            WRAP) \
  CASTS_FROM(X, FLOAT16,  uint16_t, lt_from_float16,  SATURATE) \
  CASTS_FROM(X, BFLOAT16, uint16_t, lt_from_bfloat16, SATURATE) \
  CASTS_FROM(X, FLOAT32,  float,    AS_IS,            SATURATE) \
  CASTS_FROM(X, FLOAT64,  double,   AS_IS,            SATURATE)

#define COLD_CASTS(X) \
  CASTS_FROM(X, INT8,     int8_t,   AS_IS,            WRAP) \
  CASTS_FROM(X, INT16,    int16_t,  AS_IS,            WRAP) \
  CASTS_FROM(X, UINT16,   uint16_t, AS_IS,            WRAP) \
  CASTS_FROM(X, UINT32,   uint32_t, AS_IS,            WRAP) \
  CASTS_FROM(X, UINT64,   uint64_t, AS_IS,            WRAP)
// clang-format on

#if IS_BASELINE
#define CASTS(X) HOT_CASTS(X) COLD_CASTS(X)
#else
#define CASTS HOT_CASTS
#endif

#define DEFINE_LOOP(from, S, load, to, D, converted)                                               \
  static void from##_to_##to(void *restrict out, const void *restrict in, int64_t n) {             \
    for (int64_t i = 0; i < n; i++) {                                                              \
      __auto_type x = load(((const S *)in)[i]);                                                    \
      ((D *)out)[i] = converted;                                                                   \
    }                                                                                              \
  }

CASTS(DEFINE_LOOP)

#define ADD_ENTRY(from, S, load, to, ...) table->cast[LT_##from][LT_##to] = from##_to_##to;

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
  CASTS(ADD_ENTRY)
  table->whole_numbers = whole_numbers;
}
