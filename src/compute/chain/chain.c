// Building a chain.
#include "compute/chain/chain.h"

#include <string.h>

#include "array/overlap.h"
#include "array/view.h"

int lt_step_operand_count(const lt_step *step) {
  switch (step->kind) {
  case LT_STEP_MAP: return lt_ops[step->op].operands;
  case LT_STEP_CAST: return 1;
  default: return 0;
  }
}

lt_dtype lt_operand_dtype(lt_op op, int operand, lt_dtype dtype) {
  lt_op_rule rule = lt_ops[op].rule;
  bool is_mask = (rule == LT_RULE_CHOICE && operand == 0) || (rule == LT_RULE_FILL && operand == 1);
  return is_mask ? LT_BOOL : dtype;
}

lt_dtype lt_result_dtype(lt_op op, lt_dtype dtype) {
  lt_op_rule rule = lt_ops[op].rule;
  bool gives_bool = rule == LT_RULE_TEST || rule == LT_RULE_COMPARE || rule == LT_RULE_NEAR;
  return gives_bool ? LT_BOOL : dtype;
}

int lt_op_cost(lt_op op) {
  enum { SIMPLE = 1, DIVISION = 4, FUNCTION = 12 };
  switch (op) {
  case LT_OP_div:
  case LT_OP_reciprocal:
  case LT_OP_sqrt: return DIVISION;
  case LT_OP_idiv:
  case LT_OP_mod:
  case LT_OP_pow: return FUNCTION;
  default: return lt_ops[op].rule == LT_RULE_REAL ? FUNCTION : SIMPLE;
  }
}

bool lt_is_constant(const lt_array *array) {
  for (int d = 0; d < array->ndim; d++) {
    const bool repeats = array->strides[d] == 0 && array->shape[d] > 0;
    if (!repeats && array->shape[d] != 1) return false;
  }
  return !lt_is_promised(array);
}

static int add_step(lt_chain *chain, lt_step step) {
  for (int k = 0; k < chain->count; k++)
    if (memcmp((const char *)&chain->steps[k], (const char *)&step, sizeof step) == 0) return k;
  chain->steps[chain->count] = step;
  return chain->count++;
}

static int add_constant(lt_chain *chain, const lt_array *input, lt_dtype dtype) {
  // Steps are compared as bytes, so the part of the cell that the value leaves alone must be zero.
  lt_step step = {.kind = LT_STEP_CONSTANT, .dtype = dtype, .constant.u = 0};
  if (input->dtype == dtype)
    memcpy(&step.constant, input->data, lt_dtype_size(dtype));
  else
    lt_kernels.cast[input->dtype][dtype](&step.constant, input->data, 1);
  return add_step(chain, step);
}

static int number_of_input(lt_chain *chain, const lt_array *input) {
  for (int k = 0; k < chain->input_count; k++)
    if (chain->inputs[k].storage == input->storage && lt_same_elements(&chain->inputs[k], input))
      return k;
  lt_borrow(&chain->inputs[chain->input_count], input);
  chain->indirect[chain->input_count] = NULL;
  return chain->input_count++;
}

int lt_chain_input(lt_chain *chain, const lt_array *input, lt_dtype dtype) {
  if (lt_is_constant(input)) return add_constant(chain, input, dtype);
  const int number = number_of_input(chain, input);
  return add_step(chain, (lt_step){.kind = LT_STEP_INPUT, .dtype = dtype, .operands = {number}});
}

int lt_chain_cast(lt_chain *chain, int step, lt_dtype dtype) {
  if (chain->steps[step].dtype == dtype) return step;
  return add_step(chain, (lt_step){.kind = LT_STEP_CAST, .dtype = dtype, .operands = {step}});
}

int lt_chain_map(lt_chain *chain, lt_op op, lt_dtype dtype, const int *operands) {
  const lt_dtype work = lt_computed_as(dtype);
  lt_step step = {.kind = LT_STEP_MAP, .dtype = lt_result_dtype(op, work), .op = op, .work = work};
  step.constant.u = 0;
  for (int k = 0; k < lt_ops[op].operands; k++) step.operands[k] = operands[k];
  // A half is rounded after each operation, as it would be if it were stored.
  return lt_chain_cast(chain, add_step(chain, step), lt_result_dtype(op, dtype));
}

void lt_chain_copy_steps(lt_chain *copy, const lt_chain *chain) {
  copy->count = chain->count;
  copy->input_count = chain->input_count;
  memcpy(copy->steps, chain->steps, chain->count * sizeof *chain->steps);
  for (int k = 0; k < chain->input_count; k++) copy->indirect[k] = chain->indirect[k];
}

void lt_chain_permute(lt_chain *chain, const int *order) {
  for (int k = 0; k < chain->input_count; k++)
    chain->inputs[k] = lt_permuted(&chain->inputs[k], order);
}
