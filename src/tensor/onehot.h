// The one-hot family. Each takes batches, and a `result` that may be a target.
#pragma once

#include "compute/ids.h"
#include "kernel/kernel.h"
#include "tensor/tensor.h"

typedef struct {
  lt_dtype dtype;
  lt_extent classes; // a negative size means as many as the largest id needs
  int64_t base;
  bool skip_unknown; // or, for buckets, NaN
  lt_scalar on, off;
  const char *name; // of the new dim
} lt_hot_options;

lt_status lt_one_hot_tensor(lt_tensor *result, const lt_tensor *ids, const lt_hot_options *options);
lt_status lt_multi_hot_tensor(lt_tensor *result, const lt_tensor *ids,
                              const lt_hot_options *options);
lt_status lt_segment_one_hot_tensor(lt_tensor *result, const lt_tensor *lens, const lt_tensor *ids,
                                    const lt_hot_options *options);

// Caffe2's pair: `entries` are values to match, or with `buckets` the bounds between them.
lt_status lt_columns_one_hot_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *lens,
                                    const lt_tensor *entries, bool buckets,
                                    const lt_hot_options *options);

lt_status lt_bucketize_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *bounds,
                              lt_tie tie, lt_dtype dtype);
