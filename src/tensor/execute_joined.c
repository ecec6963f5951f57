// Examples that differ only in their first few loop dims are one long array of rows. Those dims are
// joined into the first, and the others among them are left with size 1, so the plan still fits.
#include "array/view.h"
#include "compute/map.h"
#include "defer/defer.h"
#include "tensor/batch.h"
#include "tensor/plan.h"

static int joined_dims(const lt_sizes *result) { return lt_bit_length(result->uneven); }

// Whether the operand has a row for each row of the result.
static bool has_own_rows(const lt_plan *plan, int k, const lt_sizes *result) {
  const lt_sizes *sizes = plan->operands[k]->sizes;
  const int joined = joined_dims(result);
  if (!sizes || sizes->uneven >> joined) return false;
  for (int d = 0; d < joined; d++) {
    if (plan->dims[d].from[k] != d) return false;
    if (!lt_each_equal(lt_dim_sizes(sizes, d), lt_dim_sizes(result, d), result->count))
      return false;
  }
  return true;
}

// Whether it has one row for all those of an example.
static bool has_one_row(const lt_plan *plan, int k, const lt_sizes *result) {
  const lt_tensor *operand = plan->operands[k];
  if (lt_is_batch(operand) && operand->sizes->uneven) return false;
  for (int d = 0; d < joined_dims(result); d++) {
    const int own = (int)plan->dims[d].from[k];
    if (own >= 0 && lt_sizes_of(operand)[own] != 1) return false;
  }
  return true;
}

static bool can_spread(const lt_plan *plan, const lt_sizes *result) {
  return plan->spreading != LT_SPREADS_NOT && lt_total_elements(result) > 0;
}

bool lt_plan_can_join(const lt_plan *plan, const lt_sizes *result) {
  if (!result->uneven || joined_dims(result) > plan->loop_dims) return false;
  for (int k = 0; k < plan->count; k++) {
    if (!has_one_row(plan, k, result)) {
      if (!has_own_rows(plan, k, result)) return false;
    } else if (lt_is_batch(plan->operands[k]) && !can_spread(plan, result)) {
      return false;
    }
  }
  return true;
}

// A table with the row of each example. Unless that is one element, it is as wide as the result's.
static lt_status table_of_rows(lt_array *table, const lt_plan *plan, int k, const lt_array *out) {
  const lt_tensor *operand = plan->operands[k];
  LT_TRY(lt_realise_tensor(operand));
  const lt_array first = lt_example(operand, 0);
  lt_array rows;
  lt_start_view(&rows, &first);
  lt_add_dim(&rows, operand->sizes->count, lt_numel(&first));
  if (lt_numel(&first) != 1) {
    lt_array one_row = lt_narrowed(out, 0, 0, 1);
    lt_plan_align(plan, k, &first, one_row.shape, &rows);
  }
  return lt_array_packed(table, &rows, rows.dtype);
}

static lt_status spread(lt_array *spread_out, const lt_plan *plan, int k, const lt_sizes *result,
                        const lt_array *out) {
  LT_SCOPED_ARRAY lt_array table = {0};
  LT_TRY(table_of_rows(&table, plan, k, out));
  lt_array starts = lt_array_over(result->runs.starts, LT_INT64, 1, &(int64_t){result->count + 1});
  starts.storage = (void *)result;
  const lt_recipe recipe = {.kind = LT_RECIPE_BY_RUNS};
  LT_TRY(lt_array_lay_out(spread_out, table.dtype, out->ndim, out->shape));
  LT_TRY(lt_promise_rows(spread_out, &recipe, (lt_array[]){table, starts}));
  return plan->spreading == LT_SPREADS_STORED ? lt_realise(spread_out) : LT_OK;
}

// The references that a call holds to its spread operands.
typedef struct {
  void *of[LT_PLAN_OPERANDS];
} held_storages;

static void release_held(held_storages *held) {
  for (int k = 0; k < LT_PLAN_OPERANDS; k++) lt_release(held->of[k]);
}

lt_status lt_plan_run_joined(const lt_plan *plan, lt_tensor *result) {
  const int joined = joined_dims(result->sizes);
  lt_array out = lt_joined_dims(result, joined);
  lt_array operands[LT_PLAN_OPERANDS];
  __attribute__((cleanup(release_held))) held_storages held = {0};
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    if (lt_is_batch(operand) && has_one_row(plan, k, result->sizes)) {
      operands[k].storage = NULL;
      const lt_status status = spread(&operands[k], plan, k, result->sizes, &out);
      held.of[k] = operands[k].storage;
      LT_TRY(status);
      continue;
    }
    const lt_array rows = lt_is_batch(operand) ? lt_joined_dims(operand, joined) : operand->array;
    lt_start_view(&operands[k], &rows);
    lt_plan_align(plan, k, &rows, out.shape, &operands[k]);
  }
  return lt_plan_run_as_one(plan, result, &out, operands);
}
