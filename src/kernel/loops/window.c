// Short windows, by doubling. Two totals of k elements make one of 2 k, and one more element makes
// one of 2 k + 1. So the bits of the window's length give a few passes over a block. Nothing is
// ever subtracted, so a huge value or an infinity leaves no trace once it is out of the window.
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"
#include "kernel/series.h"

enum {
  BLOCK = 512, // elements, with those before its results that their windows need
  STRIDE = 16, // places that are numbered at a time
};

// The totals are doubles for sums, and otherwise of the dtype itself.
#define T float
#define TOTAL float
#define NAMED(name) name##_of_extremes_FLOAT32
#include "kernel/loops/window_body.h"

#define T float
#define TOTAL double
#define NAMED(name) name##_of_sums_FLOAT32
#include "kernel/loops/window_body.h"

#define T double
#define TOTAL double
#define NAMED(name) name##_FLOAT64
#include "kernel/loops/window_body.h"

static void roll_FLOAT32(const lt_lines *lines, int64_t begin, int64_t end, lt_rolling how) {
  if (how.statistic == LT_ROLLING_MIN || how.statistic == LT_ROLLING_MAX)
    roll_of_extremes_FLOAT32(lines, begin, end, how);
  else
    roll_of_sums_FLOAT32(lines, begin, end, how);
}

INSTALLER(window) {
  (void)table;
  lt_series_loops.roll[LT_FLOAT32] = roll_FLOAT32;
  lt_series_loops.roll[LT_FLOAT64] = roll_FLOAT64;
}
