// Reading and writing the elements of a selection. Both check its ids.
#pragma once

#include "compute/pick/selection.h"

// `out` is contiguous and of the selection's dtype.
LT_MUST_CHECK lt_status lt_gather(const lt_array *out, const lt_selection *selection);

// Writes or adds `values` to a selection from x, in order, so the last write wins. They are as many
// as it has elements, have x's dtype, and lie apart from x. On failure x is as it was.
LT_MUST_CHECK lt_status lt_scatter(const lt_array *x, lt_selection *selection,
                                   const lt_array *values, bool add);
