// Each value comes from its position, so errors do not add up along the way.
#include "compute/sequence.h"

#include <float.h>
#include <math.h>

#include "array/walk.h"
#include "base/pool.h"
#include "kernel/draws.h"
#include "kernel/kernel.h"

enum { WORK_PER_VALUE = 2 };

// Fills a vector with from, from + step, and so on.
typedef struct {
  const lt_array *out;
  lt_scalar from, step; // both int64, or both float64
  bool all_fit;         // so no value need be checked
} sequence_job;

static void make_values(const sequence_job *job, int64_t first, int64_t n, void *values) {
  if (job->from.dtype == LT_FLOAT64)
    lt_draw_loops.steps(values, (int32_t)n, job->from.as.f, job->step.as.f, first);
  else
    lt_draw_loops.whole_steps(values, n, job->from.as.i + first * job->step.as.i, job->step.as.i);
}

static lt_status fill_chunk(const void *argument, int64_t begin, int64_t end) {
  const sequence_job *job = argument;
  const lt_dtype made_as = job->from.dtype;
  const lt_dtype dtype = job->out->dtype;
  lt_block block;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    void *out = lt_element(job->out, at);
    make_values(job, at, n, made_as == dtype ? out : &block);
    if (made_as == dtype) continue;
    if (job->all_fit)
      lt_kernels.cast[made_as][dtype](out, &block, n);
    else if (lt_store_checked(out, dtype, &block, made_as, n) < n)
      return LT_ERROR;
  }
  return LT_OK;
}

// Whether a double holds it exactly, and also its distance from any other such integer.
static bool is_exact_in_double(int64_t x) {
  const int64_t limit = (int64_t)1 << (DBL_MANT_DIG - 1);
  return x > -limit && x < limit;
}

// Integers all fit if both ends do. On their way to floats they are best made as doubles, since few
// processors can convert a vector of int64.
static void plan_integers(sequence_job *job) {
  const lt_dtype dtype = job->out->dtype;
  const int64_t from = job->from.as.i;
  const int64_t last = from + (job->out->shape[0] - 1) * job->step.as.i;
  job->all_fit = lt_scalar_fits(job->from, dtype) && lt_scalar_fits(lt_integer(last), dtype);
  if (!lt_is_float(dtype) || !is_exact_in_double(from) || !is_exact_in_double(last)) return;
  job->from = lt_number((double)from);
  job->step = lt_number((double)job->step.as.i);
}

lt_status lt_fill_sequence(const lt_array *out, lt_scalar from, lt_scalar step) {
  sequence_job job = {.out = out, .from = from, .step = step};
  if (from.dtype == LT_INT64) plan_integers(&job);
  return lt_parallel_for(out->shape[0], lt_grain(WORK_PER_VALUE), fill_chunk, &job);
}

lt_status lt_fill_evenly(const lt_array *out, double from, double to) {
  const int64_t gaps = out->shape[0] - 1;
  if (gaps < 1) return lt_fill_sequence(out, lt_number(from), lt_number(0));
  double step = (to - from) / (double)gaps;
  if (!isfinite(to - from)) step = to / (double)gaps - from / (double)gaps;
  step = fmax(-DBL_MAX, fmin(step, DBL_MAX)); // 0 times an infinite step would be NaN
  LT_TRY(lt_fill_sequence(out, lt_number(from), lt_number(step)));
  return lt_scalar_store(lt_number(to), out->dtype, lt_element(out, gaps));
}
