// Operations whose results run along one dim, and depend on the elements before or around them.
#pragma once

#include "compute/series/lines.h"

enum { LT_LONG_LINE = 1 << 15 }; // elements, which no longer fit the cache

lt_status lt_cumulate(lt_lines_of lines, bool multiply);

// The same down the columns of each run, as a matrix. Both vectors are contiguous.
bool lt_can_cumulate_runs(lt_dtype out, lt_dtype x, int64_t columns);
lt_status lt_cumulate_runs(lt_lines_of runs, int64_t columns, bool multiply);

lt_status lt_diff(const lt_array *out, const lt_array *x, int dim);

// The differences within each run of a vector. Both vectors are contiguous.
lt_status lt_diff_runs(const lt_array *out, const lt_runs *out_runs, const lt_array *x,
                       const lt_runs *runs);

// As runs, the lines must be shorter than LT_LONG_LINE.
lt_status lt_softmax(lt_lines_of lines, bool logarithm);
