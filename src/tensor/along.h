// The along-a-dim family. Each takes batches. The dim counts from 0, and has been checked.
#pragma once

#include "compute/order/ranks.h"
#include "compute/series/rolling.h"
#include "tensor/tensor.h"

typedef enum {
  LT_CUMSUM,
  LT_CUMPROD,
  LT_CUMMAX,
  LT_CUMMIN,
  LT_DIFF,
  LT_SOFTMAX,
  LT_LOG_SOFTMAX,
  LT_SORT,
  LT_ARGSORT,
  LT_RANKS,
  LT_FILL_FORWARD,
  LT_ROLLING,
  LT_EWM,
} lt_along_op;

typedef struct {
  lt_along_op op;
  bool descending;    // for the two sorts
  lt_ties ties;       // for ranks
  lt_rolling rolling; // for rolling
  double alpha;       // for ewm
} lt_along;

lt_status lt_along_tensor(lt_tensor *result, lt_along how, const lt_tensor *x, int dim);

// The positions of the k largest values, or of the smallest.
lt_status lt_top_positions(lt_tensor *result, const lt_tensor *x, lt_extent k, int dim,
                           bool largest);
