// Conversions to and from the two 16-bit float formats. Narrowing rounds to nearest even.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint32_t lt_float_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline float lt_float_from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t lt_double_bits(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline double lt_double_from_bits(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

enum {
  LT_FLOAT16_SIGN = 0x8000,
  LT_FLOAT16_MAGNITUDE = 0x7fff,
  LT_FLOAT16_INFINITY = 0x7c00, // also the mask of the exponent
  LT_FLOAT16_NAN = 0x7e00,
  LT_FLOAT16_LOST_BITS = 13, // of a float32's mantissa
  LT_FLOAT32_INFINITY = 0x7f800000,
  LT_FLOAT32_QUIET_BIT = 0x400000, // of a NaN
};

// Drops the low `count` bits, rounding to the nearest, with ties to even.
static inline uint32_t lt_round_off_bits(uint32_t bits, int count) {
  const uint32_t just_under_half = (1U << (count - 1)) - 1;
  const uint32_t is_odd = (bits >> count) & 1;
  return (bits + just_under_half + is_odd) >> count;
}

static inline float lt_from_float16(uint16_t half) {
  uint32_t shifted = (uint32_t)(half & LT_FLOAT16_MAGNITUDE) << LT_FLOAT16_LOST_BITS;
  // The exponents' biases differ by 112. The product corrects that, and normalises a subnormal.
  uint32_t magnitude = lt_float_bits(lt_float_from_bits(shifted) * 0x1p112F);
  if ((half & LT_FLOAT16_INFINITY) == LT_FLOAT16_INFINITY)
    magnitude = shifted | LT_FLOAT32_INFINITY;
  if ((half & LT_FLOAT16_MAGNITUDE) > LT_FLOAT16_INFINITY) magnitude |= LT_FLOAT32_QUIET_BIT;
  return lt_float_from_bits(magnitude | (uint32_t)(half & LT_FLOAT16_SIGN) << 16);
}

static inline uint16_t lt_to_float16(float value) {
  uint32_t sign = (lt_float_bits(value) >> 16) & LT_FLOAT16_SIGN;
  float magnitude = fabsf(value);
  if (isnan(value)) return sign | LT_FLOAT16_NAN;
  if (magnitude >= 65520) return sign | LT_FLOAT16_INFINITY; // it rounds past the largest, 65504
  // Floats just above 0.5 are 2^-24 apart, as subnormal halves are, so the addition rounds.
  if (magnitude < 0x1p-14F) return sign | (lt_float_bits(magnitude + 0.5F) - lt_float_bits(0.5F));
  uint32_t rebiased = lt_float_bits(magnitude) - (112U << 23);
  return sign | lt_round_off_bits(rebiased, LT_FLOAT16_LOST_BITS);
}

static inline float lt_from_bfloat16(uint16_t half) {
  return lt_float_from_bits((uint32_t)half << 16);
}

static inline uint16_t lt_to_bfloat16(float value) {
  uint32_t bits = lt_float_bits(value);
  // The quiet bit keeps a NaN from becoming an infinity when its low bits are dropped.
  return isnan(value) ? (bits | LT_FLOAT32_QUIET_BIT) >> 16 : lt_round_off_bits(bits, 16);
}

// Narrows towards the neighbour with an odd last bit, so that rounding the result again to a half
// gives what rounding the double once would. It keeps 13 bits of the mantissa: enough for that, and
// so few that a subnormal float32 holds them wherever a bfloat16 is not zero.
static inline float lt_round_to_odd(double value) {
  const uint64_t dropped = (1ULL << (52 - 13)) - 1;
  const uint64_t bits = lt_double_bits(value);
  const uint64_t carry = (bits & dropped) + dropped; // reaches the last bit kept, unless all are 0
  return (float)lt_double_from_bits((bits | carry) & ~dropped);
}
