// Random numbers and evenly spaced ones.
#include <math.h>

#include "base/half.h"
#include "base/integer.h"
#include "kernel/draws.h"
#include "kernel/loops/isa.h"

enum {
  MANTISSA_BITS = 52, // of a double
  EXPONENT_BIAS = 1023,
};

// For x below 2^52. Only AVX-512 can convert a vector of 64-bit integers.
static inline double to_double(uint64_t x) {
  return lt_double_from_bits(x | lt_double_bits(0x1p52)) - 0x1p52;
}

static void fractions(double *out, int64_t n, uint64_t state, int digits) {
  const double unit = 1 / (double)((int64_t)1 << digits);
  for (int64_t i = 0; i < n; i++) {
    const uint64_t whole = lt_mix(state) >> (64 - digits);
    out[i] = (to_double(whole >> 32) * 0x1p32 + to_double(whole & UINT32_MAX)) * unit;
    state += LT_GOLDEN_RATIO;
  }
}

// The product of 96 bits is made of two, since vectors can multiply only 32 bits by 32.
static bool small_integers(uint64_t *out, int64_t n, uint64_t state, uint64_t low, uint32_t count) {
  uint64_t doubts = 0;
  for (int64_t i = 0; i < n; i++) {
    const uint64_t bits = lt_mix(state);
    const uint64_t upper = (bits >> 32) * count + ((bits & UINT32_MAX) * count >> 32);
    out[i] = low + (upper >> 32);
    doubts |= (upper & UINT32_MAX) - 1; // negative if the low 64 bits could be less than the count
    state += LT_GOLDEN_RATIO;
  }
  return doubts >> 63 == 0;
}

#ifdef FMA_FLOAT64
#define MULTIPLY_ADD fma
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

// The terms go from the highest power down.
ALWAYS_INLINE double polynomial(const double *terms, int count, double x) {
  double sum = terms[0];
  for (int k = 1; k < count; k++) sum = MULTIPLY_ADD(sum, x, terms[k]);
  return sum;
}

// x = m 2^e with m near 1, and ln m = 2 atanh s, where s = (m - 1) / (m + 1).
ALWAYS_INLINE double rough_log(double x) {
  static const double terms[] = {2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2};
  const uint64_t bits = lt_double_bits(x);
  const uint64_t one = lt_double_bits(1);
  const uint64_t biased_e = (bits + one - lt_double_bits(M_SQRT1_2)) >> MANTISSA_BITS;
  const double m = lt_double_from_bits(bits - (biased_e << MANTISSA_BITS) + one);
  const double s = (m - 1) / (m + 1);
  const double e = to_double(biased_e) - EXPONENT_BIAS;
  return e * M_LN2 + s * polynomial(terms, LT_COUNT_OF(terms), s * s);
}

// The sine of an angle within a quarter turn of 0, by Taylor's series.
ALWAYS_INLINE double rough_sine(double x) {
  static const double terms[] = {1. / 355687428096000,
                                 -1. / 1307674368000,
                                 1. / 6227020800,
                                 -1. / 39916800,
                                 1. / 362880,
                                 -1. / 5040,
                                 1. / 120,
                                 -1. / 6,
                                 1};
  return x * polynomial(terms, LT_COUNT_OF(terms), x * x);
}

// The angle is folded into the range of rough_sine while it is still an exact fraction of a turn.
static void rough_normals(double *restrict out, const double *restrict fractions, int64_t pairs) {
  for (int64_t i = 0; i < pairs; i++) {
    const double radius = sqrt(-2 * rough_log(1 - fractions[2 * i]));
    const double to_half_turn = 0.5 - fractions[2 * i + 1];
    const double for_cosine = fabs(to_half_turn) - 0.25;
    const double for_sine = copysign(0.25 - fabs(for_cosine), to_half_turn);
    out[2 * i] = radius * rough_sine(2 * M_PI * for_cosine);
    out[2 * i + 1] = radius * rough_sine(2 * M_PI * for_sine);
  }
}

// Narrower floats, and the points half way between them, are doubles whose low 28 bits are 0. So no
// rounding tells apart two doubles whose other bits are the same. The margin is 4 times the error
// that rough_normals allows.
static bool round_surely(const double *rough, int64_t n) {
  uint64_t differences = 0;
  for (int64_t i = 0; i < n; i++) {
    const double margin = fabs(rough[i]) * 0x1p-41 + 0x1p-44;
    differences |= lt_double_bits(rough[i] - margin) ^ lt_double_bits(rough[i] + margin);
  }
  return differences >> 28 == 0;
}

// A 32-bit count can be converted in vectors.
static void steps(double *out, int32_t n, double from, double step, int64_t first) {
  for (int32_t i = 0; i < n; i++) out[i] = from + ((double)first + i) * step;
}

static void whole_steps(int64_t *out, int64_t n, int64_t from, int64_t step) {
  for (int64_t i = 0; i < n; i++) {
    out[i] = from;
    from += step;
  }
}

INSTALLER(draw) {
  (void)table;
  lt_draw_loops = (lt_draw_table){.fractions = fractions,
                                  .small_integers = small_integers,
                                  .rough_normals = rough_normals,
                                  .round_surely = round_surely,
                                  .steps = steps,
                                  .whole_steps = whole_steps};
}
