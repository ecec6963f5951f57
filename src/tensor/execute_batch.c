// Runs a plan on batches: as one array where the sizes allow, and otherwise on stacks of the
// examples that have one shape. A failure asks for the call to be run on each example, which raises
// that example's own error.
#include "array/view.h"
#include "tensor/batch.h"
#include "tensor/plan.h"
#include "tensor/stacks.h"

static bool is_uniform(const lt_plan *plan) {
  for (int k = 0; k < plan->count; k++)
    if (lt_is_batch(plan->operands[k]) && plan->operands[k]->sizes->uneven) return false;
  return true;
}

// Every batch must take part in the loop, and every operand must have room for one more dim.
static bool can_stack(const lt_plan *plan) {
  for (int k = 0; k < plan->count; k++) {
    if (plan->core[k] == LT_WHOLE && lt_is_batch(plan->operands[k])) return false;
    if (plan->loop_dims + plan->core[k] == LT_MAX_DIMS) return false;
    if (lt_ndim(plan->operands[k]) == LT_MAX_DIMS) return false;
  }
  return true;
}

// The examples of a stack are one more loop dim. `pitch` is from one of them to the next.
static void align_stack(lt_array *aligned, const lt_plan *plan, int k, const lt_array *first,
                        int64_t pitch, const lt_array *out) {
  lt_start_view(aligned, first);
  if (plan->core[k] != LT_WHOLE) lt_add_dim(aligned, out->shape[0], pitch);
  lt_plan_align(plan, k, first, out->shape + 1, aligned);
}

static lt_status run_uniform(const lt_plan *plan, lt_tensor *result) {
  lt_array out = lt_stacked(result);
  lt_array operands[LT_PLAN_OPERANDS];
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    const lt_array first = lt_example(operand, 0);
    align_stack(&operands[k], plan, k, &first, lt_is_batch(operand) ? lt_numel(&first) : 0, &out);
  }
  return lt_plan_run_as_one(plan, result, &out, operands);
}

static lt_status run_stack(const void *argument, const lt_array *out, const lt_array *stacks) {
  const lt_plan *plan = argument;
  lt_array operands[LT_PLAN_OPERANDS];
  for (int k = 0; k < plan->count; k++) {
    const lt_array first = lt_selected(&stacks[k], 0, 0);
    align_stack(&operands[k], plan, k, &first, stacks[k].strides[0], out);
  }
  return plan->run(plan->args, out, operands);
}

static lt_status run_on_stacks(const lt_plan *plan, const lt_tensor *result) {
  const lt_stacking stacking = {.run = run_stack,
                                .args = plan,
                                .cost = plan->cost,
                                .inputs = plan->operands,
                                .input_count = plan->count,
                                .outputs = &result,
                                .output_count = 1};
  return lt_run_on_stacks(&stacking);
}

typedef struct {
  const lt_plan *plan;
  const lt_tensor *result;
} batch_job;

static lt_status run_examples(const void *argument, int64_t begin, int64_t end) {
  const batch_job *job = argument;
  const lt_plan *plan = job->plan;
  lt_array operands[LT_PLAN_OPERANDS];
  for (int64_t i = begin; i < end; i++) {
    lt_array out = lt_example(job->result, i);
    for (int k = 0; k < plan->count; k++) {
      lt_array example = lt_example(plan->operands[k], i);
      lt_start_view(&operands[k], &example);
      lt_plan_align(plan, k, &example, out.shape, &operands[k]);
    }
    LT_TRY(plan->run(plan->args, &out, operands));
  }
  return LT_OK;
}

static lt_status run_one_by_one(const lt_plan *plan, const lt_tensor *result) {
  const lt_sizes *largest = lt_largest_sizes(result->sizes, plan->operands, plan->count);
  const lt_effort effort = {.per_element = plan->cost, .per_run = LT_COST_OF_A_CALL};
  return lt_share_runs(&largest->runs, effort, run_examples, &(batch_job){plan, result});
}

// A promised operand is seen in the shape that it was planned in, so that its chain can be
// followed.
static lt_status run_many(const lt_plan *plan, const lt_tensor *result) {
  const lt_tensor *x = plan->operands[0];
  const lt_array rows = lt_joined_dims(x, lt_bit_length(x->sizes->uneven));
  return plan->run_many(plan->args, result, &rows, &x->sizes->runs);
}

static lt_status run_apart(const lt_plan *plan, const lt_tensor *result) {
  if (plan->run_many && !is_uniform(plan)) return run_many(plan, result);
  for (int k = 0; k < plan->count; k++) LT_TRY(lt_realise_tensor(plan->operands[k]));
  return can_stack(plan) ? run_on_stacks(plan, result) : run_one_by_one(plan, result);
}

bool lt_plan_runs_as_one(const lt_plan *plan, const lt_sizes *result) {
  if (result->count == 0) return false;
  return is_uniform(plan) ? can_stack(plan) : lt_plan_can_join(plan, result);
}

lt_status lt_plan_execute_batch(const lt_plan *plan, lt_tensor *result) {
  if (lt_plan_runs_as_one(plan, result->sizes))
    return is_uniform(plan) ? run_uniform(plan, result) : lt_plan_run_joined(plan, result);
  LT_TRY(lt_array_allocate(&result->array));
  if (result->sizes->count == 0) return LT_OK;
  return run_apart(plan, result) == LT_OK ? LT_OK : LT_PER_EXAMPLE;
}
