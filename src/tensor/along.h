// The along-a-dim family. Each takes batches. The dim counts from 0, and has been checked.
#pragma once

#include "tensor/tensor.h"

typedef enum {
  LT_CUMSUM,
  LT_CUMPROD,
  LT_DIFF,
  LT_SOFTMAX,
  LT_LOG_SOFTMAX,
  LT_SORT,
  LT_ARGSORT,
} lt_along;

// Only the two sorts heed `descending`.
lt_status lt_along_tensor(lt_tensor *result, lt_along op, const lt_tensor *x, int dim,
                          bool descending);

lt_status lt_topk(lt_tensor *values, lt_tensor *positions, const lt_tensor *x, lt_extent k, int dim,
                  bool largest);
