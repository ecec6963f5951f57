// Short numbers are exact in integer arithmetic and one division. The C library takes the rest.
#include "frame/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "frame/string.h"

// A double's halfway cases have at most 767 digits, so later ones matter only by not being zero.
enum { MOST_DIGITS = 780, EXACT_POWERS = 23 };

// A number as far as it has been read.
typedef struct {
  const char *at, *end;
  uint64_t digits; // their value, with no regard to the point
  bool overflowed; // so `digits` is of no use
  int64_t count;   // of digits
  int64_t fraction_count;
  int64_t exponent; // as it was written
} scanner;

static bool take(scanner *s, char c) {
  if (s->at == s->end || *s->at != c) return false;
  s->at++;
  return true;
}

static int64_t take_digits(scanner *s) {
  const char *start = s->at;
  for (; s->at < s->end && lt_is_digit(*s->at); s->at++) {
    s->overflowed |= __builtin_mul_overflow(s->digits, 10, &s->digits);
    s->overflowed |= __builtin_add_overflow(s->digits, *s->at - '0', &s->digits);
  }
  s->count += s->at - start;
  return s->at - start;
}

static bool take_text(scanner *s, const char *text) {
  size_t length = strlen(text);
  if ((size_t)(s->end - s->at) < length || memcmp(s->at, text, length) != 0) return false;
  s->at += length;
  return true;
}

static bool take_mark(scanner *s, char thousands) {
  return take(s, thousands) ||
         (thousands == ' ' && (take_text(s, "\u00a0") || take_text(s, "\u202f")));
}

// Thousands marks must stand between groups of three.
static bool take_whole_part(scanner *s, char thousands) {
  int64_t first = take_digits(s);
  bool may_group = first >= 1 && first <= 3 && s->at[-first] != '0';
  while (thousands && take_mark(s, thousands))
    if (!may_group || take_digits(s) != 3) return false;
  return true;
}

static bool take_exponent(scanner *s) {
  bool negative = take(s, '-');
  if (!negative) take(s, '+');
  const char *start = s->at;
  for (; s->at < s->end && lt_is_digit(*s->at); s->at++)
    s->exponent = lt_min(10 * s->exponent + (*s->at - '0'), (int64_t)1 << 40);
  if (negative) s->exponent = -s->exponent;
  return s->at > start;
}

// Rewritten as digits and an exponent, the number has no point for a locale to disagree about.
static double convert_slowly(const scanner *s, const char *text, lt_dtype rounded_for) {
  char plain[MOST_DIGITS + 32];
  int64_t used = 0, exponent = s->exponent - s->fraction_count;
  for (int64_t seen = 0; seen < s->count; text++) {
    if (!lt_is_digit(*text)) continue;
    seen++;
    if (used < MOST_DIGITS && (used > 0 || *text != '0')) {
      plain[used++] = *text;
    } else if (used == MOST_DIGITS) {
      exponent++;
      if (*text != '0') plain[used - 1] = '1';
    }
  }
  if (used == 0) return 0;
  snprintf(plain + used, 32, "e%lld", (long long)exponent);
  return rounded_for == LT_FLOAT32 ? strtof(plain, NULL) : strtod(plain, NULL);
}

// Rounding twice differs from rounding once only from a point halfway between two floats.
static bool is_float32_tie(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return (bits & 0x1fffffff) == 0x10000000;
}

// Whether its digits and its power of ten are both exact in a double.
static bool is_quick(const scanner *s) {
  const int64_t exponent = s->exponent - s->fraction_count;
  return !s->overflowed && s->digits <= (uint64_t)1 << 53 && lt_abs(exponent) < EXACT_POWERS;
}

