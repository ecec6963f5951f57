// Runs an operation on many small examples at a time, whatever their shapes. Those of one shape are
// stacked along a new first dim, and the operation then sees an ordinary array.
#pragma once

#include "tensor/tensor.h"

// Every array has one more dim than an example, at the front. The outputs are contiguous.
typedef lt_status (*lt_run_stack)(const void *args, const lt_array *out, const lt_array *in);

enum { LT_MOST_STACKED_INPUTS = 32, LT_MOST_STACKED_OUTPUTS = 3 };

typedef struct {
  lt_run_stack run;
  const void *args;
  int cost; // simple operations for each element

  // A plain input is shared by all the examples.
  const lt_tensor *const *inputs;
  int input_count;

  // Batches that have their sizes and their memory.
  const lt_tensor *const *outputs;
  int output_count;
} lt_stacking;

LT_MUST_CHECK lt_status lt_run_on_stacks(const lt_stacking *stacking);

// Gives the shape of one example's result, from that example of each input.
typedef lt_status (*lt_measure)(const void *args, lt_shape *shape, const lt_tensor *inputs);

// Makes such an output. It measures just one example of each shape. There is at least one example,
// and a failure to measure it gives LT_PER_EXAMPLE.
lt_status lt_batch_measured(lt_tensor *result, lt_dtype dtype, lt_measure measure, const void *args,
                            const lt_tensor *const *inputs, int input_count);
