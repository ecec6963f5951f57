// Operations in which each result depends on the elements before it along a dim, or on their order.
// The output has the shape of x. Each takes time in proportion to the length, apart from sorting.
#pragma once

#include "compute/series/lines.h"

// The running maximum or minimum, in the dtype of x. From a NaN on, it is NaN.
lt_status lt_running_extreme(lt_lines_of lines, bool largest);

// Puts the latest number in place of each NaN.
lt_status lt_fill_forward(lt_lines_of lines);

static inline bool lt_is_valid_alpha(double alpha) { return alpha > 0 && alpha <= 1; }

// The exponentially weighted mean, for a valid alpha. The output is of a float dtype.
lt_status lt_weighted_mean(lt_lines_of lines, double alpha);
