// Takes a program's results to their places in the output.
#include "compute/chain/pass.h"

#include "base/pool.h"
#include "compute/chain/program.h"

typedef struct {
  lt_program program;
  lt_walk out;
  bool streams; // the output is written past the cache
} pass;

static bool is_a_fill(const lt_chain *chain) {
  return chain->count == 1 && chain->steps[0].kind == LT_STEP_CONSTANT;
}

static void fill(const lt_chain *chain, int64_t n, void *out) {
  const lt_grid value = {.data = (void *)&chain->steps[0].constant, .step = 0};
  lt_kernels.move[lt_chain_dtype(chain)]((lt_grid){.data = out, .step = 1}, value, 1, n);
}

static void write_contiguous(const pass *job, int64_t at, int64_t n, void *out) {
  if (job->streams)
    lt_program_stream(&job->program, at, n, out);
  else if (is_a_fill(job->program.chain))
    fill(job->program.chain, n, out);
  else
    lt_program_write(&job->program, at, n, out);
}

static void write_strided(const pass *job, int64_t at, int64_t n) {
  const lt_dtype dtype = job->out.merged.dtype;
  const int64_t block = (int64_t)sizeof(lt_block) / lt_dtype_size(dtype);
  lt_block buffer;
  for (int64_t done = 0; done < n; done += block) {
    const int64_t count = lt_min(block, n - done);
    const void *results = lt_program_read(&job->program, at + done, count, &buffer);
    lt_walk_put(&job->out, at + done, count, dtype, results);
  }
}

static lt_status run_chunk(const void *argument, int64_t begin, int64_t end) {
  enum { LONG_ROW = 256 }; // elements, from which each row of the output is written in place
  const pass *job = argument;
  const lt_array *out = &job->out.merged;
  const int64_t row = out->shape[out->ndim - 1];
  if (out->strides[out->ndim - 1] != 1 || (out->ndim > 1 && row < LONG_ROW)) {
    write_strided(job, begin, end - begin);
    return LT_OK;
  }
  int64_t at = begin;
  while (at < end) {
    const int64_t n = lt_min(end - at, row - at % row);
    write_contiguous(job, at, n, lt_element(out, lt_offset_of(out, at)));
    at += n;
  }
  return LT_OK;
}

static bool works_in_place(const lt_chain *chain, const lt_array *out) {
  for (int k = 0; k < chain->input_count; k++)
    if (chain->inputs[k].data == out->data) return true;
  return false;
}

lt_status lt_run_pass(const lt_chain *chain, const lt_array *out, bool streams) {
  const int64_t count = lt_numel(out);
  pass job;
  job.streams = streams;
  lt_walk_init(&job.out, out);
  lt_program_start(&job.program, chain, count);
  if (!works_in_place(chain, out)) lt_program_expect_cold_output(&job.program);
  return lt_parallel_for(count, lt_program_grain(&job.program, count), run_chunk, &job);
}
