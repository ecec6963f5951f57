// Several elementwise steps over arrays of one shape. compute/chain/program.h runs them in one
// pass.
#pragma once

#include "array/indirect.h"
#include "kernel/kernel.h"

enum { LT_MOST_STEPS = 128, LT_MOST_INPUTS = 24 };

typedef enum { LT_STEP_INPUT, LT_STEP_CONSTANT, LT_STEP_CAST, LT_STEP_MAP } lt_step_kind;

// It is small and has no padding, so that two are quickly compared as bytes.
typedef struct {
  uint8_t kind;                      // an lt_step_kind
  uint8_t dtype;                     // of its values
  uint8_t op;                        // of a map
  uint8_t work;                      // the dtype of that map's loop
  uint8_t operands[LT_MAX_OPERANDS]; // earlier steps; or for an input, its number
  lt_cell constant;                  // of a constant, in `dtype`
} lt_step;

// The last step gives the result.
typedef struct {
  int count;
  int input_count;
  lt_step steps[LT_MOST_STEPS];
  lt_array inputs[LT_MOST_INPUTS]; // borrowed

  // For each input, the rows that it stands for, or NULL. A chain that has any must go through its
  // elements in order: its output is contiguous, and any reduced dims are neighbours.
  const lt_indirect *indirect[LT_MOST_INPUTS];
} lt_chain;

// The arrays are left unset, because clearing them would slow every small operation.
static inline void lt_chain_start(lt_chain *chain) {
  chain->count = 0;
  chain->input_count = 0;
}

static inline lt_dtype lt_chain_dtype(const lt_chain *chain) {
  return chain->steps[chain->count - 1].dtype;
}

// Each of these gives the number of a step, and adds none that the chain has already. There must be
// room. An input that is one value, repeated, is read at once.
int lt_chain_input(lt_chain *chain, const lt_array *input, lt_dtype dtype);
int lt_chain_cast(lt_chain *chain, int step, lt_dtype dtype);

// The operation works in `dtype`. Its operands have the dtypes that lt_operand_dtype gives for
// lt_computed_as(dtype).
int lt_chain_map(lt_chain *chain, lt_op op, lt_dtype dtype, const int *operands);

// The same steps. The caller sets as many inputs.
void lt_chain_copy_steps(lt_chain *copy, const lt_chain *chain);

// Puts the dims of every input in this order.
void lt_chain_permute(lt_chain *chain, const int *order);

int lt_step_operand_count(const lt_step *step);

// The dtype that an operation's operand is cast to, when it computes in `dtype`.
lt_dtype lt_operand_dtype(lt_op op, int operand, lt_dtype dtype);
lt_dtype lt_result_dtype(lt_op op, lt_dtype dtype);

// Roughly how many additions take as long as the operation.
int lt_op_cost(lt_op op);

// Whether it has one stored element, seen at every position.
bool lt_is_constant(const lt_array *array);
