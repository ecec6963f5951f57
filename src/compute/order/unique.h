// The distinct values of an array.
#pragma once

#include "compute/pick/mask.h"

// Gives them in order, with one NaN at most, and how often each occurs. `counts` may be NULL. The
// caller releases both, even after a failure.
lt_status lt_unique(lt_array *values, lt_array *counts, const lt_array *x);

// Allocates the lengths of the runs that start at the set bits. The first bit is set.
lt_status lt_measure_runs(lt_array *lengths, const lt_mask *starts);
