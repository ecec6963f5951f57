// Plans reductions: the dims before the first reduced one are the loop.
#include "tensor/reduce.h"

#include "tensor/plan.h"

typedef struct {
  lt_reduction reduction;
  const lt_reduce_options *options;
  int core;        // the last dims of x, from the first reduced one
  lt_dim_set dims; // among those
} reduce_args;

static lt_dim_set dims_in(const reduce_args *args, const lt_array *x) {
  return args->dims << (x->ndim - args->core);
}

static lt_status run_reduce(const void *argument, const lt_array *out, const lt_array *x) {
  const reduce_args *args = argument;
  return lt_reduce(args->reduction, out, x, dims_in(args, x), args->options);
}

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
                           lt_reduced_dims dims, const lt_reduce_options *options) {
  int first = dims.dims ? __builtin_ctz(dims.dims) : lt_ndim(x);
  reduce_args args = {reduction, options, lt_ndim(x) - first, dims.dims >> first};
  lt_plan plan;
  lt_plan_start(&plan, run_reduce, &args, lt_reduced_dtype(reduction, lt_dtype_of(x)));
  plan.weak = dims.whole && !dims.keepdim;
  lt_plan_operand(&plan, x, args.core);
  LT_TRY(lt_plan_loop(&plan));
  LT_TRY(plan_kept_dims(&plan, x, dims));
  return lt_plan_execute(&plan, result);
}
