// What tensor/join.h has, for batches. See ragged/outline.h.
#pragma once

#include "ragged/outline.h"

// `examples` is their number.
lt_status lt_cat_batches(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim,
                         int64_t examples);
lt_status lt_stack_batches(lt_tensor *result, const lt_tensor *const *parts, int64_t count, int dim,
                           const char *name, int64_t examples);

// `value` has rank 0.
lt_status lt_pad_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each before,
                       lt_each after, const lt_tensor *value, int64_t examples);
lt_status lt_shift_batch(lt_tensor *result, lt_dtype dtype, const lt_tensor *x, int dim,
                         lt_each shift, const lt_tensor *value, int64_t examples);

lt_status lt_roll_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each shift,
                        int64_t examples);
