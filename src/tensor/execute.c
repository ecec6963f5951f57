// Runs a plan on plain tensors, and writes any result to a target.
#include "array/overlap.h"
#include "array/view.h"
#include "compute/map.h"
#include "defer/defer.h"
#include "tensor/plan.h"

static bool has_batch(const lt_plan *plan) {
  for (int k = 0; k < plan->count; k++)
    if (lt_is_batch(plan->operands[k])) return true;
  return false;
}

// Gives the result's shape, and each operand as `run` must see it.
static lt_status align_operands(const lt_plan *plan, int64_t *shape, lt_array *operands) {
  const int64_t *shapes[LT_PLAN_OPERANDS];
  for (int k = 0; k < plan->count; k++) shapes[k] = plan->operands[k]->array.shape;
  LT_TRY(lt_plan_shape(plan, shapes, shape));
  for (int k = 0; k < plan->count; k++) {
    lt_start_view(&operands[k], &plan->operands[k]->array);
    lt_plan_align(plan, k, &plan->operands[k]->array, shape, &operands[k]);
  }
  return LT_OK;
}

// The result has its sizes.
static lt_status execute_new_batch(const lt_plan *plan, lt_tensor *result) {
  const int64_t total = lt_total_elements(result->sizes);
  LT_TRY(lt_array_lay_out(&result->array, plan->dtype, 1, &total));
  LT_TRY(lt_set_labels(result, plan->labels));
  return lt_plan_execute_batch(plan, result);
}

static lt_status execute_new(const lt_plan *plan, lt_tensor *result) {
  result->weak = plan->weak;
  if (has_batch(plan)) {
    LT_TRY(lt_plan_sizes(plan, &result->sizes));
    return execute_new_batch(plan, result);
  }
  int64_t shape[LT_MAX_DIMS];
  lt_array operands[LT_PLAN_OPERANDS];
  LT_TRY(align_operands(plan, shape, operands));
  LT_TRY(lt_array_lay_out(&result->array, plan->dtype, plan->ndim, shape));
  LT_TRY(lt_set_labels(result, plan->labels));
  LT_TRY(lt_plan_provide(plan, &result->array, operands));
  if (lt_is_deferred(result)) return LT_OK;
  return plan->run(plan->args, &result->array, operands);
}

static bool writes_directly(const lt_plan *plan, const lt_array *target, const lt_array *operands) {
  if (target->dtype != plan->dtype || plan->writes == LT_WRITES_NEW) return false;
  if (plan->writes == LT_WRITES_ANY) return true;
  for (int k = 0; k < plan->count; k++)
    if (lt_may_overlap(target, &operands[k])) return false;
  return lt_is_contiguous(target);
}

static lt_status write_plain(const lt_plan *plan, const lt_tensor *target) {
  int64_t shape[LT_MAX_DIMS];
  lt_array operands[LT_PLAN_OPERANDS];
  LT_TRY(align_operands(plan, shape, operands));
  if (!lt_has_shape(&target->array, plan->ndim, shape))
    return lt_fail("the result has shape %s, but the target has %s",
                   lt_sizes_text(plan->ndim, shape).chars, lt_describe(target).chars);
  LT_TRY(lt_check_writable(&target->array));
  if (writes_directly(plan, &target->array, operands))
    return plan->run(plan->args, &target->array, operands);
  LT_SCOPED_ARRAY lt_array finished = {0};
  LT_TRY(lt_array_new(&finished, plan->dtype, plan->ndim, shape));
  LT_TRY(plan->run(plan->args, &finished, operands));
  return lt_copy(&target->array, &finished);
}

static lt_status write_batch(const lt_plan *plan, lt_tensor *target) {
  if (!has_batch(plan)) return LT_PER_EXAMPLE;
  if (!lt_is_batch(target)) return lt_fail("the result is a batch, but the target is not");
  LT_SCOPED_TENSOR lt_tensor finished = {0};
  LT_TRY(lt_plan_sizes(plan, &finished.sizes));
  if (!lt_sizes_equal(finished.sizes, target->sizes)) return LT_PER_EXAMPLE;
  const bool suits_run = plan->writes == LT_WRITES_ANY && lt_dtype_of(target) == plan->dtype;
  if (suits_run && lt_plan_runs_as_one(plan, target->sizes))
    return lt_plan_execute_batch(plan, target);
  LT_TRY(execute_new_batch(plan, &finished));
  return lt_follow(&target->array, &(lt_recipe){.kind = LT_RECIPE_CAST}, &finished.array);
}

// Makes `renamed` the target with the names that it gains from the result. If their ranks differ,
// the write will report that.
static lt_status name_like_result(lt_tensor *renamed, const lt_plan *plan,
                                  const lt_tensor *target) {
  lt_tensor_share(renamed, target);
  if (lt_ndim(target) != plan->ndim) return LT_OK;
  lt_label labels[LT_MAX_DIMS];
  for (int d = 0; d < plan->ndim; d++) labels[d] = (lt_label){.name = plan->labels[d].name};
  LT_TRY(lt_unify_all(labels, target));
  return lt_set_labels(renamed, labels);
}

// The target takes its new names only once all else has worked.
static lt_status execute_into(const lt_plan *plan, lt_tensor *target) {
  if (!lt_casts_implicitly(plan->dtype, lt_dtype_of(target)))
    return lt_fail("the result is %s, which the %s target cannot hold; convert one with to()",
                   lt_dtype_name(plan->dtype), lt_dtype_name(lt_dtype_of(target)));
  LT_SCOPED_TENSOR lt_tensor renamed = {0};
  LT_TRY(name_like_result(&renamed, plan, target));
  if (has_batch(plan) || lt_is_batch(target))
    LT_TRY(write_batch(plan, target));
  else
    LT_TRY(write_plain(plan, target));
  lt_swap_names(target, &renamed);
  return LT_OK;
}

lt_status lt_plan_execute(const lt_plan *plan, lt_tensor *result) {
  if (lt_is_target(result)) return execute_into(plan, result);
  return execute_new(plan, result);
}
