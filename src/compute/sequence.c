// Each value comes from its position, so errors do not add up along the way.
#include "compute/sequence.h"

#include "array/walk.h"
#include "base/pool.h"

typedef struct {
  const lt_array *out;
  lt_scalar from, step;
} sequence_job;

static lt_status fill_chunk(const void *argument, int64_t begin, int64_t end) {
  const sequence_job *job = argument;
  const lt_cell from = job->from.as, step = job->step.as;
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
  return lt_parallel_for(out->shape[0], lt_grain(2), fill_chunk, &(sequence_job){out, from, step});
}
