// Several elementwise steps in one pass. A block goes through them all while it is in the cache.
#pragma once

#include "array/array.h"
#include "kernel/kernel.h"

enum { LT_MOST_STEPS = 64, LT_MOST_INPUTS = 8 };

// It has no padding, so that two can be compared as bytes.
typedef struct {
  enum { LT_STEP_INPUT, LT_STEP_CONSTANT, LT_STEP_CAST, LT_STEP_MAP } kind;
  lt_dtype dtype;                // of its values
  lt_op op;                      // of a map
  lt_dtype work;                 // the dtype of that loop
  int operands[LT_MAX_OPERANDS]; // earlier steps; or for an input, its number
  lt_cell constant;              // of a constant, in `dtype`
} lt_step;

// The last step gives the result.
typedef struct {
  int count;
  lt_step steps[LT_MOST_STEPS];
} lt_chain;

int lt_step_operand_count(const lt_step *step);

// Gives the step's number, which is that of an equal one if there is one. There must be room.
int lt_chain_add(lt_chain *chain, lt_step step);

// `out` is contiguous, and overlaps no input. The inputs have its shape.
lt_status lt_chain_run(const lt_chain *chain, const lt_array *out, const lt_array *inputs);
