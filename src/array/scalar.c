// Loading, checking and storing single values.
#include "array/scalar.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "kernel/kernel.h"

lt_scalar lt_scalar_load(lt_dtype dtype, const void *element) {
  lt_scalar value = {.dtype = dtype == LT_BOOL ? LT_BOOL : lt_widest(dtype)};
  lt_kernels.cast[dtype][value.dtype](&value.as, element, 1);
  return value;
}

double lt_scalar_double(lt_scalar value) {
  double number;
  lt_kernels.cast[value.dtype][LT_FLOAT64](&number, &value.as, 1);
  return number;
}

double lt_rounded_to(lt_dtype dtype, double x) {
  if (dtype == LT_FLOAT64) return x;
  lt_cell narrow;
  lt_kernels.cast[LT_FLOAT64][dtype](&narrow, &x, 1);
  return lt_scalar_load(dtype, &narrow).as.f;
}

static bool is_whole(double x) {
  if (fabs(x) < 0x1p52) return x == (double)(int64_t)x;
  return isfinite(x); // a double this large has no bits left for a fraction
}

bool lt_scalar_is_whole(lt_scalar value) {
  return value.dtype != LT_FLOAT64 || is_whole(value.as.f);
}

// The values of an integer dtype.
typedef struct {
  int64_t lowest;
  uint64_t highest;
  double end; // one past the highest, which a double holds exactly
} range;

static range range_of(lt_dtype dtype) {
  const bool is_signed = lt_dtype_kind(dtype) == LT_KIND_SIGNED;
  const int64_t value_bits = 8 * lt_dtype_size(dtype) - (is_signed ? 1 : 0);
  const uint64_t highest = UINT64_MAX >> (64 - value_bits);
  const uint64_t half_of_end = highest / 2 + 1; // highest + 1 could overflow
  return (range){.lowest = is_signed ? -(int64_t)highest - 1 : 0,
                 .highest = highest,
                 .end = 2 * (double)half_of_end};
}

static bool number_fits(double x, range r) {
  return x >= (double)r.lowest && x < r.end && is_whole(x);
}

bool lt_scalar_fits(lt_scalar value, lt_dtype dtype) {
  if (!lt_is_integer(dtype) || value.dtype == LT_BOOL) return true;
  range r = range_of(dtype);
  if (value.dtype == LT_FLOAT64) return number_fits(value.as.f, r);
  if (value.dtype == LT_INT64 && value.as.i < 0) return value.as.i >= r.lowest;
  return value.as.u <= r.highest;
}

static lt_status refuse(lt_scalar value, lt_dtype dtype) {
  return lt_fail("%s cannot hold %s", lt_dtype_name(dtype), lt_scalar_text(value).chars);
}

lt_status lt_scalar_store(lt_scalar value, lt_dtype dtype, void *element) {
  if (!lt_scalar_fits(value, dtype)) return refuse(value, dtype);
  lt_kernels.cast[value.dtype][dtype](element, &value.as, 1);
  return LT_OK;
}

// The quick way, for doubles. It stops at a block with a value that is very large, or does not fit.
static int64_t store_whole_numbers(char *out, lt_dtype to, const double *numbers, int64_t n) {
  enum { AT_ONCE = 512 };
  const range r = range_of(to);
  const double low = fmax((double)r.lowest, -0x1p50);
  const double high = fmin(r.end - 1, 0x1p50);
  for (int64_t done = 0; done < n; done += AT_ONCE) {
    int64_t block[AT_ONCE];
    const int64_t count = lt_min(AT_ONCE, n - done);
    if (!lt_kernels.whole_numbers(block, numbers + done, count, low, high)) return done;
    lt_kernels.cast[LT_INT64][to](out + done * lt_dtype_size(to), block, count);
  }
  return n;
}

// How many values fit before one does not. That one's refusal is left as the message.
static int64_t count_fitting(lt_dtype to, const char *values, lt_dtype from, int64_t n) {
  for (int64_t i = 0; i < n; i++) {
    const lt_scalar value = lt_scalar_load(from, values + i * lt_dtype_size(from));
    if (!lt_scalar_fits(value, to)) {
      refuse(value, to);
      return i;
    }
  }
  return n;
}

int64_t lt_store_checked(void *out, lt_dtype to, const void *values, lt_dtype from, int64_t n) {
  if (!lt_is_integer(to) || from == to) {
    lt_kernels.cast[from][to](out, values, n);
    return n;
  }
  const int64_t done = from == LT_FLOAT64 ? store_whole_numbers(out, to, values, n) : 0;
  const char *rest = (const char *)values + done * lt_dtype_size(from);
  const int64_t fitting = count_fitting(to, rest, from, n - done);
  lt_kernels.cast[from][to]((char *)out + done * lt_dtype_size(to), rest, fitting);
  return done + fitting;
}

static bool reads_back(const char *text, double x, lt_dtype dtype) {
  return lt_rounded_to(dtype, strtod(text, NULL)) == x;
}

// Replaces the locale's decimal point, which may be several bytes, in the text of a finite number.
static void use_dot(char *text) {
  char *point = text + strspn(text, "-0123456789");
  if (*point == '\0' || *point == 'e') return;
  const char *fraction = point + strcspn(point, "0123456789");
  memmove(point + 1, fraction, strlen(fraction) + 1);
  *point = '.';
}

lt_phrase lt_number_text(double x, lt_dtype dtype) {
  lt_phrase text = {"NaN"};
  if (isnan(x)) return text;
  if (fabs(x) < 1e20 && is_whole(x)) {
    snprintf(text.chars, sizeof text.chars, "%.0f", x);
    return text;
  }
  // Up to 15 digits always survive a normal double, and %g drops trailing zeros.
  const int fewest = dtype == LT_FLOAT64 && isnormal(x) ? DBL_DIG : 1;
  for (int digits = fewest; digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(text.chars, sizeof text.chars, "%.*g", digits, x);
    if (reads_back(text.chars, x, dtype)) break;
  }
  if (isfinite(x)) use_dot(text.chars);
  return text;
}

lt_phrase lt_scalar_text(lt_scalar value) {
  lt_phrase text = {""};
  switch (value.dtype) {
  case LT_BOOL: lt_phrase_add(&text, "%s", value.as.flag ? "true" : "false"); return text;
  case LT_INT64: lt_phrase_add(&text, "%" PRId64, value.as.i); return text;
  case LT_UINT64: lt_phrase_add(&text, "%" PRIu64, value.as.u); return text;
  default: return lt_number_text(value.as.f, LT_FLOAT64);
  }
}
