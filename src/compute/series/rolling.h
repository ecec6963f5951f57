// A statistic of the window that ends at each element. Its time is linear whatever the window.
#pragma once

#include "compute/series/lines.h"
#include "kernel/series.h"

// Whether lt_roll_along can take the lines as runs.
static inline bool lt_rolls_in_runs(lt_rolling how) {
  return how.window <= LT_SHORT_WINDOW && how.statistic != LT_ROLLING_STD;
}

// NaN is skipped. The output has the shape of x, and a float dtype.
lt_status lt_roll_along(lt_lines_of lines, lt_rolling how);
