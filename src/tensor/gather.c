// Plans gathers, look-ups and scatters.
#include "tensor/gather.h"

#include "array/overlap.h"
#include "array/view.h"
#include "compute/map.h"
#include "compute/pick/gather.h"
#include "tensor/elementwise.h"
#include "tensor/plan.h"

// As in NumPy's take_along_axis, x and the ids broadcast on every dim but the one that ids pick in.
static lt_status select_along(lt_selection *selection, const lt_array *x, int dim,
                              const lt_array *ids, const lt_array *like) {
  lt_array all_ids = lt_broadcast(ids, like->ndim, like->shape);
  lt_array all_x = lt_broadcast(x, like->ndim, like->shape);
  all_x.shape[dim] = x->shape[dim];
  return lt_select_along(selection, &all_x, dim, &all_ids);
}

static lt_status run_gather(const void *core, const lt_array *out, const lt_array *operands) {
  const int dim = out->ndim - *(const int *)core;
  LT_SCOPED_SELECTION(selection);
  LT_TRY(select_along(&selection, &operands[0], dim, &operands[1], out));
  return lt_gather(out, &selection);
}

// `core` is the dim that ids pick in, counted from the end. It must last as long as the plan.
static lt_status plan_gather(lt_plan *plan, const lt_tensor *x, const int *core,
                             const lt_tensor *ids) {
  int ndim = lt_ndim(x);
  int dim = ndim - *core;
  if (lt_ndim(ids) != ndim)
    return lt_fail("ids of shape %s need as many dims as x, of shape %s; to take whole slices, use "
                   "index_select",
                   lt_describe(ids).chars, lt_describe(x).chars);
  lt_plan_start(plan, run_gather, core, lt_dtype_of(x));
  lt_plan_operand(plan, x, *core);
  lt_plan_operand(plan, ids, *core);
  LT_TRY(lt_plan_loop(plan));
  LT_TRY(lt_plan_keep(plan, 1, dim));
  if (lt_label_of(x, dim).name) plan->labels[dim].name = lt_label_of(x, dim).name;
  for (int d = dim + 1; d < ndim; d++) {
    LT_TRY(lt_plan_keep(plan, 0, d));
    LT_TRY(lt_plan_pair(plan, 1, d));
  }
  return LT_OK;
}

lt_status lt_gather_tensor(lt_tensor *result, const lt_tensor *x, int dim, const lt_tensor *ids) {
  int core = lt_ndim(x) - dim;
  lt_plan plan;
  LT_TRY(plan_gather(&plan, x, &core, ids));
  return lt_plan_execute(&plan, result);
}

static bool broadcasts_to(const lt_array *source, const lt_shape *shape) {
  const int missing = shape->ndim - source->ndim;
  if (missing < 0) return false;
  for (int d = 0; d < source->ndim; d++)
    if (source->shape[d] != 1 && source->shape[d] != shape->sizes[missing + d]) return false;
  return true;
}

// The source's elements in the target's dtype: shared if they lie apart from it, or else copied.
static lt_status keep_apart(lt_array *kept, const lt_array *target, const lt_tensor *source) {
  const lt_array *from = &source->array;
  if (source->weak && from->dtype != target->dtype) {
    LT_TRY(lt_array_new(kept, target->dtype, 0, NULL));
    return lt_scalar_store(lt_value_at(from, 0), target->dtype, kept->data);
  }
  if (from->dtype != target->dtype || lt_may_overlap(target, from))
    return lt_array_clone(kept, from, target->dtype);
  lt_array_share(kept, from);
  return LT_OK;
}

lt_status lt_values_to_scatter(lt_tensor *values, const lt_array *target, const lt_shape *shape,
                               const lt_tensor *source) {
  // A real assignment lines names up, and says what is wrong with a shape.
  if (source->names || !broadcasts_to(&source->array, shape)) {
    LT_TRY(lt_tensor_new(values, target->dtype, shape));
    return lt_assign(values, source);
  }
  LT_TRY(lt_check_shape(shape->ndim, shape->sizes));
  LT_TRY(keep_apart(&values->array, target, source));
  if (!lt_has_shape(&values->array, shape->ndim, shape->sizes))
    values->array = lt_broadcast(&values->array, shape->ndim, shape->sizes);
  return lt_set_labels(values, shape->labels);
}

lt_status lt_name_like_values(lt_tensor *renamed, const lt_tensor *x, int dim,
                              const lt_tensor *values) {
  lt_shape shape = lt_shape_of(x);
  for (int d = 0; d < shape.ndim; d++)
    if (d != dim) shape.labels[d].name = lt_label_of(values, d).name;
  lt_tensor_share(renamed, x);
  return lt_set_labels(renamed, shape.labels);
}

// The shape of what a gather would give, except that the picked dim has the label of the ids.
static lt_status gathered_shape(lt_shape *shape, const lt_plan *plan, int dim) {
  const lt_tensor *x = plan->operands[0];
  const lt_tensor *ids = plan->operands[1];
  const int64_t *shapes[] = {x->array.shape, ids->array.shape};
  shape->ndim = plan->ndim;
  LT_TRY(lt_plan_shape(plan, shapes, shape->sizes));
  for (int d = 0; d < plan->ndim; d++) shape->labels[d] = plan->labels[d];
  shape->labels[dim] = lt_label_of(ids, dim);
  return LT_OK;
}