static double convert(const scanner *s, const char *text, lt_dtype rounded_for) {
  static const double powers[EXACT_POWERS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  int64_t exponent = s->exponent - s->fraction_count;
  if (!is_quick(s)) return convert_slowly(s, text, rounded_for);
  double digits = (double)(int64_t)s->digits;
  double x = exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
  return rounded_for == LT_FLOAT32 && is_float32_tie(x) ? convert_slowly(s, text, rounded_for) : x;
}

static lt_number_form finish_integer(lt_scalar *value, const scanner *s, const char *first,
                                     bool negative, lt_dtype rounded_for) {
  if (!s->overflowed && s->digits <= (uint64_t)INT64_MAX + negative) {
    *value = lt_integer((int64_t)(negative ? -s->digits : s->digits));
    return s->count > 1 && *first == '0' ? LT_ODD_INTEGER : LT_PLAIN_INTEGER;
  }
  if (!s->overflowed && !negative) {
    *value = (lt_scalar){LT_UINT64, {.u = s->digits}};
  } else {
    const double just_past_int64 = 0x1.0000000000001p63; // so that it cannot pass for the lowest
    const double magnitude = fmax(convert(s, first, rounded_for), just_past_int64);
    *value = lt_number(negative ? -magnitude : magnitude);
  }
  return LT_ODD_INTEGER;
}

// The commonest number by far: a few digits, and nothing else.
static bool is_short_integer(int64_t *value, const char *text, size_t length) {
  enum { SAFE_DIGITS = 18 };
  if (length == 0 || length > SAFE_DIGITS || (text[0] == '0' && length > 1)) return false;
  int64_t digits = 0;
  for (size_t i = 0; i < length; i++) {
    if (!lt_is_digit(text[i])) return false;
    digits = 10 * digits + (text[i] - '0');
  }
  *value = digits;
  return true;
}

lt_number_form lt_parse_number(lt_scalar *value, const char *text, size_t length,
                               lt_number_style style, lt_dtype rounded_for) {
  if (is_short_integer(&value->as.i, text, length)) {
    value->dtype = LT_INT64;
    return LT_PLAIN_INTEGER;
  }
  scanner s = {.at = text, .end = text + length};
  bool negative = take(&s, '-');
  if (!negative) take(&s, '+');
  const char *first = s.at;
  if (!take_whole_part(&s, style.thousands)) return LT_NOT_A_NUMBER;
  if (s.at == s.end && s.count > 0) return finish_integer(value, &s, first, negative, rounded_for);
  if (take(&s, style.decimal)) s.fraction_count = take_digits(&s);
  if (s.count == 0) {
    *value = lt_number(negative ? -INFINITY : INFINITY);
    bool infinite =
        lt_is_word(first, s.end - first, "inf") || lt_is_word(first, s.end - first, "infinity");
    return infinite ? LT_REAL_NUMBER : LT_NOT_A_NUMBER;
  }
  if ((take(&s, 'e') || take(&s, 'E')) && !take_exponent(&s)) return LT_NOT_A_NUMBER;
  if (s.at != s.end) return LT_NOT_A_NUMBER;
  double magnitude = convert(&s, first, rounded_for);
  *value = lt_number(negative ? -magnitude : magnitude);
  // A code such as 12e4567 is no number that a float can keep.
  bool lost = isinf(magnitude) && rounded_for == LT_FLOAT64;
  return lost ? LT_NOT_A_NUMBER : LT_REAL_NUMBER;
}

double lt_scaled_integer(__int128_t integer, int exponent) {
  const __uint128_t magnitude = integer < 0 ? -(__uint128_t)integer : (__uint128_t)integer;
  const uint64_t half_of_the_digits = 10000000000000000000U;
  scanner s = {.digits = (uint64_t)magnitude, .overflowed = magnitude >> 64, .exponent = exponent};
  char text[48] = "";
  if (!is_quick(&s))
    s.count = snprintf(text, sizeof text, "%" PRIu64 "%019" PRIu64,
                       (uint64_t)(magnitude / half_of_the_digits),
                       (uint64_t)(magnitude % half_of_the_digits));
  const double nearest = convert(&s, text, LT_FLOAT64);
  return integer < 0 ? -nearest : nearest;
}

// tolower would go by the locale.
static int in_lower_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool lt_is_word(const char *text, size_t length, const char *word) {
  if (strlen(word) != length) return false;
  for (size_t i = 0; i < length; i++)
    if (in_lower_case(text[i]) != word[i]) return false;
  return true;
}

bool lt_is_missing_word(const char *text, size_t length) {
  static const char *const words[] = {"na", "n/a", "nan", "null", "#n/a", "?"};
  for (int k = 0; k < LT_COUNT_OF(words); k++)
    if (lt_is_word(text, length, words[k])) return true;
  return false;
}
