// Shifting or rolling short examples by a few rows. See ragged/outline.h.
#pragma once

#include "ragged/outline.h"

// Whether lt_slide_rows suits a result that has its sizes.
bool lt_can_slide(const lt_tensor *result, int dim, lt_each shift);

// `values` are contiguous, and have the result's dtype and sizes. The positions that open get the
// element `fill`; or if that is NULL, the rows that leave at the other end.
lt_status lt_slide_rows(const lt_tensor *result, const lt_array *values, int64_t shift,
                        const void *fill);
