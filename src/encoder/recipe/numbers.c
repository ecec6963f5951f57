// A recipe's operations on numbers. Their loops give the same bits on every instruction set.
#include <math.h>

#include "encoder/recipe/workspace.h"
#include "kernel/kernel.h"

static lt_status fill(lt_instruction_call *call) {
  double *out = call->out;
  for (int64_t i = 0; i < call->rows.count; i++) out[i] = call->instruction->number;
  return LT_OK;
}

static lt_status check_op(const lt_instruction *instruction, lt_map_loop loop) {
  const lt_op_traits *traits = &lt_ops[instruction->op];
  const bool takes_booleans = traits->rule == LT_RULE_CHOICE || traits->rule == LT_RULE_FILL;
  if (loop && traits->operands == instruction->operand_count && !takes_booleans) return LT_OK;
  return lt_fail("%s cannot run on these operands", traits->name);
}

static lt_status map(lt_instruction_call *call) {
  const lt_op op = call->instruction->op;
  const lt_map_loop loop = lt_kernels.portable[op];
  LT_TRY(check_op(call->instruction, loop));
  const void *operands[LT_MAX_OPERANDS];
  for (int k = 0; k < lt_ops[op].operands; k++) operands[k] = lt_operand(call, k);
  bool flags[LT_FEATURE_GROUP];
  loop(lt_op_is_test(op) ? flags : call->out, operands, call->rows.count);
  if (lt_op_is_test(op)) lt_kernels.cast[LT_BOOL][LT_FLOAT64](call->out, flags, call->rows.count);
  return LT_OK;
}

// For the operations on bits. A gap gives a gap.
static lt_status map_integers(lt_instruction_call *call) {
  const lt_instruction *instruction = call->instruction;
  const lt_map_loop loop =
      lt_op_is_test(instruction->op) ? NULL : lt_kernels.map[instruction->op][LT_INT64];
  LT_TRY(check_op(instruction, loop));
  double *out = call->out;
  LT_EACH_ROW (call) {
    int64_t integers[LT_MAX_OPERANDS] = {0};
    bool has_gap = false;
    for (int64_t k = 0; k < instruction->operand_count; k++) {
      const double x = ((const double *)lt_operand(call, k))[call->row];
      has_gap |= isnan(x);
      if (!isnan(x)) LT_TRY(lt_scalar_store(lt_number(x), LT_INT64, &integers[k]));
    }
    int64_t result;
    loop(&result, (const void *[]){&integers[0], &integers[1], &integers[2], &integers[3]}, 1);
    if (!has_gap && !lt_fits_beside_gaps(result))
      return lt_fail("numbers are float64 in derive, which could round %" PRId64, result);
    out[call->row] = has_gap ? NAN : (double)result;
  }
  return LT_OK;
}

// It copies bits, so it serves instants too.
static lt_status choose(lt_instruction_call *call) {
  const double *mask = lt_operand(call, 0);
  const uint64_t *a = lt_operand(call, 1);
  const uint64_t *b = lt_operand(call, 2);
  uint64_t *out = call->out;
  for (int64_t i = 0; i < call->rows.count; i++) out[i] = mask[i] != 0 ? a[i] : b[i];
  return LT_OK;
}

static lt_status round_to_dtype(lt_instruction_call *call) {
  const double *x = lt_operand(call, 0);
  double *out = call->out;
  const lt_dtype dtype = call->instruction->dtype;
  LT_EACH_ROW (call) {
    const double number = x[call->row];
    out[call->row] = lt_is_float(dtype) ? lt_rounded_to(dtype, number) : trunc(number) + 0.0;
    if (!lt_is_float(dtype) && !isnan(number) && !lt_scalar_fits(lt_number(trunc(number)), dtype))
      return lt_fail("%s cannot hold %s", lt_dtype_name(dtype),
                     lt_scalar_text(lt_number(number)).chars);
  }
  return LT_OK;
}

// Counts the instruction's sorted numbers that come before each value.
static void rank(const lt_instruction_call *call, int64_t *ranks, lt_tie tie) {
  const lt_array *bounds = &call->instruction->numbers;
  memset(ranks, 0, call->rows.count * sizeof *ranks);
  if (bounds->data && bounds->shape[0] > 0)
    lt_kernels.rank[LT_FLOAT64](ranks, lt_operand(call, 0), call->rows.count, bounds->data,
                                bounds->shape[0], tie);
}

static lt_status find_among(lt_instruction_call *call) {
  int64_t below[LT_FEATURE_GROUP], through[LT_FEATURE_GROUP];
  double *out = call->out;
  rank(call, below, LT_TIE_LOW);
  rank(call, through, LT_TIE_HIGH);
  for (int64_t i = 0; i < call->rows.count; i++) out[i] = through[i] > below[i];
  return LT_OK;
}

// The flag says that intervals include their left ends. A gap gives a gap.
static lt_status bucketize(lt_instruction_call *call) {
  const double *x = lt_operand(call, 0);
  int64_t ranks[LT_FEATURE_GROUP];
  double *out = call->out;
  rank(call, ranks, call->instruction->flag ? LT_TIE_HIGH : LT_TIE_LOW);
  for (int64_t i = 0; i < call->rows.count; i++)
    out[i] = isnan(x[i]) ? NAN : (double)(ranks[i] + 1);
  return LT_OK;
}

const lt_operation lt_number_operations[] = {
    {"number", ">n", .run = fill},
    {"map", "n*>n", .run = map},
    {"map_integers", "n*>n", .run = map_integers},
    {"choose_numbers", "nnn>n", .run = choose},
    {"choose_instants", "nii>i", .run = choose},
    {"round_to_dtype", "n>n", .run = round_to_dtype},
    {"find_among", "n>n", .run = find_among},
    {"bucketize", "n>n", .run = bucketize},
    {0},
};
