// The place of each element in the order of its line, counted from 1.
#pragma once

#include "array/array.h"

// What equal values get: the mean, the least or the most of their places; the count of distinct
// values up to theirs; or each its own place, in the order in which they come.
typedef enum { LT_TIES_AVERAGE, LT_TIES_MIN, LT_TIES_MAX, LT_TIES_DENSE, LT_TIES_FIRST } lt_ties;

// The output is float64, with the shape of x. NaN stays NaN, and takes no place.
lt_status lt_ranks(const lt_array *out, const lt_array *x, int dim, lt_ties ties);
