// Elementwise results that wait to be computed, so that those which feed one another take one pass.
//
// A deferred tensor has its dtype, shape and labels, but no elements. It shares its inputs, so none
// of them may be written to until it is realised or released.
#pragma once

#include "kernel/ops.h"
#include "tensor/plan.h"

// Takes the place of lt_plan_execute for an elementwise operation that works in `dtype`. The
// operands may be deferred too. A result too small to gain from waiting is computed at once.
lt_status lt_defer(lt_tensor *result, const lt_plan *plan, lt_op op, lt_dtype dtype);

// Gives a deferred tensor its elements, and leaves any other alone. Its value stays the same, which
// is why it may be const.
lt_status lt_realise(const lt_tensor *t);
