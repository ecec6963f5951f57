// Joins the chains of an operation's operands, and runs a chain as one more kind of plan.
#include "tensor/defer.h"

#include <string.h>

#include "compute/chain.h"
#include "compute/map.h"
#include "tensor/promote.h"

enum { WORTH_DEFERRING = 2048 };

_Static_assert((int)LT_MOST_INPUTS <= (int)LT_PLAN_OPERANDS, "a chain runs as a plan");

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
  lt_deferred *d = block;
  for (int k = 0; k < d->input_count; k++) lt_tensor_release(&d->inputs[k].tensor);
}

static lt_status run_chain(const void *chain, const lt_array *out, const lt_array *inputs) {
  return lt_chain_run(chain, out, inputs);
}

lt_status lt_realise(const lt_tensor *t) {
  const lt_deferred *d = t->deferred;
  if (!d) return LT_OK;
  lt_plan plan;
  lt_plan_start(&plan, run_chain, &d->chain, lt_dtype_of(t));
  plan.cost = d->chain.count;
  for (int k = 0; k < d->input_count; k++) lt_plan_operand(&plan, &d->inputs[k].tensor, 0);
  for (; plan.loop_dims < lt_ndim(t); plan.loop_dims++) {
    LT_TRY(lt_plan_add(&plan, (lt_extent){0}, NULL));
    for (int k = 0; k < d->input_count; k++)
      plan.dims[plan.loop_dims].from[k] = d->inputs[k].from[plan.loop_dims];
  }
  LT_SCOPED_TENSOR lt_tensor computed = {0};
  if (lt_plan_execute(&plan, &computed) != LT_OK) return LT_ERROR; // its shapes were checked
  lt_tensor *same = (lt_tensor *)t;
  lt_array_share(&same->array, &computed.array);
  lt_release(same->deferred);
  same->deferred = NULL;
  return LT_OK;
}

static bool is_same_view(const lt_tensor *a, const lt_tensor *b) {
  const lt_array *x = &a->array, *y = &b->array;
  return x->data == y->data && x->dtype == y->dtype && a->sizes == b->sizes &&
         lt_has_shape(x, y->ndim, y->shape) &&
         memcmp(x->strides, y->strides, x->ndim * sizeof *x->strides) == 0;
}

// `own` gives the input's dim for each of the operand's, or is NULL if it is the operand itself.
static int add_input(lt_deferred *d, const lt_plan *plan, int operand, const lt_tensor *tensor,
                     const int8_t *own) {
  int8_t from[LT_MAX_DIMS] = {0};
  for (int dim = 0; dim < plan->ndim; dim++) {
    from[dim] = plan->dims[dim].from[operand];
    if (own && from[dim] >= 0) from[dim] = own[from[dim]];
  }
  for (int k = 0; k < d->input_count; k++)
    if (is_same_view(&d->inputs[k].tensor, tensor) && !memcmp(d->inputs[k].from, from, sizeof from))
      return k;
  input *added = &d->inputs[d->input_count];
  added->tensor = (lt_tensor){0};
  lt_tensor_share(&added->tensor, tensor);
  memcpy(added->from, from, sizeof from);
  return d->input_count++;
}

static int add_cast(lt_chain *chain, int step, lt_dtype dtype) {
  if (chain->steps[step].dtype == dtype) return step;
  return lt_chain_add(chain, (lt_step){LT_STEP_CAST, dtype, .operands = {step}});
}

static int add_steps_of(lt_deferred *d, const lt_plan *plan, int operand) {
  const lt_deferred *source = plan->operands[operand]->deferred;
  int renumbered[LT_MOST_STEPS], last = 0;
  for (int k = 0; k < source->chain.count; k++) {
    lt_step step = source->chain.steps[k];
    for (int j = 0; j < lt_step_operand_count(&step); j++)
      step.operands[j] = renumbered[step.operands[j]];
    if (step.kind == LT_STEP_INPUT) {
      const input *in = &source->inputs[step.operands[0]];
      step.operands[0] = add_input(d, plan, operand, &in->tensor, in->from);
    }
    last = renumbered[k] = lt_chain_add(&d->chain, step);
  }
  return last;
}

// Gives the step that has the operand's values in this dtype.
static int add_operand(lt_deferred *d, const lt_plan *plan, int operand, lt_dtype dtype) {
  const lt_tensor *t = plan->operands[operand];
  if (t->deferred) return add_cast(&d->chain, add_steps_of(d, plan, operand), dtype);
  lt_step step = {LT_STEP_CONSTANT, dtype, .constant.u = 0};
  if (lt_is_lua_value(t))
    lt_kernels.cast[lt_dtype_of(t)][dtype](&step.constant, t->array.data, 1);
  else
    step = (lt_step){LT_STEP_INPUT, dtype, .operands = {add_input(d, plan, operand, t, NULL)}};
  return lt_chain_add(&d->chain, step);
}

// An operand is realised if broadcasting would repeat its work, or if the chain has no room for it.
static lt_status make_room(const lt_plan *plan, int64_t count) {
  int steps = 2 + plan->count, inputs = plan->count; // for a map, a cast of it, and one for each
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *t = plan->operands[k];
    bool is_repeat = false;
    for (int j = 0; j < k; j++) is_repeat |= plan->operands[j] == t;
    if (!t->deferred || is_repeat) continue;
    if (lt_numel(&t->array) < count || steps + t->deferred->chain.count > LT_MOST_STEPS ||
        inputs + t->deferred->input_count - 1 > LT_MOST_INPUTS) {
      LT_TRY(lt_realise(t));
    } else {
      steps += t->deferred->chain.count;
      inputs += t->deferred->input_count - 1;
    }
  }
  return LT_OK;
}

lt_status lt_defer(lt_tensor *result, const lt_plan *plan, lt_op op, lt_dtype dtype) {
  LT_TRY(lt_plan_describe(plan, result));
  const int64_t count = lt_numel(&result->array);
  LT_TRY(make_room(plan, count < WORTH_DEFERRING ? INT64_MAX : count));
  if (count < WORTH_DEFERRING) {
    lt_tensor_release(result);
    return lt_plan_execute(plan, result);
  }
  LT_ALLOC(result->deferred, 1);
  lt_deferred *d = result->deferred;
  d->chain.count = d->input_count = 0;
  lt_on_release(d, release_inputs);
  const lt_dtype work = lt_computed_as(dtype);
  lt_step step = {LT_STEP_MAP, lt_result_dtype(op, work), op, work, .constant.u = 0};
  for (int k = 0; k < plan->count; k++)
    step.operands[k] = add_operand(d, plan, k, lt_operand_dtype(op, k, work));
  add_cast(&d->chain, lt_chain_add(&d->chain, step), plan->dtype); // a half is rounded at each step
  return LT_OK;
}
