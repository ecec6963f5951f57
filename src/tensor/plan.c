// Building a plan, and the broadcasting rules.
#include "tensor/plan.h"

#include <string.h>

#include "array/view.h"

// The arrays are left unset, because clearing them would slow every small operation.
void lt_plan_start(lt_plan *plan, lt_run run, const void *args, lt_dtype dtype) {
  plan->run = run;
  plan->run_many = NULL;
  plan->put_off = NULL;
  plan->args = args;
  plan->dtype = dtype;
  plan->writes = LT_WRITES_NEW;
  plan->cost = 1;
  plan->weak = false;
  plan->spreading = LT_SPREADS_NOT;
  plan->count = 0;
  plan->ndim = 0;
  plan->loop_dims = 0;
}

void lt_plan_operand(lt_plan *plan, const lt_tensor *operand, int core) {
  plan->operands[plan->count] = operand;
  plan->core[plan->count] = core;
  plan->count++;
}

lt_status lt_plan_add(lt_plan *plan, lt_extent extent, const char *name) {
  LT_TRY(lt_check_rank(plan->ndim + 1));
  memset(plan->dims[plan->ndim].from, -1, LT_PLAN_OPERANDS);
  plan->dims[plan->ndim].size = extent.size;
  plan->labels[plan->ndim] = (lt_label){.name = name, .dynamic = extent.varies};
  plan->ndim++;
  return LT_OK;
}

// Such as "{2, 3} and {4}", leaving out Lua values. With NULL for `shapes`, each shows its own.
static lt_phrase operands_text(const lt_plan *plan, const int64_t *const *shapes) {
  lt_phrase text = {""};
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    if (operand->weak) continue;
    const int64_t *sizes = shapes ? shapes[k] : lt_sizes_of(operand);
    if (text.chars[0]) lt_phrase_add(&text, " and ");
    lt_phrase_add(&text, "%s", lt_describe_as(operand, sizes).chars);
  }
  return text;
}

// Makes an operand's dim one of those that give a dim of the result its size and label.
static lt_status feed(lt_plan *plan, int result_dim, int operand, int dim) {
  lt_label label = lt_label_of(plan->operands[operand], dim);
  plan->dims[result_dim].from[operand] = (int8_t)dim;
  if (lt_unify(&plan->labels[result_dim], label)) return LT_OK;
  return lt_fail("shapes %s pair \"%s\" with \"%s\"; use rename or align_to",
                 operands_text(plan, NULL).chars, plan->labels[result_dim].name, label.name);
}

lt_status lt_plan_pair(lt_plan *plan, int operand, int dim) {
  return feed(plan, plan->ndim - 1, operand, dim);
}

lt_status lt_plan_keep(lt_plan *plan, int operand, int dim) {
  LT_TRY(lt_plan_add(plan, (lt_extent){0}, NULL));
  return lt_plan_pair(plan, operand, dim);
}

static int loop_dims_of(const lt_plan *plan, int operand) {
  int core = plan->core[operand];
  return core == LT_WHOLE ? 0 : lt_ndim(plan->operands[operand]) - core;
}

// The operand whose order of names the result takes: the first fully named one with every loop dim.
static const lt_tensor *leader_of(const lt_plan *plan) {
  for (int k = 0; k < plan->count; k++)
    if (plan->operands[k]->names && loop_dims_of(plan, k) == plan->loop_dims &&
        lt_fully_named(plan->operands[k], plan->loop_dims))
      return plan->operands[k];
  return NULL;
}

// Whether each loop dim of the operand has the name of one of the leader's.
static bool aligns_by_name(const lt_plan *plan, int operand, const lt_tensor *leader) {
  if (!leader) return false;
  for (int d = 0; d < loop_dims_of(plan, operand); d++) {
    int place = lt_dim_named(leader, lt_label_of(plan->operands[operand], d).name);
    if (place < 0 || place >= plan->loop_dims) return false;
  }
  return true;
}

// Loop dims pair up by name if they can, and otherwise from the right.
static lt_status feed_loop_dims(lt_plan *plan, int operand, const lt_tensor *leader) {
  const int count = loop_dims_of(plan, operand);
  const bool by_name = aligns_by_name(plan, operand, leader);
  for (int d = 0; d < count; d++) {
    int result_dim = plan->loop_dims - count + d;
    if (by_name) result_dim = lt_dim_named(leader, lt_label_of(plan->operands[operand], d).name);
    LT_TRY(feed(plan, result_dim, operand, d));
  }
  return LT_OK;
}

lt_status lt_plan_loop(lt_plan *plan) {
  for (int k = 0; k < plan->count; k++)
    plan->loop_dims = (int)lt_max(plan->loop_dims, loop_dims_of(plan, k));
  for (int d = 0; d < plan->loop_dims; d++) LT_TRY(lt_plan_add(plan, (lt_extent){0}, NULL));
  const lt_tensor *leader = leader_of(plan);
  for (int k = 0; k < plan->count; k++) {
    LT_TRY(lt_check_rank(plan->loop_dims + plan->core[k]));
    LT_TRY(feed_loop_dims(plan, k, leader));
  }
  return LT_OK;
}

lt_status lt_plan_shape(const lt_plan *plan, const int64_t *const *shapes, int64_t *shape) {
  for (int d = 0; d < plan->ndim; d++) {
    const lt_plan_dim *dim = &plan->dims[d];
    int64_t size = -1; // until an operand gives one
    for (int k = 0; k < plan->count; k++) {
      if (dim->from[k] < 0) continue;
      int64_t own = shapes[k][dim->from[k]];
      if (size < 0 || size == 1)
        size = own;
      else if (own != size && own != 1)
        return lt_fail("shapes %s do not broadcast: %" PRId64 " meets %" PRId64,
                       operands_text(plan, shapes).chars, size, own);
    }
    shape[d] = size < 0 ? dim->size : lt_max(0, size + dim->size);
  }
  return LT_OK;
}

void lt_plan_align(const lt_plan *plan, int operand, const lt_array *source, const int64_t *shape,
                   lt_array *view) {
  int first_core_dim = 0;
  if (plan->core[operand] != LT_WHOLE) {
    first_core_dim = source->ndim - plan->core[operand];
    for (int d = 0; d < plan->loop_dims; d++) {
      int source_dim = (int)plan->dims[d].from[operand];
      bool repeats = source_dim < 0 || source->shape[source_dim] == 1;
      lt_add_dim(view, shape[d], repeats ? 0 : source->strides[source_dim]);
    }
  }
  for (int d = first_core_dim; d < source->ndim; d++)
    lt_add_dim(view, source->shape[d], source->strides[d]);
}

lt_status lt_plan_provide(const lt_plan *plan, lt_array *out, const lt_array *operands) {
  if (plan->put_off) LT_TRY(plan->put_off(plan->args, out, operands));
  if (out->storage) return LT_OK;
  return lt_array_allocate(out);
}

lt_status lt_plan_run_as_one(const lt_plan *plan, lt_tensor *result, lt_array *out,
                             const lt_array *operands) {
  if (!lt_is_target(result)) {
    LT_TRY(lt_plan_provide(plan, out, operands));
    result->array.storage = out->storage;
    result->array.data = out->data;
    if (lt_is_deferred(result)) return LT_OK;
  }
  return plan->run(plan->args, out, operands) == LT_OK ? LT_OK : LT_PER_EXAMPLE;
}
