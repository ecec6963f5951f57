// lt_parse_number for a field, after which some bytes may be read. The lengths of a column's
// numbers vary at random, so it has no loop over their digits, whose end the processor would
// mispredict.
#pragma once

#include <math.h>

#include "base/chars.h"
#include "base/integer.h"
#include "frame/number.h"
#include "frame/text/reals.h"

enum { LT_EXACT_DIGITS = 15 }; // any so many are exact in a double

// A bit for each byte that is no digit, among the first `count` or the first 32.
static inline uint64_t lt_non_digits(const char *text, size_t count) {
  const lt_chars first = lt_chars_at(text);
  const lt_chars second = lt_chars_at(text + LT_CHARS);
  const uint64_t bits = lt_bits_of((first < '0') | (first > '9')) |
                        lt_bits_of((second < '0') | (second > '9')) << LT_CHARS;
  return bits & (((uint64_t)1 << lt_min((int64_t)count, 2 * LT_CHARS)) - 1);
}

// The value of 0 to 8 digits. Each step joins neighbours: into pairs, fours, and then all eight.
static inline uint64_t lt_few_digits(const char *text, size_t count) {
  uint64_t x;
  memcpy(&x, text, sizeof x);
  const size_t half_of_the_shift = 4 * (8 - count); // a shift by 64 would be undefined
  x = (x << half_of_the_shift << half_of_the_shift) & 0x0f0f0f0f0f0f0f0fU;
  x = (10 * x + (x >> 8)) & 0x00ff00ff00ff00ffU;
  x = (100 * x + (x >> 16)) & 0x0000ffff0000ffffU;
  return (10000 * x + (x >> 32)) & 0xffffffffU;
}

// The value of 0 to LT_SAFE_DIGITS digits.
static inline uint64_t lt_digits(const char *text, size_t count) {
  const uint64_t eight_places = 100000000;
  if (count <= 8) return lt_few_digits(text, count);
  const size_t middle = lt_min((int64_t)count - 8, 8);
  const size_t high = count - 8 - middle;
  const uint64_t start =
      eight_places * lt_few_digits(text, high) + lt_few_digits(text + high, middle);
  return eight_places * start + lt_few_digits(text + count - 8, 8);
}

// For up to LT_SAFE_DIGITS digits, with a point among them. It is NaN in a rare hard case.
static inline double lt_decimal_value(const char *text, size_t length, size_t point) {
  const size_t decimals = length - point - 1;
  const uint64_t digits = lt_digits(text, point) * lt_power_of_ten((int)decimals) +
                          lt_digits(text + point + 1, decimals);
  if (length - 1 > LT_EXACT_DIGITS) return lt_nearest_double(digits, -(int)decimals);
  return (double)(int64_t)digits / (double)(int64_t)lt_power_of_ten((int)decimals);
}

// The text is not empty.
__attribute__((always_inline)) static inline lt_number_form
lt_parse_padded_number(lt_scalar *value, const char *text, size_t length, lt_number_style style,
                       lt_dtype rounded_for) {
  const size_t sign_length = text[0] == '-';
  const int64_t sign = 1 - 2 * (int64_t)sign_length;
  const char *digits = text + sign_length;
  const size_t count = length - sign_length;
  const uint64_t marks = lt_non_digits(digits, count);
  if (marks == 0) {
    const bool has_leading_zero = (digits[0] == '0') & (count > 1);
    if (count == 0 || count >= LT_SAFE_DIGITS || has_leading_zero)
      return lt_parse_number(value, text, length, style, rounded_for);
    *value = lt_integer(sign * (int64_t)lt_digits(digits, count));
    return LT_PLAIN_INTEGER;
  }
  const size_t point = __builtin_ctzll(marks);
  const bool has_only_a_point = marks == (uint64_t)1 << point && digits[point] == style.decimal;
  value->dtype = LT_FLOAT64;
  if (rounded_for == LT_FLOAT32) {
    if (lt_read_float(&value->as.f, text, length, style.decimal)) return LT_REAL_NUMBER;
  } else if (has_only_a_point && count > 1 && count - 1 <= LT_SAFE_DIGITS) {
    value->as.f = (double)sign * lt_decimal_value(digits, count, point);
    if (!isnan(value->as.f)) return LT_REAL_NUMBER;
  } else if (lt_read_double(&value->as.f, text, length, style.decimal)) {
    return LT_REAL_NUMBER;
  }
  return lt_parse_number(value, text, length, style, rounded_for);
}
