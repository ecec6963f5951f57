// Runs a plan on batches: as one array where the sizes allow, and otherwise one example at a time,
// with the examples shared among the threads. A failure asks for the call to be run on each
// example, which raises that example's own error.
#include "array/view.h"
#include "base/pool.h"
#include "tensor/batch.h"
#include "tensor/plan.h"

typedef struct {
  const lt_plan *plan;
  const lt_tensor *result;
} batch_job;

static lt_status count_examples(const lt_plan *plan, int64_t *count, bool *uniform) {
  *count = -1;
  *uniform = true;
  for (int k = 0; k < plan->count; k++) {
    const lt_sizes *sizes = plan->operands[k]->sizes;
    if (!sizes) continue;
    if (*count >= 0) LT_TRY(lt_check_counts(*count, sizes->count));
    *count = sizes->count;
    *uniform &= !sizes->uneven;
  }
  return LT_OK;
}

static lt_status uniform_sizes(const lt_plan *plan, int64_t count, lt_sizes **sizes) {
  const int64_t *shapes[LT_PLAN_OPERANDS];
  int64_t shape[LT_MAX_DIMS];
  for (int k = 0; k < plan->count; k++) shapes[k] = lt_sizes_of(plan->operands[k]);
  if (lt_plan_shape(plan, shapes, shape) != LT_OK) return LT_PER_EXAMPLE;
  return lt_sizes_uniform(sizes, count, plan->ndim, shape);
}

static lt_status uneven_sizes(const lt_plan *plan, int64_t count, lt_sizes **sizes) {
  LT_TRY(lt_sizes_new(sizes, count, plan->ndim));
  for (int64_t i = 0; i < count; i++) {
    const int64_t *shapes[LT_PLAN_OPERANDS];
    for (int k = 0; k < plan->count; k++) {
      const lt_tensor *operand = plan->operands[k];
      shapes[k] = operand->sizes ? lt_example_shape(operand->sizes, i) : operand->array.shape;
    }
    if (lt_plan_shape(plan, shapes, lt_example_shape(*sizes, i)) != LT_OK) return LT_PER_EXAMPLE;
  }
  return lt_sizes_finish(*sizes);
}

static bool can_stack(const lt_plan *plan) {
  for (int k = 0; k < plan->count; k++) {
    if (plan->core[k] == LT_WHOLE && lt_is_batch(plan->operands[k])) return false;
    if (plan->loop_dims + plan->core[k] == LT_MAX_DIMS) return false;
  }
  return true;
}

// Examples of one shape are one more loop dim.
static lt_status run_stacked(const lt_plan *plan, const lt_tensor *result) {
  lt_array out = lt_stacked(result), operands[LT_PLAN_OPERANDS];
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    lt_array first = lt_example(operand, 0);
    lt_start_view(&operands[k], &first);
    if (plan->core[k] != LT_WHOLE)
      lt_add_dim(&operands[k], out.shape[0], lt_is_batch(operand) ? lt_numel(&first) : 0);
    lt_plan_align(plan, k, &first, out.shape + 1, &operands[k]);
  }
  return plan->run(plan->args, &out, operands);
}

static bool goes_by_rows(const lt_plan *plan, int k, const lt_sizes *result) {
  const lt_tensor *operand = plan->operands[k];
  int own = (int)plan->dims[0].from[k];
  if (!lt_is_batch(operand)) return own < 0 || operand->array.shape[own] == 1;
  if (own != 0 || !lt_has_even_rows(operand->sizes)) return false;
  for (int64_t i = 0; i < result->count; i++)
    if (*lt_example_shape(operand->sizes, i) != *lt_example_shape(result, i)) return false;
  return true;
}

static bool can_join_rows(const lt_plan *plan, const lt_sizes *result) {
  if (plan->loop_dims == 0 || !lt_has_even_rows(result)) return false;
  for (int k = 0; k < plan->count; k++)
    if (!goes_by_rows(plan, k, result)) return false;
  return true;
}

// Examples that differ only in their first loop dim are one long array of rows.
static lt_status run_joined(const lt_plan *plan, const lt_tensor *result) {
  lt_array out = lt_joined_rows(result), operands[LT_PLAN_OPERANDS];
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    lt_array rows = lt_is_batch(operand) ? lt_joined_rows(operand) : operand->array;
    lt_start_view(&operands[k], &rows);
    lt_plan_align(plan, k, &rows, out.shape, &operands[k]);
  }
  return plan->run(plan->args, &out, operands);
}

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

static lt_status run_many_examples(const void *argument, int64_t begin, int64_t end) {
  const batch_job *job = argument;
  const lt_tensor *x = job->plan->operands[0];
  const lt_runs runs = {x->sizes->starts + begin, end - begin, job->result->sizes->starts[1]};
  lt_array out = lt_narrowed(&job->result->array, 0, begin * runs.width, runs.count * runs.width);
  return job->plan->run_many(job->plan->args, &out, &x->array, &runs);
}

static lt_status run_each(const lt_plan *plan, const lt_tensor *result) {
  const lt_tensor *largest = result;
  for (int k = 0; k < plan->count; k++)
    if (lt_is_batch(plan->operands[k]) &&
        plan->operands[k]->array.shape[0] > largest->array.shape[0])
      largest = plan->operands[k];
  lt_task task = plan->run_many && !result->sizes->uneven ? run_many_examples : run_examples;
  return lt_parallel_for(result->sizes->count, lt_example_grain(largest->sizes, plan->cost), task,
                         &(batch_job){plan, result});
}

lt_status lt_plan_batch_sizes(const lt_plan *plan, lt_sizes **sizes) {
  int64_t count;
  bool uniform;
  LT_TRY(count_examples(plan, &count, &uniform));
  return (uniform ? uniform_sizes : uneven_sizes)(plan, count, sizes);
}

lt_status lt_plan_execute_batch(const lt_plan *plan, lt_tensor *result) {
  int64_t count;
  bool uniform;
  LT_TRY(count_examples(plan, &count, &uniform));
  LT_TRY((uniform ? uniform_sizes : uneven_sizes)(plan, count, &result->sizes));
  LT_TRY(lt_batch_allocate(result, plan->dtype, plan->labels));
  if (count == 0) return LT_OK;
  lt_status status;
  if (uniform && can_stack(plan))
    status = run_stacked(plan, result);
  else if (can_join_rows(plan, result->sizes))
    status = run_joined(plan, result);
  else
    status = run_each(plan, result);
  return status == LT_OK ? LT_OK : LT_PER_EXAMPLE;
}
