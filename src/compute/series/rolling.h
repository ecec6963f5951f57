// A statistic of the window that ends at each element. Its time does not depend on the window.
#pragma once

#include "array/array.h"

typedef enum {
  LT_ROLLING_SUM,
  LT_ROLLING_MEAN,
  LT_ROLLING_MIN,
  LT_ROLLING_MAX,
  LT_ROLLING_STD,
} lt_statistic;

typedef struct {
  lt_statistic statistic;
  int64_t window;    // at least 1
  int64_t min_count; // of numbers in a window, below which its result is NaN
} lt_rolling;

// NaN is skipped. The output has the shape of x, and a float dtype.
lt_status lt_roll_along(const lt_array *out, const lt_array *x, int dim, lt_rolling how);
