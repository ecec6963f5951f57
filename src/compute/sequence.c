// Each value comes from its position, so errors do not add up along the way.
#include "compute/sequence.h"

#include <float.h>
#include <math.h>

#include "array/walk.h"
#include "base/pool.h"

typedef struct {
  const lt_array *out;
  lt_scalar from, step;
} sequence_job;

static lt_status fill_chunk(const void *argument, int64_t begin, int64_t end) {
  const sequence_job *job = argument;
  const lt_cell from = job->from.as;
  const lt_cell step = job->step.as;
  lt_block block;
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, end - at);
    if (job->from.dtype == LT_FLOAT64)
      for (int64_t i = 0; i < n; i++) block.cells[i].f = from.f + (double)(at + i) * step.f;
    else
      for (int64_t i = 0; i < n; i++) block.cells[i].i = from.i + (at + i) * step.i;
    if (lt_store_checked(lt_element(job->out, at), job->out->dtype, &block, job->from.dtype, n) < n)
      return LT_ERROR;
  }
  return LT_OK;
}

lt_status lt_fill_sequence(const lt_array *out, lt_scalar from, lt_scalar step) {
  const sequence_job job = {.out = out, .from = from, .step = step};
  return lt_parallel_for(out->shape[0], lt_grain(2), fill_chunk, &job);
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
