// Between a batch and its padded form: one array {count, largest sizes...} with a mask.
#pragma once

#include "tensor/tensor.h"

// Zero in the padding.
lt_status lt_batch_data(lt_tensor *result, const lt_tensor *batch);

// True on real elements, and of size 1 on static dims.
lt_status lt_batch_mask(lt_tensor *result, const lt_tensor *batch);

typedef struct {
  lt_scalar value;     // to pad with
  bool left;           // the padding goes before each example
  int64_t length;      // or -1 for that of the longest example
  int64_t multiple_of; // the length is rounded up to one
} lt_padding;

// Data and a mask together, with the first dim padded as asked. The mask is just {count, length}.
lt_status lt_batch_padded(lt_tensor *data, lt_tensor *mask, const lt_tensor *batch,
                          lt_padding padding);

// The inverse of data and sizes. No dim is dynamic but those that differ.
lt_status lt_batch_from_sizes(lt_tensor *result, const lt_tensor *data, const lt_tensor *sizes);

// `mask` has the leading dims of `data`, and may have size 1 on those that are not in `dims`.
lt_status lt_batch_from_padded(lt_tensor *result, const lt_tensor *data, const lt_tensor *mask,
                               lt_dim_set dims);
