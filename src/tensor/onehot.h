// The one-hot family. Each takes batches, and a `result` that may be a target.
#pragma once

#include "compute/pick/ids.h"
#include "kernel/kernel.h"
#include "tensor/tensor.h"

typedef struct {
  lt_dtype dtype;    // of the result
  lt_extent classes; // a negative size means as many as the largest id needs
  int64_t base;      // the id of the first class
  bool skip_unknown; // an id of no class, or for buckets a NaN, sets nothing and is no error
  lt_scalar on, off; // the values for an id's own class, and for the others
  const char *name;  // of the new dim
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