// The source is broadcast to the shape that a gather would give. Everything that can fail comes
// before the write.
lt_status lt_scatter_tensor(lt_tensor *x, int dim, const lt_tensor *ids, const lt_tensor *source,
                            bool add) {
  if (add && !source->weak && !lt_casts_implicitly(lt_dtype_of(source), lt_dtype_of(x)))
    return lt_fail("%s cannot be added to %s; convert one with to()",
                   lt_dtype_name(lt_dtype_of(source)), lt_dtype_name(lt_dtype_of(x)));
  int core = lt_ndim(x) - dim;
  lt_plan plan;
  LT_TRY(plan_gather(&plan, x, &core, ids));
  lt_shape shape = {0};
  LT_TRY(gathered_shape(&shape, &plan, dim));

  LT_SCOPED_TENSOR lt_tensor values = {0};
  LT_SCOPED_TENSOR lt_tensor renamed = {0};
  LT_SCOPED_SELECTION(selection);
  lt_array aligned_ids;
  lt_start_view(&aligned_ids, &ids->array);
  lt_plan_align(&plan, 1, &ids->array, shape.sizes, &aligned_ids);
  LT_TRY(lt_check_writable(&x->array));
  LT_TRY(lt_values_to_scatter(&values, &x->array, &shape, source));
  LT_TRY(select_along(&selection, &x->array, dim, &aligned_ids, &values.array));
  LT_TRY(lt_name_like_values(&renamed, x, dim, &values));
  LT_TRY(lt_scatter(&x->array, &selection, &values.array, add));
  lt_swap_names(x, &renamed);
  return LT_OK;
}

typedef struct {
  lt_id_rule rule; // with no count yet
  lt_timing timing;
} embedding_args;

// The operands are the ids and the weights.
static lt_status select_rows(lt_selection *selection, const embedding_args *args,
                             const lt_array *operands) {
  lt_id_rule rule = args->rule;
  rule.count = operands[1].shape[0];
  return lt_select_ids(selection, &operands[1], 0, &operands[0], &rule);
}

static lt_status run_embedding(const void *args, const lt_array *out, const lt_array *operands) {
  LT_SCOPED_SELECTION(selection);
  LT_TRY(select_rows(&selection, args, operands));
  return lt_gather(out, &selection);
}

static bool has_valid_ids(const embedding_args *args, const lt_array *operands) {
  LT_SCOPED_SELECTION(selection);
  return select_rows(&selection, args, operands) == LT_OK &&
         lt_selection_check(&selection) == LT_OK;
}

// A bad id is left for run_embedding to report, at the call.
static lt_status put_off_embedding(const void *argument, lt_array *out, const lt_array *operands) {
  enum { WORTH_WAITING = 1 << 15, LEAST_WIDTH = 4 }; // elements in all, and in a row
  const embedding_args *args = argument;
  const lt_array *weights = &operands[1];
  const int64_t count = lt_numel(&operands[0]);
  if (lt_numel(out) < lt_max(WORTH_WAITING, LEAST_WIDTH * count)) return LT_OK;
  if (!args->timing.backlog || !lt_is_contiguous(weights) || !has_valid_ids(args, operands))
    return LT_OK;
  LT_SCOPED_ARRAY lt_array packed = {0}, ids = {0};
  LT_TRY(lt_array_packed(&packed, &operands[0], LT_INT64));
  LT_TRY(lt_array_reshaped(&ids, &packed, 1, &count));
  const int64_t *padding = args->rule.padding;
  const lt_recipe recipe = {
      .kind = LT_RECIPE_BY_IDS, .base = args->rule.base, .padding = padding ? *padding : LT_NO_ID};
  return lt_defer(out, &recipe, (lt_array[]){*weights, ids}, args->timing);
}

lt_status lt_embedding(lt_tensor *result, const lt_tensor *weights, const lt_tensor *ids,
                       int64_t base, const int64_t *padding, lt_timing timing) {
  if (lt_ndim(weights) == 0) return lt_fail("weights must have rows, but this is a scalar");
  const embedding_args args = {.rule = {.base = base, .padding = padding}, .timing = timing};
  lt_plan plan;
  lt_plan_start(&plan, run_embedding, &args, lt_dtype_of(weights));
  // An id beyond int64 counts as its nearest end, but might not once it has been cast to wait.
  const bool pads_at_an_end = padding && (*padding == INT64_MIN || *padding == INT64_MAX);
  if (!pads_at_an_end) plan.put_off = put_off_embedding;
  lt_plan_operand(&plan, ids, 0);
  lt_plan_operand(&plan, weights, LT_WHOLE);
  LT_TRY(lt_plan_loop(&plan));
  for (int d = 1; d < lt_ndim(weights); d++) LT_TRY(lt_plan_keep(&plan, 1, d));
  return lt_plan_execute(&plan, result);
}
