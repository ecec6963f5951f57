// What tensor/index.h has, for batches. See ragged/outline.h.
//
// The picks and the mask of an index may be batches, and so may the ends of its ranges. Picks of
// rank 0 serve as a position for each example.
#pragma once

#include "defer/defer.h"
#include "ragged/outline.h"
#include "tensor/index.h"

lt_status lt_index_batch_get(lt_tensor *result, const lt_tensor *x, const lt_index *index,
                             int64_t examples, lt_timing timing);

lt_status lt_narrow_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each from,
                          lt_each length, int64_t examples);
lt_status lt_flip_batch(lt_tensor *result, const lt_tensor *x, int dim);

// x is a batch. `value` may be deferred.
lt_status lt_index_batch_set(const lt_tensor *x, const lt_index *index, const lt_tensor *value);

// As lt_gather_tensor. It takes any tensors, and chooses the quicker way for batches.
lt_status lt_gather_any(lt_tensor *result, const lt_tensor *x, int dim, const lt_tensor *ids);

lt_status lt_scatter_batch(lt_tensor *x, int dim, const lt_tensor *ids, const lt_tensor *source,
                           bool add);
