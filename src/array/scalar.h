// One value, held without loss, and the checks for storing it in a dtype.
#pragma once

#include "base/dtype.h"

// Room for one element of any dtype.
typedef union {
  uint8_t flag;
  int64_t i;
  uint64_t u;
  double f;
} lt_cell;

// The dtype is bool, int64, uint64 or float64.
typedef struct {
  lt_dtype dtype;
  lt_cell as;
} lt_scalar;

static inline lt_scalar lt_number(double value) {
  return (lt_scalar){.dtype = LT_FLOAT64, .as = {.f = value}};
}

static inline lt_scalar lt_integer(int64_t value) {
  return (lt_scalar){.dtype = LT_INT64, .as = {.i = value}};
}

static inline lt_scalar lt_boolean(bool value) {
  return (lt_scalar){.dtype = LT_BOOL, .as = {.flag = value}};
}

lt_scalar lt_scalar_load(lt_dtype dtype, const void *element);
double lt_scalar_double(lt_scalar value);
bool lt_scalar_is_whole(lt_scalar value);

// A float dtype rounds and bool tests for zero, so only an integer dtype can refuse a value.
bool lt_scalar_fits(lt_scalar value, lt_dtype dtype);
lt_status lt_scalar_store(lt_scalar value, lt_dtype dtype, void *element);

// Stores `n` values of dtype `from`, each as lt_scalar_store would. Gives how many fitted.
int64_t lt_store_checked(void *out, lt_dtype to, const void *values, lt_dtype from, int64_t n);

// The nearest value of a float dtype.
double lt_rounded_to(lt_dtype dtype, double x);

// With the fewest digits that read back as x in this float dtype, and with a dot in any locale.
lt_phrase lt_number_text(double x, lt_dtype dtype);
lt_phrase lt_scalar_text(lt_scalar value);
