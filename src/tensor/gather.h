// Operations that read or write at ids. Dims count from 0, and have been checked.
#pragma once

#include "compute/pick/ids.h"
#include "defer/defer.h"
#include "tensor/tensor.h"

// These two take batches. `base` is the id of the first row, and `padding` is NULL or an id that
// stands for no row.
lt_status lt_gather_tensor(lt_tensor *result, const lt_tensor *x, int dim, const lt_tensor *ids);
lt_status lt_embedding(lt_tensor *result, const lt_tensor *weights, const lt_tensor *ids,
                       int64_t base, const int64_t *padding, lt_timing timing);

// The inverse of a gather, on plain tensors.
lt_status lt_scatter_tensor(lt_tensor *x, int dim, const lt_tensor *ids, const lt_tensor *source,
                            bool add);

// The values that a scatter writes to `target`: `source`, in the target's dtype and broadcast to
// `shape`, as an assignment would do it. They lie apart from the target, and are only to be read.
lt_status lt_values_to_scatter(lt_tensor *values, const lt_array *target, const lt_shape *shape,
                               const lt_tensor *source);

// Makes `renamed` the target of a scatter, with the names of the values but for the dim of the ids.
lt_status lt_name_like_values(lt_tensor *renamed, const lt_tensor *x, int dim,
                              const lt_tensor *values);
