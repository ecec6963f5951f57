// Ordering along a dim. It is stable, and NaN comes last in either direction.
#pragma once

#include "array/array.h"

// Writes the values in order; or with `positions`, where they were, counted from 1. Then the output
// may be shorter along `dim`, and gets only the first.
lt_status lt_sort(const lt_array *out, const lt_array *x, int dim, bool descending, bool positions);

// The quantiles of the elements in `dims`, interpolated as NumPy does. The output is contiguous. If
// there are several, they run along its `level_dim`.
lt_status lt_quantiles(const lt_array *out, int level_dim, const lt_array *x, lt_dim_set dims,
                       const double *q, int64_t count, bool skipnan, double when_empty);
