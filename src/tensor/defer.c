// Joins the chains of an operation's operands, and runs a chain as one more kind of plan.
#include "tensor/defer.h"

#include <string.h>

#include "compute/chain.h"
#include "compute/map.h"
#include "tensor/promote.h"

enum { WORTH_DEFERRING = 2048 }; // elements

_Static_assert((int)LT_MOST_INPUTS <= (int)LT_PLAN_OPERANDS, "a chain runs as a plan");

// A tensor that a chain reads. It has its elements.
typedef struct {
  lt_tensor tensor;
  int8_t from[LT_MAX_DIMS]; // its dim for each of the result's, or -1
} input;

struct lt_deferred {
  lt_chain chain;
  int input_count;
  input inputs[LT_MOST_INPUTS];
};

static void release_inputs(void *block) {
  lt_deferred *deferred = block;
  for (int k = 0; k < deferred->input_count; k++) lt_tensor_release(&deferred->inputs[k].tensor);
}

static lt_status run_chain(const void *chain, const lt_array *out, const lt_array *inputs) {
  return lt_chain_run(chain, out, inputs);
}

// The inputs were broadcast when they joined the chain, so the plan copies its loop dims from them.
static lt_status plan_chain(lt_plan *plan, const lt_tensor *t) {
  const lt_deferred *deferred = t->deferred;
  lt_plan_start(plan, run_chain, &deferred->chain, lt_dtype_of(t));
  plan->cost = deferred->chain.count;
  plan->loop_dims = lt_ndim(t);
  for (int k = 0; k < deferred->input_count; k++)
    lt_plan_operand(plan, &deferred->inputs[k].tensor, 0);
  for (int d = 0; d < plan->loop_dims; d++) {
    LT_TRY(lt_plan_add(plan, (lt_extent){0}, NULL));
    for (int k = 0; k < deferred->input_count; k++)
      plan->dims[d].from[k] = deferred->inputs[k].from[d];
  }
  return LT_OK;
}

lt_status lt_realise(const lt_tensor *t) {
  if (!t->deferred) return LT_OK;
  lt_plan plan;
  LT_TRY(plan_chain(&plan, t));
  LT_SCOPED_TENSOR lt_tensor computed = {0};
  // The shapes were checked when it was deferred, so trying each example would not help.
  if (lt_plan_execute(&plan, &computed) != LT_OK) return LT_ERROR;
  lt_tensor *writable = (lt_tensor *)t;
  lt_array_share(&writable->array, &computed.array);
  lt_release(writable->deferred);
  writable->deferred = NULL;
  return LT_OK;
}

static bool is_same_view(const lt_tensor *a, const lt_tensor *b) {
  const lt_array *x = &a->array;
  const lt_array *y = &b->array;
  return x->data == y->data && x->dtype == y->dtype && a->sizes == b->sizes &&
         lt_has_shape(x, y->ndim, y->shape) &&
         memcmp(x->strides, y->strides, x->ndim * sizeof *x->strides) == 0;
}

// Gives the number of the input that reads `tensor`, and adds one if there is none yet. The tensor
// is either the plan's operand, and `inner_from` is NULL; or an input of that operand's own chain,
// and `inner_from` gives its dim for each of the operand's.
static int add_input(lt_deferred *deferred, const lt_plan *plan, int operand,
                     const lt_tensor *tensor, const int8_t *inner_from) {
  int8_t from[LT_MAX_DIMS] = {0};
  for (int d = 0; d < plan->ndim; d++) {
    from[d] = plan->dims[d].from[operand];
    if (inner_from && from[d] >= 0) from[d] = inner_from[from[d]];
  }
  for (int k = 0; k < deferred->input_count; k++) {
    const input *known = &deferred->inputs[k];
    if (is_same_view(&known->tensor, tensor) && memcmp(known->from, from, sizeof from) == 0)
      return k;
  }
  input *added = &deferred->inputs[deferred->input_count];
  added->tensor = (lt_tensor){0};
  lt_tensor_share(&added->tensor, tensor);
  memcpy(added->from, from, sizeof from);
  return deferred->input_count++;
}

static int add_cast(lt_chain *chain, int step, lt_dtype dtype) {
  if (chain->steps[step].dtype == dtype) return step;
  return lt_chain_add(chain, (lt_step){.kind = LT_STEP_CAST, .dtype = dtype, .operands = {step}});
}

