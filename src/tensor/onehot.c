// Plans the one-hot operations.
#include "tensor/onehot.h"

#include <math.h>

#include "compute/count/bucket.h"
#include "compute/count/onehot.h"
#include "compute/reduce/reduce.h"
#include "tensor/plan.h"

typedef struct {
  lt_id_rule rule;
  lt_ink ink; // only for one_hot
} hot_args;

static lt_status run_one_hot(const void *argument, const lt_array *out, const lt_array *ids) {
  const hot_args *args = argument;
  return lt_one_hot(out, ids, &args->rule, args->ink);
}

static lt_status run_multi_hot(const void *argument, const lt_array *out, const lt_array *ids) {
  const hot_args *args = argument;
  return lt_multi_hot(out, ids, &args->rule);
}

static lt_status run_segments(const void *argument, const lt_array *out, const lt_array *operands) {
  const hot_args *args = argument;
  return lt_segment_one_hot(out, &operands[0], &operands[1], &args->rule);
}

static void start_plan(lt_plan *plan, lt_run run, const void *args, lt_dtype dtype) {
  lt_plan_start(plan, run, args, dtype);
  plan->writes = LT_WRITES_CONTIGUOUS;
}

static hot_args args_for(const lt_hot_options *options, lt_extent classes) {
  const lt_id_rule rule = {
      .base = options->base, .count = classes.size, .skip_unknown = options->skip_unknown};
  return (hot_args){.rule = rule};
}

// Gives the result its last dim, and runs the plan.
static lt_status execute_with_classes(lt_plan *plan, lt_tensor *result, lt_extent classes,
                                      const char *name) {
  LT_TRY(lt_plan_add(plan, classes, name));
  return lt_plan_execute(plan, result);
}

// As many classes as the largest id needs. An id that is not valid is left for the operation itself
// to report.
static lt_status count_classes(lt_extent *classes, const lt_tensor *ids, int64_t base) {
  if (lt_is_batch(ids)) return LT_PER_EXAMPLE;
  lt_scalar none = lt_number(-1);
  double largest = 0;
  lt_array out = lt_array_over(&largest, LT_FLOAT64, 0, NULL);
  LT_TRY(lt_reduce(LT_REDUCE_max, &out, &ids->array, lt_all_dims(ids->array.ndim),
                   &(lt_reduce_options){.skipnan = true, .empty = &none}));
  if (largest >= 0x1p53) // where a double stops holding every integer
    return lt_fail("id %s is too large to give a number of classes",
                   lt_scalar_text(lt_number(largest)).chars);
  const int64_t last_id = (int64_t)fmax(largest, -1);
  *classes = (lt_extent){.size = lt_max(0, last_id - base + 1), .varies = true};
  return LT_OK;
}

lt_status lt_one_hot_tensor(lt_tensor *result, const lt_tensor *ids,
                            const lt_hot_options *options) {
  lt_extent classes = options->classes;
  if (classes.size < 0) LT_TRY(count_classes(&classes, ids, options->base));
  hot_args args = args_for(options, classes);
  LT_TRY(lt_scalar_store(options->on, options->dtype, &args.ink.on));
  LT_TRY(lt_scalar_store(options->off, options->dtype, &args.ink.off));
  lt_plan plan;
  start_plan(&plan, run_one_hot, &args, options->dtype);
  lt_plan_operand(&plan, ids, 0);
  LT_TRY(lt_plan_loop(&plan));
  return execute_with_classes(&plan, result, classes, options->name);
}

lt_status lt_multi_hot_tensor(lt_tensor *result, const lt_tensor *ids,
                              const lt_hot_options *options) {
  if (lt_ndim(ids) == 0) return lt_fail("ids must have a dim to collect, but this is a scalar");
  hot_args args = args_for(options, options->classes);
  lt_plan plan;
  start_plan(&plan, run_multi_hot, &args, options->dtype);
  lt_plan_operand(&plan, ids, 1);
  LT_TRY(lt_plan_loop(&plan));
  return execute_with_classes(&plan, result, options->classes, NULL);
}

lt_status lt_segment_one_hot_tensor(lt_tensor *result, const lt_tensor *lens, const lt_tensor *ids,
                                    const lt_hot_options *options) {
  LT_TRY(lt_check_vector(lens, "lens"));
  LT_TRY(lt_check_vector(ids, "ids"));
  hot_args args = args_for(options, options->classes);
  lt_plan plan;
  start_plan(&plan, run_segments, &args, options->dtype);
  lt_plan_operand(&plan, lens, LT_WHOLE);
  lt_plan_operand(&plan, ids, LT_WHOLE);
  LT_TRY(lt_plan_keep(&plan, 0, 0));
  return execute_with_classes(&plan, result, options->classes, NULL);
}

typedef struct {
  bool buckets; // the entries are bounds, rather than values to match
  bool skip_nan;
} columns_args;

static lt_status run_columns(const void *argument, const lt_array *out, const lt_array *operands) {
  const columns_args *args = argument;
  const lt_array *x = &operands[0];
  const lt_array *lens = &operands[1];
  const lt_array *entries = &operands[2];
  const int leading = out->ndim - 1;
  if (args->buckets) return lt_batch_bucket_one_hot(out, x, leading, lens, entries, args->skip_nan);
  return lt_batch_one_hot(out, x, leading, lens, entries);
}

lt_status lt_columns_one_hot_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *lens,
                                    const lt_tensor *entries, bool buckets,
                                    const lt_hot_options *options) {
  if (lt_is_batch(lens) || lt_is_batch(entries)) return LT_PER_EXAMPLE;
  if (lt_ndim(x) == 0) return lt_fail("x must have rows, but this is a scalar");
  LT_TRY(lt_check_vector(lens, "lens"));
  LT_TRY(lt_check_vector(entries, buckets ? "bounds" : "vals"));
  columns_args args = {.buckets = buckets, .skip_nan = options->skip_unknown};
  lt_plan plan;
  start_plan(&plan, run_columns, &args, options->dtype);
  lt_plan_operand(&plan, x, lt_ndim(x) - 1);
  lt_plan_operand(&plan, lens, LT_WHOLE);
  lt_plan_operand(&plan, entries, LT_WHOLE);
  LT_TRY(lt_plan_loop(&plan));
  lt_extent width = {.size = entries->array.shape[0], .varies = entries->dynamic || lens->dynamic};
  if (buckets) width.size += lens->array.shape[0]; // each column has one more bucket than bounds
  return execute_with_classes(&plan, result, width, NULL);
}

static lt_status run_bucketize(const void *tie, const lt_array *out, const lt_array *operands) {
  return lt_bucketize(out, &operands[0], &operands[1], *(const lt_tie *)tie);
}

lt_status lt_bucketize_tensor(lt_tensor *result, const lt_tensor *x, const lt_tensor *bounds,
                              lt_tie tie, lt_dtype dtype) {
  LT_TRY(lt_check_vector(bounds, "bounds"));
  lt_cell last; // only to check that the dtype holds the number of the last bucket
  LT_TRY(lt_scalar_store(lt_integer(lt_sizes_of(bounds)[0] + 1), dtype, &last));
  lt_plan plan;
  start_plan(&plan, run_bucketize, &tie, dtype);
  plan.weak = x->weak;
  lt_plan_operand(&plan, x, 0);
  lt_plan_operand(&plan, bounds, LT_WHOLE);
  LT_TRY(lt_plan_loop(&plan));
  return lt_plan_execute(&plan, result);
}
