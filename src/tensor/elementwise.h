// The map family. Each takes batches, and a `result` that may be a target. Operands may be
// deferred.
#pragma once

#include "defer/defer.h"
#include "tensor/tensor.h"

lt_status lt_elementwise(lt_tensor *result, lt_op op, const lt_tensor *const *operands,
                         lt_timing timing);

// Either bound may be NULL.
lt_status lt_clamp(lt_tensor *result, const lt_tensor *x, const lt_tensor *low,
                   const lt_tensor *high, lt_timing timing);

// As x:to. The result is new.
lt_status lt_convert(lt_tensor *result, const lt_tensor *x, lt_dtype dtype, lt_timing timing);

// Whether a - b, between an unsigned tensor and a Lua number, would go below zero and wrap.
lt_status lt_difference_wraps(bool *wraps, const lt_tensor *const *operands);

// Broadcasts the source into the target. A tensor is cast as x:to casts; a Lua value must fit.
lt_status lt_assign(lt_tensor *target, const lt_tensor *source);

// Whether shapes and values are equal; for batches, in every example.
lt_status lt_equal(bool *equal, const lt_tensor *a, const lt_tensor *b);
