// Plans operations along a dim: the dims before it are the loop.
#include "tensor/along.h"

#include "compute/order/sort.h"
#include "compute/reduce/reduce.h"
#include "compute/series/scan.h"
#include "compute/series/series.h"
#include "tensor/batch.h"
#include "tensor/plan.h"

typedef struct {
  lt_along how;
  int core; // the dim, counted from the end
} along_args;

// Simple operations for each element.
enum { SCAN_COST = 4, SORT_COST = 32 };

static bool sorts(lt_along_op op) { return op == LT_SORT || op == LT_ARGSORT || op == LT_RANKS; }

// For topk, `out` is shorter than x along the dim.
static lt_status run_sort(const along_args *args, const lt_array *out, const lt_array *x, int dim) {
  if (out->shape[dim] > x->shape[dim])
    return lt_fail("k is %" PRId64 ", but the dim has size %" PRId64, out->shape[dim],
                   x->shape[dim]);
  return lt_sort(out, x, dim, args->how.descending, args->how.op == LT_ARGSORT);
}

// Whether the examples of x are best taken as runs of one vector, and not in stacks.
static bool takes_runs(const lt_along *how, const lt_tensor *x) {
  if (lt_ndim(x) != 1 || sorts(how->op)) return false;
  if (how->op == LT_ROLLING) return lt_rolls_in_runs(how->rolling);
  const bool is_softmax = how->op == LT_SOFTMAX || how->op == LT_LOG_SOFTMAX;
  return !is_softmax || lt_sizes_of(x)[0] < LT_LONG_LINE;
}

static lt_status run_on_lines(const lt_along *how, lt_lines_of lines) {
  switch (how->op) {
  case LT_CUMSUM:
  case LT_CUMPROD: return lt_cumulate(lines, how->op == LT_CUMPROD);
  case LT_CUMMAX:
  case LT_CUMMIN: return lt_running_extreme(lines, how->op == LT_CUMMAX);
  case LT_FILL_FORWARD: return lt_fill_forward(lines);
  case LT_ROLLING: return lt_roll_along(lines, how->rolling);
  case LT_SOFTMAX:
  case LT_LOG_SOFTMAX: return lt_softmax(lines, how->op == LT_LOG_SOFTMAX);
  default: return lt_weighted_mean(lines, how->alpha);
  }
}

static lt_status run_along(const void *argument, const lt_array *out, const lt_array *x) {
  const along_args *args = argument;
  const int dim = x->ndim - args->core;
  switch (args->how.op) {
  case LT_SORT:
  case LT_ARGSORT: return run_sort(args, out, x, dim);
  case LT_RANKS: return lt_ranks(out, x, dim, args->how.ties);
  case LT_DIFF: return lt_diff(out, x, dim);
  default: return run_on_lines(&args->how, (lt_lines_of){.out = out, .x = x, .dim = dim});
  }
}

// For examples that are vectors.
static lt_status run_along_runs(const void *argument, const lt_tensor *result, const lt_array *x,
                                const lt_runs *runs) {
  const along_args *args = argument;
  const lt_array *out = &result->array;
  if (args->how.op == LT_DIFF) return lt_diff_runs(out, &result->sizes->runs, x, runs);
  return run_on_lines(&args->how, (lt_lines_of){.out = out, .x = x, .runs = runs});
}

static bool cumulates_rows(const lt_along *how, lt_dtype dtype, const lt_tensor *x, int dim) {
  if (how->op != LT_CUMSUM && how->op != LT_CUMPROD) return false;
  if (dim != 0 || !lt_is_batch(x) || !lt_has_even_rows(x->sizes)) return false;
  return lt_can_cumulate_runs(dtype, lt_dtype_of(x), lt_row_width(x->sizes));
}

static lt_status run_down_rows(const void *argument, const lt_tensor *result, const lt_array *x,
                               const lt_runs *runs) {
  const along_args *args = argument;
  const lt_lines_of matrices = {.out = &result->array, .x = x, .runs = runs};
  return lt_cumulate_runs(matrices, lt_row_width(result->sizes), args->how.op == LT_CUMPROD);
}

static lt_dtype result_dtype(lt_along_op op, lt_dtype dtype) {
  switch (op) {
  case LT_CUMSUM:
  case LT_CUMPROD: return lt_reduced_dtype(LT_REDUCE_sum, dtype);
  case LT_SOFTMAX:
  case LT_LOG_SOFTMAX:
  case LT_ROLLING:
  case LT_EWM: return lt_real_dtype(dtype);
  case LT_RANKS: return LT_FLOAT64;
  case LT_ARGSORT: return LT_INT64;
  default: return dtype;
  }
}

// `length` replaces the size of the dim, unless it is NULL.
static lt_status execute(lt_tensor *result, along_args args, const lt_tensor *x,
                         const lt_extent *length) {
  const int dim = lt_ndim(x) - args.core;
  lt_plan plan;
  lt_plan_start(&plan, run_along, &args, result_dtype(args.how.op, lt_dtype_of(x)));
  plan.cost = sorts(args.how.op) ? SORT_COST : SCAN_COST;
  if (takes_runs(&args.how, x))
    plan.run_many = run_along_runs;
  else if (cumulates_rows(&args.how, plan.dtype, x, dim))
    plan.run_many = run_down_rows;
  lt_plan_operand(&plan, x, args.core);
  LT_TRY(lt_plan_loop(&plan));
  if (length)
    LT_TRY(lt_plan_add(&plan, *length, lt_label_of(x, dim).name));
  else
    LT_TRY(lt_plan_keep(&plan, 0, dim));
  if (args.how.op == LT_DIFF) plan.dims[dim].size = -1; // one fewer than x has
  for (int d = dim + 1; d < lt_ndim(x); d++) LT_TRY(lt_plan_keep(&plan, 0, d));
  return lt_plan_execute(&plan, result);
}

lt_status lt_along_tensor(lt_tensor *result, lt_along how, const lt_tensor *x, int dim) {
  return execute(result, (along_args){.how = how, .core = lt_ndim(x) - dim}, x, NULL);
}

lt_status lt_top_positions(lt_tensor *result, const lt_tensor *x, lt_extent k, int dim,
                           bool largest) {
  const along_args args = {.how = {LT_ARGSORT, .descending = largest}, .core = lt_ndim(x) - dim};
  return execute(result, args, x, &k);
}
