// Building a plan, and the broadcasting rules.
#include "tensor/plan.h"

#include <string.h>

#include "array/view.h"

void lt_plan_start(lt_plan *plan, lt_run run, const void *args, lt_dtype dtype) {
  plan->run = run;
  plan->run_many = NULL;
  plan->args = args;
  plan->dtype = dtype;
  plan->writes = LT_WRITES_NEW;
  plan->cost = 1;
  plan->weak = false;
  plan->count = plan->ndim = plan->loop_dims = 0;
}

void lt_plan_operand(lt_plan *plan, const lt_tensor *operand, int core) {
  plan->operands[plan->count] = operand;
  plan->core[plan->count++] = core;
}

lt_status lt_plan_add(lt_plan *plan, lt_extent extent, const char *name) {
  LT_TRY(lt_check_rank(plan->ndim + 1));
  memset(plan->dims[plan->ndim].from, -1, LT_PLAN_OPERANDS);
  plan->dims[plan->ndim].size = extent.size;
  plan->labels[plan->ndim++] = (lt_label){name, extent.varies};
  return LT_OK;
}

static lt_phrase operands_text(const lt_plan *plan, const int64_t *const *shapes) {
  lt_phrase text = {""};
  for (int k = 0; k < plan->count; k++) {
    const lt_tensor *operand = plan->operands[k];
    if (operand->weak) continue;
    lt_phrase_add(&text, "%s%s", text.chars[0] ? " and " : "",
                  lt_describe_as(operand, shapes ? shapes[k] : lt_sizes_of(operand)).chars);
  }
  return text;
}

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

static bool aligns_by_name(const lt_plan *plan, int operand, const lt_tensor *leader) {
  if (!leader) return false;
  for (int d = 0; d < loop_dims_of(plan, operand); d++) {
    int place = lt_dim_named(leader, lt_label_of(plan->operands[operand], d).name);
    if (place < 0 || place >= plan->loop_dims) return false;
  }
  return true;
}

lt_status lt_plan_loop(lt_plan *plan) {
  for (int k = 0; k < plan->count; k++)
    plan->loop_dims = (int)lt_max(plan->loop_dims, loop_dims_of(plan, k));
  for (int d = 0; d < plan->loop_dims; d++) LT_TRY(lt_plan_add(plan, (lt_extent){0}, NULL));
  const lt_tensor *leader = leader_of(plan);
  for (int k = 0; k < plan->count; k++) {
    LT_TRY(lt_check_rank(plan->loop_dims + plan->core[k]));
    int own = loop_dims_of(plan, k);
    bool by_name = aligns_by_name(plan, k, leader);
    for (int d = 0; d < own; d++) {
      const char *name = lt_label_of(plan->operands[k], d).name;
      LT_TRY(feed(plan, by_name ? lt_dim_named(leader, name) : plan->loop_dims - own + d, k, d));
    }
  }
  return LT_OK;
}

lt_status lt_plan_shape(const lt_plan *plan, const int64_t *const *shapes, int64_t *shape) {
  for (int d = 0; d < plan->ndim; d++) {
    const lt_plan_dim *dim = &plan->dims[d];
    int64_t size = -1;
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
  int core = plan->core[operand];
  for (int d = 0; core != LT_WHOLE && d < plan->loop_dims; d++) {
    int own = (int)plan->dims[d].from[operand];
    lt_add_dim(view, shape[d], own < 0 || source->shape[own] == 1 ? 0 : source->strides[own]);
  }
  for (int d = core == LT_WHOLE ? 0 : source->ndim - core; d < source->ndim; d++)
    lt_add_dim(view, source->shape[d], source->strides[d]);
}
