// Applies a function to every line of an array, as contiguous values of one dtype.
#pragma once

#include "array/array.h"

typedef struct {
  const void *in;
  void *out; // does not overlap `in`
  int64_t length, out_length;
  void *scratch; // `scratch_bytes` for each element of `in`
} lt_line;

typedef struct {
  lt_status (*apply)(const void *args, const lt_line *line);
  const void *args;
  lt_dtype read_as, write_as; // the dtypes of a line's `in` and `out`
  int64_t scratch_bytes;      // for each element of a line
  int cost;                   // simple operations for each element
} lt_line_function;

// A line runs over `dims` of x, and its results go to `out_dims` of the output. The other dims of
// the two have as many positions, which pair up in row-major order.
lt_status lt_for_each_line(const lt_line_function *function, const lt_array *out,
                           lt_dim_set out_dims, const lt_array *x, lt_dim_set dims);
