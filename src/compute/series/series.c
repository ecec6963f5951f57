// Running extremes, filling forward and weighted means, each as a function of lines.
#include "compute/series/series.h"

#include <math.h>

#include "compute/map.h"
#include "compute/order/keysort.h"
#include "compute/series/real_line.h"
#include "kernel/series.h"

enum { RUNNING_COST = 4 }; // simple operations for each element

typedef lt_status (*line_loop)(const void *args, const lt_lines *lines);

static lt_status run_along(line_loop loop, const void *args, lt_dtype dtype, lt_lines_of lines) {
  const lt_line_function function = {
      .apply = loop, .args = args, .read_as = dtype, .write_as = dtype, .cost = RUNNING_COST};
  return lt_for_lines_of(&function, lines);
}

static lt_status carry_along(const void *loop, const lt_lines *lines) {
  (*(const lt_carry_loop *)loop)(lines);
  return LT_OK;
}

lt_status lt_running_extreme(lt_lines_of lines, bool largest) {
  const lt_dtype dtype = lt_keyed_as(lines.x->dtype);
  const lt_carried carried = largest ? LT_CARRY_MOST : LT_CARRY_LEAST;
  return run_along(carry_along, &lt_series_loops.carry[carried][dtype], dtype, lines);
}

lt_status lt_fill_forward(lt_lines_of lines) {
  if (!lt_is_float(lines.x->dtype)) return lt_copy(lines.out, lines.x);
  const lt_dtype dtype = lt_computed_as(lines.x->dtype);
  return run_along(carry_along, &lt_series_loops.carry[LT_CARRY_LATEST_NUMBER][dtype], dtype,
                   lines);
}

typedef struct {
  double alpha;
  lt_dtype dtype;
} weighting;

LT_INLINED void weigh_line(lt_real_line line, int64_t n, double alpha) {
  int64_t i = 0;
  double mean = NAN;
  for (; i < n && isnan(mean); i++) {
    mean = lt_read_real(line, i);
    lt_write_real(line, i, mean);
  }
  for (; i < n; i++) {
    const double value = lt_read_real(line, i);
    if (!isnan(value)) mean = alpha * value + (1 - alpha) * mean;
    lt_write_real(line, i, mean);
  }
}

static lt_status weigh_lines(const void *argument, const lt_lines *lines) {
  const weighting *args = argument;
  for (int64_t line = 0; line < lines->count; line++) {
    const int64_t at = lt_line_start(lines, line);
    const int64_t n = lt_line_start(lines, line + 1) - at;
    if (args->dtype == LT_FLOAT64)
      weigh_line(lt_real_line_at(lines->in, lines->out, at, true), n, args->alpha);
    else
      weigh_line(lt_real_line_at(lines->in, lines->out, at, false), n, args->alpha);
  }
  return LT_OK;
}

lt_status lt_weighted_mean(lt_lines_of lines, double alpha) {
  // The past then has no weight, and an infinity in it must not become 0 * inf.
  if (alpha == 1) return lt_fill_forward(lines);
  const weighting args = {.alpha = alpha, .dtype = lt_computed_as(lines.out->dtype)};
  return run_along(weigh_lines, &args, args.dtype, lines);
}
