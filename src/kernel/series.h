// The inner loops of series that need not go along a line element by element. They take many lines
// as one run of elements, so a short line costs no mispredicted branch.
#pragma once

#include "kernel/along.h"

// What is carried along a line. An extreme is NaN from the first NaN on.
typedef enum { LT_CARRY_LEAST, LT_CARRY_MOST, LT_CARRY_LATEST_NUMBER, LT_CARRY_COUNT } lt_carried;

typedef void (*lt_carry_loop)(const lt_lines *lines);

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

enum { LT_SHORT_WINDOW = 64 };

// Writes the results from `begin` up to `end`, counted through all the lines. The window is at most
// LT_SHORT_WINDOW, and the statistic is not std.
typedef void (*lt_window_loop)(const lt_lines *lines, int64_t begin, int64_t end, lt_rolling how);

// The loops for the instruction set in use. They have the dtypes of 4 and of 8 bytes; but those for
// windows and for the latest number have only the floats.
typedef struct {
  lt_carry_loop carry[LT_CARRY_COUNT][LT_DTYPE_COUNT];
  lt_window_loop roll[LT_DTYPE_COUNT];
} lt_series_table;

extern lt_series_table lt_series_loops;
