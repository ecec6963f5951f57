// Writes to a small target that need no plan, as there is nothing to broadcast or to name. Each
// gives false, having changed nothing, if the write needs one after all, or would be an error.
#pragma once

#include "tensor/tensor.h"

enum { LT_SMALL_BELOW = 4096 }; // elements

bool lt_try_small_fill(const lt_array *target, lt_scalar value);

// The source may be deferred, and may overlap the target.
bool lt_try_small_assign(const lt_tensor *target, const lt_tensor *source);
