// Operations that read or write at ids. Dims count from 0, and have been checked.
#pragma once

#include "compute/ids.h"
#include "tensor/tensor.h"

// These three take batches.
lt_status lt_gather_tensor(lt_tensor *result, const lt_tensor *x, int dim, const lt_tensor *ids);
lt_status lt_embedding(lt_tensor *result, const lt_tensor *weights, const lt_tensor *ids,
                       int64_t base, const int64_t *padding);

// With `dtype` bool, whether each value is among the keys. With int64, its first position there.
lt_status lt_look_up_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *keys,
                            lt_dtype dtype, bool must_find);

// The inverse of a gather, on plain tensors.
lt_status lt_scatter_tensor(const lt_tensor *x, int dim, const lt_tensor *ids,
                            const lt_tensor *source, bool add);
