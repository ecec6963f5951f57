// Conversions to and from the two 16-bit float formats. Narrowing rounds to nearest even.
#pragma once

#include <math.h>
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

static inline float lt_from_float16(uint16_t half) {
  uint32_t shifted = (uint32_t)(half & 0x7fff) << 13;
  // The product corrects the exponent's bias, and normalises a subnormal on the way.
  uint32_t magnitude = lt_float_bits(lt_float_from_bits(shifted) * 0x1p112F);
  if ((half & 0x7c00) == 0x7c00) magnitude = shifted | 0x7f800000;
  return lt_float_from_bits(magnitude | (uint32_t)(half & 0x8000) << 16);
}

static inline uint16_t lt_to_float16(float value) {
  uint32_t sign = lt_float_bits(value) >> 16 & 0x8000;
  float magnitude = fabsf(value);
  if (isnan(value)) return sign | 0x7e00;
  if (magnitude >= 65520) return sign | 0x7c00;
  // Floats just above 0.5 are 2^-24 apart, as subnormal halves are, so the addition rounds.
  if (magnitude < 0x1p-14F) return sign | (lt_float_bits(magnitude + 0.5F) - lt_float_bits(0.5F));
  uint32_t bits = lt_float_bits(magnitude) - (112U << 23);
  return sign | (bits + 0xfff + (bits >> 13 & 1)) >> 13;
}

static inline float lt_from_bfloat16(uint16_t half) {
  return lt_float_from_bits((uint32_t)half << 16);
}

static inline uint16_t lt_to_bfloat16(float value) {
  uint32_t bits = lt_float_bits(value);
  return isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// Narrows towards the neighbour with an odd last bit, so that rounding the result again to a half
// gives what rounding the double once would.
static inline float lt_round_to_odd(double value) {
  float nearest = (float)value;
  if (nearest == value || isnan(value)) return nearest;
  uint32_t truncated = lt_float_bits(nearest) - (fabsf(nearest) > fabs(value));
  return lt_float_from_bits(truncated | 1);
}