// Copies in the chain of a deferred operand, and gives the new number of its last step.
static int add_steps_of(lt_deferred *deferred, const lt_plan *plan, int operand) {
  const lt_deferred *source = plan->operands[operand]->deferred;
  int renumbered[LT_MOST_STEPS];
  int last = 0;
  for (int k = 0; k < source->chain.count; k++) {
    lt_step step = source->chain.steps[k];
    for (int j = 0; j < lt_step_operand_count(&step); j++)
      step.operands[j] = renumbered[step.operands[j]];
    if (step.kind == LT_STEP_INPUT) {
      const input *inner = &source->inputs[step.operands[0]];
      step.operands[0] = add_input(deferred, plan, operand, &inner->tensor, inner->from);
    }
    last = lt_chain_add(&deferred->chain, step);
    renumbered[k] = last;
  }
  return last;
}

static int add_constant(lt_chain *chain, const lt_tensor *value, lt_dtype dtype) {
  // Steps are compared as bytes, so the part of the cell that the cast leaves alone must be zero.
  lt_step step = {.kind = LT_STEP_CONSTANT, .dtype = dtype, .constant.u = 0};
  lt_kernels.cast[lt_dtype_of(value)][dtype](&step.constant, value->array.data, 1);
  return lt_chain_add(chain, step);
}

// Gives the step that has the operand's values in this dtype.
static int add_operand(lt_deferred *deferred, const lt_plan *plan, int operand, lt_dtype dtype) {
  const lt_tensor *t = plan->operands[operand];
  lt_chain *chain = &deferred->chain;
  if (t->deferred) return add_cast(chain, add_steps_of(deferred, plan, operand), dtype);
  if (lt_is_lua_value(t)) return add_constant(chain, t, dtype);
  int number = add_input(deferred, plan, operand, t, NULL);
  return lt_chain_add(chain,
                      (lt_step){.kind = LT_STEP_INPUT, .dtype = dtype, .operands = {number}});
}

static bool repeats_earlier_operand(const lt_plan *plan, int operand) {
  for (int k = 0; k < operand; k++)
    if (plan->operands[k] == plan->operands[operand]) return true;
  return false;
}

// Realises the deferred operands that should not join the chain of a result of `count` elements:
// those whose work broadcasting would repeat, and those that the chain has no room for.
static lt_status make_room(const lt_plan *plan, int64_t count) {
  int steps = plan->count + 2; // one for each operand, the operation, and a cast of its result
  int inputs = plan->count;
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    if (!operand->deferred || repeats_earlier_operand(plan, k)) continue;
    const int steps_with_it = steps + operand->deferred->chain.count;
    const int inputs_with_it = inputs - 1 + operand->deferred->input_count; // they replace it
    const bool is_broadcast = lt_numel(&operand->array) < count;
    if (is_broadcast || steps_with_it > LT_MOST_STEPS || inputs_with_it > LT_MOST_INPUTS) {
      LT_TRY(lt_realise(operand));
    } else {
      steps = steps_with_it;
      inputs = inputs_with_it;
    }
  }
  return LT_OK;
}

static void build_chain(lt_deferred *deferred, const lt_plan *plan, lt_op op, lt_dtype dtype) {
  const lt_dtype work = lt_computed_as(dtype);
  lt_step step = {.kind = LT_STEP_MAP,
                  .dtype = lt_result_dtype(op, work),
                  .op = op,
                  .work = work,
                  .constant.u = 0};
  for (int k = 0; k < plan->count; k++)
    step.operands[k] = add_operand(deferred, plan, k, lt_operand_dtype(op, k, work));
  // A half is rounded after each operation, as it would be if it were stored.
  add_cast(&deferred->chain, lt_chain_add(&deferred->chain, step), plan->dtype);
}

lt_status lt_defer(lt_tensor *result, const lt_plan *plan, lt_op op, lt_dtype dtype) {
  LT_TRY(lt_plan_describe(plan, result));
  const int64_t count = lt_numel(&result->array);
  if (count < WORTH_DEFERRING) {
    for (int k = 0; k < plan->count; k++) LT_TRY(lt_realise(plan->operands[k]));
    lt_tensor_release(result);
    return lt_plan_execute(plan, result);
  }
  LT_TRY(make_room(plan, count));
  LT_ALLOC(result->deferred, 1);
  result->deferred->chain.count = 0;
  result->deferred->input_count = 0;
  lt_on_release(result->deferred, release_inputs);
  build_chain(result->deferred, plan, op, dtype);
  return LT_OK;
}
