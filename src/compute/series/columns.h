// Applies a function to the lines along one dim, side by side. Along an outer dim they lie so
// already, and nothing need be transposed.
#pragma once

#include "array/array.h"
#include "kernel/along.h"

// What to do with the lines, and which lines it suits.
typedef struct {
  void (*apply)(const void *args, const lt_columns *columns);
  const void *args;
  lt_dtype dtype;     // of the columns' `in` and `out`
  int fewest;         // columns that it takes, at most LT_MOST_LANES
  int64_t short_line; // up to this length, it pays to put lines side by side that do not lie so
  int cost;           // simple operations for each element
} lt_column_function;

// Whether the lines are better taken side by side. The output has the shape of x.
bool lt_prefers_columns(const lt_column_function *function, const lt_array *out, const lt_array *x,
                        int dim);

// Call it only if lt_prefers_columns says so.
lt_status lt_for_each_column(const lt_column_function *function, const lt_array *out,
                             const lt_array *x, int dim);
