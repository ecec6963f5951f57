// Constructors of evenly spaced values.
#include <math.h>

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"
#include "compute/sequence.h"

static lt_tensor *push_vector(lt_call *call, lt_dtype dtype, lt_extent length) {
  lt_shape shape = {1, {length.size}, {{NULL, length.varies}}};
  lt_option_names(call, shape.labels, 1);
  return lt_push_new(call, dtype, &shape);
}

static double arg_finite(lt_call *call, int index) {
  double number = lt_arg_number(call, index);
  if (!isfinite(number)) lt_refuse_value(call, index, "finite");
  return number;
}

// Whether a for loop reaches its end depends on how its additions round, so a loop of any sensible
// length is run. The quotient settles the rest.
static int64_t count_loop(double from, double to, double step) {
  double steps = floor((to - from) / step);
  if (steps < 0) return 0;
  if (steps > 0x1p24) return (int64_t)fmin(steps, 0x1p62) + 1;
  int64_t count = 0;
  for (; (step > 0 ? from <= to : from >= to) && count < (int64_t)steps + 2; count++) from += step;
  return count;
}

// `ends` is from, to and step. Whole ones are counted exactly, however large they are.
static int64_t count_range(lt_scalar *ends) {
  bool whole = true;
  for (int k = 0; k < 3; k++) whole &= lt_scalar_fits(ends[k], LT_INT64);
  for (int k = 0; k < 3; k++) {
    lt_scalar given = ends[k];
    ends[k].dtype = whole ? LT_INT64 : LT_FLOAT64;
    lt_scalar_store(given, ends[k].dtype, &ends[k].as);
  }
  if (!whole) return count_loop(ends[0].as.f, ends[1].as.f, ends[2].as.f);
  __int128_t span = (__int128_t)ends[1].as.i - ends[0].as.i, steps = span / ends[2].as.i;
  if (span != 0 && (span < 0) != (ends[2].as.i < 0)) return 0;
  return steps < INT64_MAX ? (int64_t)steps + 1 : INT64_MAX;
}

static int range(lt_call *call) {
  lt_scalar ends[] = {lt_number(1), lt_number(1), lt_number(1)};
  lt_dtype dtype = LT_FLOAT64;
  bool varies = false;
  for (int k = 1; k <= call->count; k++) {
    arg_finite(call, k);
    lt_scalar end = ends[call->count == 1 ? 1 : k - 1] = lt_arg_scalar(call, k);
    if (end.dtype != LT_FLOAT64 && !lt_arg_box(call, k)) dtype = LT_INT64;
    varies |= lt_arg_varies(call, k);
  }
  if (lt_scalar_double(ends[2]) == 0) lt_refuse(call, "step must not be 0");
  lt_extent length = {count_range(ends), varies};
  lt_tensor *result = push_vector(call, lt_option_dtype(call, dtype), length);
  const lt_array *out = &result->array;
  lt_check(call, lt_fill_sequence(out, ends[0], ends[2]));
  const double to = ends[1].as.f, step = ends[2].as.f,
               last = ends[0].as.f + (double)(length.size - 1) * step;
  bool overshoots =
      ends[0].dtype == LT_FLOAT64 && length.size > 0 && (step > 0 ? last > to : last < to);
  return lt_finish(
      call,
      overshoots ? lt_scalar_store(ends[1], out->dtype, lt_element(out, length.size - 1)) : LT_OK);
}

static int linspace(lt_call *call) {
  double from = arg_finite(call, 1), to = arg_finite(call, 2);
  lt_extent n = lt_arg_extent(call, 3);
  const lt_array *out = &push_vector(call, lt_option_dtype(call, LT_FLOAT64), n)->array;
  return lt_finish(call, lt_fill_evenly(out, from, to));
}

const lt_function lt_sequence_functions[] = {
    {"range", "from, [to], [step]", "dtype names", range, 0, 0},
    {"linspace", "from, to, n", "dtype names", linspace, 0, 0},
    {0},
};
