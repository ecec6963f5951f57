// Plans reductions: the dims before the first reduced one are the loop.
#include "tensor/reduce.h"

#include <math.h>

#include "compute/map.h"
#include "compute/order/sort.h"
#include "tensor/plan.h"

typedef struct {
  lt_reduction reduction;
  const lt_reduce_options *options;
  lt_timing timing;
  int core;        // the last dims of x, from the first reduced one
  lt_dim_set dims; // among those
} reduce_args;

enum { QUANTILE_COST = 16 }; // simple operations for each element

// The reduced dims of an operand, which may have more loop dims than were planned.
static lt_dim_set dims_in(const reduce_args *args, const lt_array *x) {
  return args->dims << (x->ndim - args->core);
}

static lt_recipe recipe_for(const reduce_args *args, const lt_array *x) {
  return (lt_recipe){.kind = LT_RECIPE_REDUCE,
                     .reduction = args->reduction,
                     .dims = dims_in(args, x),
                     .options = *args->options};
}

static lt_status run_reduce(const void *args, const lt_array *out, const lt_array *x) {
  const lt_recipe recipe = recipe_for(args, x);
  return lt_follow(out, &recipe, x);
}

static lt_status put_off_reduce(const void *argument, lt_array *out, const lt_array *x) {
  const reduce_args *args = argument;
  const lt_recipe recipe = recipe_for(args, x);
  return lt_defer(out, &recipe, x, args->timing);
}

static lt_status run_many(const void *argument, const lt_tensor *result, const lt_array *x,
                          const lt_runs *runs) {
  const reduce_args *args = argument;
  const lt_recipe recipe = {.kind = LT_RECIPE_REDUCE,
                            .reduction = args->reduction,
                            .options = *args->options,
                            .runs = runs};
  return lt_follow(&result->array, &recipe, x);
}

static int first_reduced(const lt_tensor *x, lt_reduced_dims dims) {
  return dims.dims ? lt_lowest_dim(dims.dims) : lt_ndim(x);
}

// Whether these are the first few dims, with no gap.
static bool are_leading(lt_dim_set dims) { return dims == lt_all_dims(__builtin_popcount(dims)); }

static lt_status plan_kept_dims(lt_plan *plan, const lt_tensor *x, lt_reduced_dims dims) {
  for (int d = plan->loop_dims; d < lt_ndim(x); d++) {
    if (!lt_has_dim(dims.dims, d))
      LT_TRY(lt_plan_keep(plan, 0, d));
    else if (dims.keepdim)
      LT_TRY(lt_plan_add(plan, (lt_extent){.size = 1}, lt_label_of(x, d).name));
  }
  return LT_OK;
}

lt_status lt_reduce_tensor(lt_tensor *result, lt_reduction reduction, const lt_tensor *x,
                           lt_reduced_dims dims, const lt_reduce_options *options,
                           lt_timing timing) {
  int first = first_reduced(x, dims);
  reduce_args args = {
      .reduction = reduction,
      .options = options,
      .timing = timing,
      .core = lt_ndim(x) - first,
      .dims = dims.dims >> first,
  };
  lt_plan plan;
  lt_plan_start(&plan, run_reduce, &args, lt_reduced_dtype(reduction, lt_dtype_of(x)));
  plan.weak = dims.whole && !dims.keepdim;
  if (!plan.weak) plan.put_off = put_off_reduce;
  const bool takes_uneven_dims = lt_is_batch(x) && (x->sizes->uneven & ~dims.dims) == 0;
  if (takes_uneven_dims && are_leading(dims.dims)) plan.run_many = run_many;
  lt_plan_operand(&plan, x, args.core);
  LT_TRY(lt_plan_loop(&plan));
  LT_TRY(plan_kept_dims(&plan, x, dims));
  return lt_plan_execute(&plan, result);
}

static lt_status run_quantile(const void *argument, const lt_array *out, const lt_array *operands) {
  const reduce_args *args = argument;
  LT_SCOPED_ARRAY lt_array levels = {0};
  LT_TRY(lt_array_packed(&levels, &operands[1], LT_FLOAT64));
  const double *q = (const double *)levels.data;
  for (int64_t k = 0; k < lt_numel(&levels); k++)
    if (!(q[k] >= 0 && q[k] <= 1))
      return lt_fail("q must be from 0 to 1, not %s", lt_scalar_text(lt_number(q[k])).chars);
  const lt_scalar *empty = args->options->empty;
  const int level_dim = operands[0].ndim - args->core; // it comes just after the loop dims
  return lt_quantiles(out, level_dim, operands, dims_in(args, operands), q, lt_numel(&levels),
                      args->options->skipnan, empty ? lt_scalar_double(*empty) : NAN);
}

lt_status lt_quantile_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *q,
                             lt_reduced_dims dims, const lt_reduce_options *options) {
  const bool several = lt_ndim(q) > 0;
  if (several) LT_TRY(lt_check_vector(q, "q, if it is not a number,"));
  // Loop dims must lead the result. With several levels their dim does, so there is no loop.
  int first = several ? 0 : first_reduced(x, dims);
  reduce_args args = {.options = options, .core = lt_ndim(x) - first, .dims = dims.dims >> first};
  lt_plan plan;
  lt_plan_start(&plan, run_quantile, &args, lt_real_dtype(lt_dtype_of(x)));
  plan.weak = dims.whole && !dims.keepdim && !several;
  plan.cost = QUANTILE_COST;
  lt_plan_operand(&plan, x, args.core);
  lt_plan_operand(&plan, q, LT_WHOLE);
  LT_TRY(lt_plan_loop(&plan));
  if (several) LT_TRY(lt_plan_keep(&plan, 1, 0));
  LT_TRY(plan_kept_dims(&plan, x, dims));
  return lt_plan_execute(&plan, result);
}
