// Constructors of evenly spaced values.
#include <math.h>

#include "array/walk.h"
#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/call/binding.h"
#include "compute/sequence.h"

static lt_tensor *push_vector(lt_call *call, lt_dtype dtype, lt_extent length) {
  lt_shape shape = {.ndim = 1, .sizes = {length.size}, .labels = {{.dynamic = length.varies}}};
  lt_option_names(call, shape.labels, 1);
  return lt_push_new(call, dtype, &shape);
}

static double arg_finite(lt_call *call, int index) {
  double number = lt_arg_number(call, index);
  if (!isfinite(number)) lt_refuse_value(call, index, "finite");
  return number;
}

static bool is_past(double value, double to, double step) {
  return step > 0 ? value > to : value < to;
}

// How many times `for x = from, to, step` runs. Whether it reaches its end depends on how its
// additions round, so a loop of any sensible length is really run. For a longer one, the quotient
// decides.
static int64_t count_floats(double from, double to, double step) {
  const double most_steps_to_run = 0x1p24;
  const double most_steps = 0x1p62; // more than any shape takes, and within an int64
  const double steps = floor((to - from) / step);
  if (steps < 0) return 0;
  if (steps > most_steps_to_run) return (int64_t)fmin(steps, most_steps) + 1;
  const int64_t limit = (int64_t)steps + 2; // a step too small to change the value would never end
  int64_t count = 0;
  double value = from;
  while (count < limit && !is_past(value, to, step)) {
    value += step;
    count++;
  }
  return count;
}

// Exact, however far apart the ends are.
static int64_t count_integers(int64_t from, int64_t to, int64_t step) {
  if (step > 0 ? from > to : from < to) return 0;
  const __int128_t distance = (__int128_t)to - from;
  const __int128_t steps = step == 1 ? distance : distance / step; // which is a slow call
  return steps < INT64_MAX ? (int64_t)steps + 1 : INT64_MAX;
}

typedef struct {
  lt_scalar from, to, step;
  lt_dtype dtype; // of the result, unless the options give one
  bool varies;    // some argument came from a batch
} range_args;

static lt_scalar read_range_arg(lt_call *call, int index, range_args *args) {
  arg_finite(call, index);
  const lt_scalar value = lt_arg_scalar(call, index);
  if (value.dtype != LT_FLOAT64 && !lt_arg_box(call, index)) args->dtype = LT_INT64;
  if (lt_arg_varies(call, index)) args->varies = true;
  return value;
}

// The arguments are (to), (from, to) or (from, to, step).
static range_args read_range_args(lt_call *call) {
  range_args args = {
      .from = lt_number(1), .to = lt_number(1), .step = lt_number(1), .dtype = LT_FLOAT64};
  if (call->count == 1) {
    args.to = read_range_arg(call, 1, &args);
    return args;
  }
  args.from = read_range_arg(call, 1, &args);
  args.to = read_range_arg(call, 2, &args);
  if (call->count == 3) args.step = read_range_arg(call, 3, &args);
  if (lt_scalar_double(args.step) == 0) lt_refuse(call, "step must not be 0");
  return args;
}

// The value must fit the dtype.
static lt_scalar converted(lt_scalar value, lt_dtype dtype) {
  lt_scalar result = {.dtype = dtype};
  lt_scalar_store(value, dtype, &result.as);
  return result;
}

// Makes from, to and step all int64 if they all fit it, and otherwise all float64. Gives which.
static lt_dtype unify_range(range_args *args) {
  const bool whole = lt_scalar_fits(args->from, LT_INT64) && lt_scalar_fits(args->to, LT_INT64) &&
                     lt_scalar_fits(args->step, LT_INT64);
  const lt_dtype dtype = whole ? LT_INT64 : LT_FLOAT64;
  args->from = converted(args->from, dtype);
  args->to = converted(args->to, dtype);
  args->step = converted(args->step, dtype);
  return dtype;
}

// The values are from + i * step, which can round past `to` where a loop's additions did not. The
// last value is then `to` itself.
static lt_status mend_last_float(const lt_array *out, const range_args *args) {
  const int64_t length = out->shape[0];
  if (length == 0) return LT_OK;
  const double last = args->from.as.f + (double)(length - 1) * args->step.as.f;
  if (!is_past(last, args->to.as.f, args->step.as.f)) return LT_OK;
  return lt_scalar_store(args->to, out->dtype, lt_element(out, length - 1));
}

static int range(lt_call *call) {
  range_args args = read_range_args(call);
  const bool whole = unify_range(&args) == LT_INT64;
  lt_extent length = {.varies = args.varies};
  if (whole)
    length.size = count_integers(args.from.as.i, args.to.as.i, args.step.as.i);
  else
    length.size = count_floats(args.from.as.f, args.to.as.f, args.step.as.f);
  const lt_dtype dtype = lt_option_dtype(call, args.dtype);
  const lt_array *out = &push_vector(call, dtype, length)->array;
  lt_check(call, lt_fill_sequence(out, args.from, args.step));
  if (!whole) lt_check(call, mend_last_float(out, &args));
  return 1;
}

static int linspace(lt_call *call) {
  double from = arg_finite(call, 1);
  double to = arg_finite(call, 2);
  lt_extent n = lt_arg_extent(call, 3);
  lt_dtype dtype = lt_option_dtype(call, LT_FLOAT64);
  const lt_array *out = &push_vector(call, dtype, n)->array;
  return lt_finish(call, lt_fill_evenly(out, from, to));
}

