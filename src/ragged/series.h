// Series whose settings differ between the examples. See ragged/outline.h.
#pragma once

#include "compute/series/rolling.h"
#include "ragged/outline.h"

typedef struct {
  lt_statistic statistic;
  lt_each window, min_count; // the latter is not negative
} lt_each_rolling;

lt_status lt_rolling_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each_rolling how,
                           int64_t examples);

// `alphas` is a batch of scalars.
lt_status lt_ewm_batch(lt_tensor *result, const lt_tensor *x, int dim, const lt_tensor *alphas);
