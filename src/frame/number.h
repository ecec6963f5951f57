// Reading numbers from text: correctly rounded, and the same in every C locale.
#pragma once

#include <stddef.h>

#include "array/scalar.h"

typedef struct {
  char decimal;
  char thousands; // or 0; a space stands for the two no-break spaces too
} lt_number_style;

#define LT_PLAIN_NUMBERS ((lt_number_style){'.', 0})

typedef enum {
  LT_NOT_A_NUMBER,
  LT_PLAIN_INTEGER, // an int64
  LT_ODD_INTEGER,   // one that int64 would alter: it has leading zeros, or too many digits
  LT_REAL_NUMBER,   // a float64
} lt_number_form;

// The value is as near as a scalar can be. `rounded_for` is the dtype that a real number will be
// stored in, so that it is rounded only once.
lt_number_form lt_parse_number(lt_scalar *value, const char *text, size_t length,
                               lt_number_style style, lt_dtype rounded_for);

enum { LT_SAFE_DIGITS = 19 }; // any so many fit in a uint64

// For an exponent from 0 to LT_SAFE_DIGITS.
static inline uint64_t lt_power_of_ten(int exponent) {
  // clang-format off
  static const uint64_t powers[LT_SAFE_DIGITS + 1] = {
      1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
  // clang-format on
  return powers[exponent];
}

// The double nearest to integer * 10^exponent.
double lt_scaled_integer(__int128_t integer, int exponent);

// Whether the text is this lower-case word, in any case.
bool lt_is_word(const char *text, size_t length, const char *word);

// NA, N/A, NaN, null, #N/A and ?, in any case.
bool lt_is_missing_word(const char *text, size_t length);
