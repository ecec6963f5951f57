// The reduce family. Each takes batches, and a `result` that may be a target.
#pragma once

#include "defer/defer.h"
#include "tensor/tensor.h"

typedef struct {
  lt_dim_set dims;
  bool whole;   // the caller named no dims, so the result stands for a Lua value
  bool keepdim; // each reduced dim stays, with size 1
} lt_reduced_dims;

// `x` may be deferred.
lt_status lt_reduce_tensor(lt_tensor *result, lt_reduction reduction, const lt_tensor *x,
                           lt_reduced_dims dims, const lt_reduce_options *options,
                           lt_timing timing);

// `q` is a scalar, or a vector that gives the result a new first dim. The median is its 0.5.
lt_status lt_quantile_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *q,
                             lt_reduced_dims dims, const lt_reduce_options *options);
