// Evenly spaced values.
#pragma once

#include "array/array.h"

// Fills a vector with from, from + step, ... Both are int64, or both are float64. A value that the
// vector's dtype cannot hold is an error.
lt_status lt_fill_sequence(const lt_array *out, lt_scalar from, lt_scalar step);

// Fills a vector from `from` to exactly `to`, in equal steps.
lt_status lt_fill_evenly(const lt_array *out, double from, double to);
