// Counts values into bins, across the threads.
#pragma once

#include "array/array.h"

// Writes the bin, from 0, of each of up to LT_BLOCK values from `at`.
typedef lt_status (*lt_find_bins)(const void *source, int64_t at, int64_t n, int64_t *bins);

// Some values, and how to find the bin of each.
typedef struct {
  lt_find_bins find;
  const void *source; // for `find`
  int64_t count;      // of values
  int64_t bins;       // how many there are
} lt_binning;

// Allocates `counts`, with one for each bin. The caller releases it, even after a failure.
lt_status lt_count_bins(lt_array *counts, lt_binning binning);
