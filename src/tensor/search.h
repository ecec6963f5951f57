// Searching and counting. Only the first two take batches.
#pragma once

#include "kernel/kernel.h"
#include "tensor/tensor.h"

lt_status lt_searchsorted(lt_tensor *result, const lt_tensor *sorted, const lt_tensor *x,
                          lt_tie tie);

// With `dtype` bool, whether each value is among the keys. With int64, its first position there.
lt_status lt_look_up_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *keys,
                            lt_dtype dtype, bool must_find);

// `counts` may be NULL.
lt_status lt_unique_tensor(lt_tensor *values, lt_tensor *counts, const lt_tensor *x);

lt_status lt_nonzero_tensor(lt_tensor *result, const lt_tensor *x);
lt_status lt_bincount_tensor(lt_tensor *result, const lt_tensor *ids, lt_extent n, int64_t base);

// Into the bins between `given` edges, or if that is NULL into `bins` equal ones.
lt_status lt_histogram_tensor(lt_tensor *counts, lt_tensor *edges, const lt_tensor *x,
                              const lt_tensor *given, lt_extent bins);
