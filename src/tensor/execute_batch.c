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

// `uniform` is whether, within each batch, all the examples have one shape.
static lt_status count_examples(const lt_plan *plan, int64_t *count, bool *uniform) {
  *count = -1;
  *uniform = true;
  for (int k = 0; k < plan->count; k++) {
    const lt_sizes *sizes = plan->operands[k]->sizes;
    if (!sizes) continue;
    if (*count >= 0) LT_TRY(lt_check_counts(*count, sizes->count));
    *count = sizes->count;
    if (sizes->uneven) *uniform = false;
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
    for (int k = 0; k < plan->count; k++) shapes[k] = lt_sizes_in_example(plan->operands[k], i);
    if (lt_plan_shape(plan, shapes, lt_example_shape(*sizes, i)) != LT_OK) return LT_PER_EXAMPLE;
  }
  return lt_sizes_finish(*sizes);
}

static lt_status result_sizes(const lt_plan *plan, lt_sizes **sizes, bool *uniform) {
  int64_t count;
  LT_TRY(count_examples(plan, &count, uniform));
  if (*uniform) return uniform_sizes(plan, count, sizes);
  return uneven_sizes(plan, count, sizes);
}

// Every batch must take part in the loop, and every operand must have room for one more dim.
static bool can_stack(const lt_plan *plan) {
  for (int k = 0; k < plan->count; k++) {
    if (plan->core[k] == LT_WHOLE && lt_is_batch(plan->operands[k])) return false;
    if (plan->loop_dims + plan->core[k] == LT_MAX_DIMS) return false;
  }
  return true;
}

// `out` is all of the result, which has no storage yet.
static lt_status run_as_one(const lt_plan *plan, lt_tensor *result, lt_array *out,
                            const lt_array *operands) {
  LT_TRY(lt_plan_provide(plan, out, operands));
  result->array.storage = out->storage;
  result->array.data = out->data;
  if (lt_is_deferred(result)) return LT_OK;
  return plan->run(plan->args, out, operands) == LT_OK ? LT_OK : LT_PER_EXAMPLE;
}

// Examples of one shape are one more loop dim.
static lt_status run_stacked(const lt_plan *plan, lt_tensor *result) {
  lt_array out = lt_stacked(result);
  lt_array operands[LT_PLAN_OPERANDS];
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    lt_array first = lt_example(operand, 0);
    lt_start_view(&operands[k], &first);
    if (plan->core[k] != LT_WHOLE) {
      int64_t example_stride = lt_is_batch(operand) ? lt_numel(&first) : 0;
      lt_add_dim(&operands[k], out.shape[0], example_stride);
    }
    lt_plan_align(plan, k, &first, out.shape + 1, &operands[k]);
  }
  return run_as_one(plan, result, &out, operands);
}

// Whether operand `k` has one row for each row of the result, or is the same for them all.
static bool goes_by_rows(const lt_plan *plan, int k, const lt_sizes *result) {
  const lt_tensor *operand = plan->operands[k];
  int row_dim = (int)plan->dims[0].from[k];
  if (!lt_is_batch(operand)) return row_dim < 0 || operand->array.shape[row_dim] == 1;
  if (row_dim != 0 || !lt_has_even_rows(operand->sizes)) return false;
  for (int64_t i = 0; i < result->count; i++)
    if (lt_example_rows(operand->sizes, i) != lt_example_rows(result, i)) return false;
  return true;
}

static bool can_join_rows(const lt_plan *plan, const lt_sizes *result) {
  if (plan->loop_dims == 0 || !lt_has_even_rows(result)) return false;
  for (int k = 0; k < plan->count; k++)
    if (!goes_by_rows(plan, k, result)) return false;
  return true;
}

// Examples that differ only in their first loop dim are one long array of rows.
static lt_status run_joined(const lt_plan *plan, lt_tensor *result) {
  lt_array out = lt_joined_rows(result);
  lt_array operands[LT_PLAN_OPERANDS];
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    lt_array rows = lt_is_batch(operand) ? lt_joined_rows(operand) : operand->array;
    lt_start_view(&operands[k], &rows);
    lt_plan_align(plan, k, &rows, out.shape, &operands[k]);
  }
  return run_as_one(plan, result, &out, operands);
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
  const lt_runs runs = {
      .starts = x->sizes->starts + begin,
      .count = end - begin,
      .width = job->result->sizes->starts[1], // the elements in each example of the result
  };
  lt_array out = lt_narrowed(&job->result->array, 0, begin * runs.width, runs.count * runs.width);
  return job->plan->run_many(job->plan->args, &out, &x->array, &runs);
}

// Among the result and the operands, the batch with the most elements.
static const lt_tensor *largest_batch(const lt_plan *plan, const lt_tensor *result) {
  const lt_tensor *largest = result;
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    if (lt_is_batch(operand) && operand->array.shape[0] > largest->array.shape[0])
      largest = operand;
  }
  return largest;
}

static lt_status run_each(const lt_plan *plan, const lt_tensor *result) {
  const batch_job job = {.plan = plan, .result = result};
  const int64_t count = result->sizes->count;
  const int64_t grain = lt_example_grain(largest_batch(plan, result)->sizes, plan->cost);
  if (plan->run_many && !result->sizes->uneven)
    return lt_parallel_for(count, grain, run_many_examples, &job);
  return lt_parallel_for(count, grain, run_examples, &job);
}

lt_status lt_plan_execute_batch(const lt_plan *plan, lt_tensor *result) {
  bool uniform;
  LT_TRY(result_sizes(plan, &result->sizes, &uniform));
  const int64_t total = lt_total_elements(result->sizes);
  LT_TRY(lt_array_lay_out(&result->array, plan->dtype, 1, &total));
  LT_TRY(lt_set_labels(result, plan->labels));
  if (result->sizes->count == 0) return lt_array_allocate(&result->array);
  if (uniform && can_stack(plan)) return run_stacked(plan, result);
  if (can_join_rows(plan, result->sizes)) return run_joined(plan, result);
  for (int k = 0; k < plan->count; k++) LT_TRY(lt_realise_tensor(plan->operands[k]));
  LT_TRY(lt_array_allocate(&result->array));
  return run_each(plan, result) == LT_OK ? LT_OK : LT_PER_EXAMPLE;
}
