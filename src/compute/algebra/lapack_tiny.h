// Runs a routine on many tiny matrices at once, with the loops of kernel/tiny.h.
#pragma once

#include "compute/algebra/lapack.h"
#include "kernel/tiny.h"

// The outputs or the inputs of a routine. Each is {matrices, rows, columns}.
typedef struct {
  int count;
  lt_array of[LT_MOST_FACTORS];
} lt_stacks;

// In one matrix of each stack.
int64_t lt_elements_in_matrices(const lt_stacks *stacks);

// The loop that stands in for the routine on such inputs; or NULL.
lt_tiny_loop lt_tiny_loop_for(lt_routine routine, const lt_stacks *in);

// Runs it on `count` matrices from `first`. Those that it does not mark are left for the routine.
lt_status lt_run_tiny(bool *is_done, lt_tiny_loop loop, const lt_stacks *out, const lt_stacks *in,
                      int64_t first, int64_t count);
