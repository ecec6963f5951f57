// The batch work of control flow: taking one step of some examples, and putting results together.
#pragma once

#include "tensor/tensor.h"

// Row `row` of each example at `positions`. All count from 0, and have been checked. A negative row
// counts from the end.
lt_status lt_batch_rows_at(lt_tensor *result, const lt_tensor *batch, const int64_t *positions,
                           int64_t count, int64_t row);

// What one branch, or one step of a loop, gave for the examples that took it.
typedef struct {
  const lt_tensor *values;  // a batch of `count`, or one tensor for them all
  const int64_t *positions; // of those examples in the result, from 0
  int64_t count;
} lt_part;

// Puts parts together as a batch of `count`, in which dtypes promote. Each example is in one part;
// or with `stacked` in any number, which become its rows. A part with no examples adds only to
// which dims are dynamic.
lt_status lt_batch_assemble(lt_tensor *result, const lt_part *parts, int64_t part_count,
                            int64_t count, bool stacked);
