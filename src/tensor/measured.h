// The driver for an operation on one tensor whose result's shape is no plan, such as a convolution.
#pragma once

#include "tensor/stacks.h"

typedef struct {
  lt_measure measure; // which also refuses a shape that does not suit
  lt_run_stack run;   // it must take any count of leading dims, whether from a batch or not
  const void *args;   // for both
  lt_dtype dtype;     // of the result
  int cost;           // simple operations for each element
} lt_measured;

// x may be a batch.
lt_status lt_run_measured(lt_tensor *result, const lt_measured *how, const lt_tensor *x);
