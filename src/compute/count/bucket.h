// Placing values among sorted bounds.
#pragma once

#include "array/array.h"
#include "kernel/kernel.h"

// The bounds, contiguous and in the dtype that the rank loop compares them with `x_dtype` in. They
// are rounded to a float x's dtype first, so that a bound of 0.1 equals a float32 0.1.
lt_status lt_prepare_bounds(lt_array *prepared, const lt_array *bounds, lt_dtype x_dtype);

// The same, but a float x is promoted to meet them, as in a comparison.
lt_status lt_prepare_unrounded(lt_array *prepared, const lt_array *bounds, lt_dtype x_dtype);

// Prepared bounds must be sorted, and free of NaN.
lt_status lt_check_bounds(const lt_array *bounds);

// The quickest loop for ranking `count` values among prepared bounds, with a low or a high tie.
lt_rank_loop lt_rank_loop_for(const lt_array *bounds, int64_t count);

lt_status lt_refuse_nan(const lt_array *x, const char *advice);

lt_status lt_bucketize(const lt_array *out, const lt_array *x, const lt_array *bounds, lt_tie tie);

// Where each value would go in a vector that is sorted, with any NaN last.
lt_status lt_search_sorted(const lt_array *out, const lt_array *x, const lt_array *sorted,
                           lt_tie tie);
