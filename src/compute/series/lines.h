// Applies a function to every line of an array, as contiguous values of one dtype.
#pragma once

#include "array/array.h"
#include "array/runs.h"
#include "kernel/along.h"

// A function gets as many lines at a time as have this many elements together, and at least one.
enum { LT_LINE_BATCH = 4096 };

// What to do with the lines, and what that needs.
typedef struct {
  lt_status (*apply)(const void *args, const lt_lines *lines);
  const void *args;
  lt_dtype read_as, write_as; // the dtypes of the lines' `in` and `out`
  int64_t scratch_bytes;      // for each element of the lines
  int cost;                   // simple operations for each element
} lt_line_function;

// A line runs over `dims` of x, and its results go to `out_dims` of the output. The other dims of
// the two have as many positions, which pair up in row-major order.
lt_status lt_for_each_line(const lt_line_function *function, const lt_array *out,
                           lt_dim_set out_dims, const lt_array *x, lt_dim_set dims);

// The lines along one dim of an array, or else the runs of a vector.
typedef struct {
  const lt_array *out, *x;
  int dim;
  const lt_runs
      *runs; // uneven; or NULL. With runs, both arrays are contiguous vectors of one length.
} lt_lines_of;

// For a function that needs no scratch, and takes lines with starts. Such a line may be empty.
lt_status lt_for_lines_of(const lt_line_function *function, lt_lines_of lines);
