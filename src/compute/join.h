// Filling an array with runs of other arrays, or of zeros.
#pragma once

#include "array/array.h"
#include "array/runs.h"

// Fills a new contiguous array with the parts, one after another along `dim`. A part with one dim
// fewer than `out` takes one position. Casts as x:to does.
LT_MUST_CHECK lt_status lt_join(const lt_array *out, int dim, const lt_array *const *parts,
                                int64_t count);

// Copies x to a new contiguous array, but for zeros above diagonal k of the last two dims, or with
// `upper` below it.
LT_MUST_CHECK lt_status lt_copy_triangle(const lt_array *out, const lt_array *x, int64_t k,
                                         bool upper);

// The same for each run of a contiguous vector, as a matrix that has some columns.
LT_MUST_CHECK lt_status lt_copy_triangles_of_runs(const lt_array *out, const lt_array *x,
                                                  const lt_runs *runs, int64_t columns, int64_t k,
                                                  bool upper);
