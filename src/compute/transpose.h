// Copying an array whose memory runs across the rows of its copy.
#pragma once

#include "array/array.h"

// Whether reading the array in row-major order would use little of each cache line that it loads.
bool lt_is_crosswise(const lt_array *x);

// `out` is contiguous, and apart from x, which is crosswise and has the same dtype.
lt_status lt_copy_crosswise(const lt_array *out, const lt_array *x);
