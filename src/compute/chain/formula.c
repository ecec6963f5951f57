// Inputs and constants may lie between the steps of a formula, since they wait for nothing.
#include "compute/chain/formula.h"

enum { NO_STEP = -1 };

static bool is_arithmetic(const lt_step *step) {
  if (step->kind != LT_STEP_MAP || !lt_formula_loops[step->work]) return false;
  switch (step->op) {
  case LT_OP_add:
  case LT_OP_sub:
  case LT_OP_mul:
  case LT_OP_div:
  case LT_OP_neg:
  case LT_OP_square: return true;
  default: return false;
  }
}

static bool has_operands(const lt_step *step) { return lt_step_operand_count(step) > 0; }

static bool is_a_square(const lt_step *step) {
  if (step->op == LT_OP_square) return true;
  return step->op == LT_OP_mul && step->operands[0] == step->operands[1];
}

static int count_of_reads(const lt_step *step) {
  return is_a_square(step) || step->op == LT_OP_neg ? 1 : 2;
}

static void set_times(lt_role *roles, const lt_chain *chain) {
  int next = NO_STEP; // that has operands
  for (int k = chain->count - 1; k >= 0; k--) {
    const lt_step *step = &chain->steps[k];
    roles[k] = (lt_role){.is_in_formula = is_arithmetic(step), .time = k};
    if (!has_operands(step)) continue;
    const bool next_is_alike =
        next != NO_STEP && roles[next].is_in_formula && chain->steps[next].work == step->work;
    if (roles[k].is_in_formula && next_is_alike) roles[k].time = roles[next].time;
    next = k;
  }
}

// `held` is the step whose values are in the registers, which can serve for one operand.
static void note_reads(lt_role *roles, const lt_step *step, bool is_in_formula, int held) {
  const int count = is_in_formula ? count_of_reads(step) : lt_step_operand_count(step);
  for (int j = 0; j < count; j++) {
    lt_role *operand = &roles[step->operands[j]];
    if (!is_in_formula) operand->is_read_by_loop = true;
    if (step->operands[j] == held)
      held = NO_STEP;
    else
      operand->is_stored = true;
  }
}

void lt_find_formulas(lt_role *roles, const lt_chain *chain) {
  set_times(roles, chain);
  int held = NO_STEP;
  for (int k = 0; k < chain->count; k++) {
    if (!has_operands(&chain->steps[k])) continue;
    note_reads(roles, &chain->steps[k], roles[k].is_in_formula, held);
    const bool goes_on = roles[k].time > k;
    held = goes_on ? k : NO_STEP;
    if (!goes_on) roles[k].is_stored = true;
  }
  roles[chain->count - 1].is_read_by_loop = true;
}

// `is_held_first` says whether the running value is the first operand, or the second.
static lt_code code_of(lt_op op, bool is_held_first) {
  switch (op) {
  case LT_OP_add: return is_held_first ? LT_CODE_ADD : LT_CODE_ADD_TO;
  case LT_OP_mul: return is_held_first ? LT_CODE_MULTIPLY : LT_CODE_MULTIPLY_INTO;
  case LT_OP_sub: return is_held_first ? LT_CODE_SUBTRACT : LT_CODE_SUBTRACT_FROM;
  default: return is_held_first ? LT_CODE_DIVIDE : LT_CODE_DIVIDE_INTO;
  }
}

static lt_instruction reading(lt_code code, int operand, const bool *is_one) {
  return (lt_instruction){.code = is_one[operand] ? code + 1 : code, .operand = operand};
}

// Gives where the next instruction goes.
static lt_instruction *write_step(lt_instruction *next, const lt_step *step, int held,
                                  const bool *is_one) {
  const int first = step->operands[0];
  const int second = step->operands[count_of_reads(step) - 1];
  if (held != first && held != second) {
    *next++ = reading(LT_CODE_LOAD, first, is_one);
    held = first;
  }
  if (is_a_square(step))
    *next++ = (lt_instruction){.code = LT_CODE_SQUARE};
  else if (step->op == LT_OP_neg)
    *next++ = (lt_instruction){.code = LT_CODE_NEGATE};
  else if (held == first)
    *next++ = reading(code_of(step->op, true), second, is_one);
  else
    *next++ = reading(code_of(step->op, false), first, is_one);
  return next;
}

int lt_write_formula(lt_instruction *formula, const lt_chain *chain, const lt_role *roles,
                     const bool *is_one, int last) {
  lt_instruction *next = formula;
  int held = NO_STEP;
  for (int k = 0; k <= last; k++) {
    if (roles[k].time != last) continue;
    next = write_step(next, &chain->steps[k], held, is_one);
    const lt_code store = k == last ? LT_CODE_FINISH : LT_CODE_STORE;
    if (roles[k].is_stored) *next++ = (lt_instruction){.code = store, .operand = k};
    held = k;
  }
  return (int)(next - formula);
}