const lt_function lt_sequence_functions[] = {
    {"range", "from, [to], [step]", "dtype names", range, 0, 0},
    {"linspace", "from, to, n", "dtype names", linspace, 0, 0},
    {0},
};

typedef struct {
  const lt_tensor *result; // of int64
  lt_each from, to, step;
  int64_t *lengths;
} ranges_job;

static lt_status measure_ranges(const void *argument, int64_t begin, int64_t end) {
  const ranges_job job = *(const ranges_job *)argument;
  for (int64_t i = begin; i < end; i++) {
    const int64_t step = lt_each_at(job.step, i);
    if (step == 0) return LT_PER_EXAMPLE;
    job.lengths[i] = count_integers(lt_each_at(job.from, i), lt_each_at(job.to, i), step);
  }
  return LT_OK;
}

// Goes a whole stride at a time, so that it seldom mispredicts the end of a short range. It runs on
// into the next ranges, which are written later.
static lt_status fill_ranges(const void *argument, int64_t begin, int64_t end) {
  enum { STRIDE = 16 };
  const ranges_job job = *(const ranges_job *)argument;
  const lt_runs runs = job.result->sizes->runs;
  const int64_t last_stride = lt_run_start(&runs, end) - STRIDE;
  int64_t *out = (int64_t *)job.result->array.data;
  for (int64_t i = begin; i < end; i++) {
    const int64_t step = lt_each_at(job.step, i);
    const int64_t last = lt_run_start(&runs, i + 1);
    int64_t value = lt_each_at(job.from, i);
    int64_t at = lt_run_start(&runs, i);
    while (at < last && at <= last_stride)
      for (int k = 0; k < STRIDE; k++, value += step) out[at++] = value;
    for (; at < last; value += step) out[at++] = value;
  }
  return LT_OK;
}

// A 64-bit integer that is no tensor would make the result int64.
static lt_each arg_range_part(lt_call *call, int index) {
  const bool is_double =
      lua_type(call->L, index) == LUA_TNUMBER && fabs(lua_tonumber(call->L, index)) < 0x1p53;
  if (!is_double && !lt_arg_box(call, index)) lt_leave(call, LT_PER_EXAMPLE);
  return lt_arg_each(call, index);
}

// For whole numbers.
static int range_of_batches(lt_call *call) {
  const lt_each one = lt_same_for_each(1);
  const lt_each from = call->count > 1 ? arg_range_part(call, 1) : one;
  const lt_each to = arg_range_part(call, call->count > 1 ? 2 : 1);
  const lt_each step = call->count > 2 ? arg_range_part(call, 3) : one;
  const lt_dtype dtype = lt_option_dtype(call, LT_FLOAT64);
  lt_outline outline = {.count = lt_example_count(call), .ndim = 1, .labels = {{.dynamic = true}}};
  lt_option_names(call, outline.labels, 1);
  ranges_job job = {.from = from, .to = to, .step = step};
  job.lengths = lt_scratch(call, outline.count, sizeof *job.lengths);
  lt_check(call, lt_parallel_for(outline.count, LT_NUMBERS_AT_ONCE, measure_ranges, &job));
  outline.sizes[0] = lt_own_for_each(job.lengths);
  lt_tensor *integers = dtype == LT_INT64 ? lt_push_result(call) : lt_temporary(call);
  lt_check(call, lt_batch_new(integers, LT_INT64, &outline, NULL));
  job.result = integers;
  const lt_effort effort = {.per_element = 1, .per_run = 8};
  lt_check(call, lt_share_runs(&integers->sizes->runs, effort, fill_ranges, &job));
  if (dtype == LT_INT64) return 1;
  lt_tensor *result = lt_push_result(call);
  if (lt_is_integer(dtype)) return lt_finish(call, lt_clone_checked(result, integers, dtype));
  return lt_finish(call, lt_clone(result, integers, dtype));
}

typedef struct {
  const lt_tensor *result;
  double from, to;
} linspace_job;

static lt_status fill_examples_evenly(const void *argument, int64_t begin, int64_t end) {
  const linspace_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    const lt_array out = lt_example(job->result, i);
    LT_TRY(lt_fill_evenly(&out, job->from, job->to));
  }
  return LT_OK;
}

// Short examples have few lengths, so those are better made once for each length, and then copied.
static int linspace_of_batches(lt_call *call) {
  if (lt_arg_is_batch(call, 1) || lt_arg_is_batch(call, 2)) lt_leave(call, LT_PER_EXAMPLE);
  linspace_job job = {.from = arg_finite(call, 1), .to = arg_finite(call, 2)};
  lt_outline outline = {
      .ndim = 1, .sizes = {lt_arg_each_size(call, 3)}, .labels = {{.dynamic = true}}};
  outline.count = lt_example_count(call);
  if (lt_each_at(outline.sizes[0], 0) < LT_BLOCK) lt_leave(call, LT_PER_EXAMPLE);
  lt_option_names(call, outline.labels, 1);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_batch_new(result, lt_option_dtype(call, LT_FLOAT64), &outline, NULL));
  job.result = result;
  const lt_effort effort = {.per_element = 2, .per_run = LT_COST_OF_A_CALL};
  return lt_finish(call, lt_share_runs(&result->sizes->runs, effort, fill_examples_evenly, &job));
}

const lt_batch_function lt_sequence_batch_functions[] = {
    {"linspace", linspace_of_batches},
    {"range", range_of_batches},
    {0},
};
