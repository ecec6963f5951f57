// Gives each step a buffer, which a later step may take over, and runs the loops block by block.
#include "compute/chain.h"

#include <string.h>

#include "array/walk.h"
#include "base/pool.h"
#include "compute/map.h"

// Half the usual block, since several buffers must stay in the first-level cache together.
enum { BLOCK = LT_BLOCK / 2, BLOCKS_IN_A_CHUNK = 32 };

int lt_step_operand_count(const lt_step *step) {
  switch (step->kind) {
  case LT_STEP_MAP: return lt_ops[step->op].operands;
  case LT_STEP_CAST: return 1;
  default: return 0;
  }
}

int lt_chain_add(lt_chain *chain, lt_step step) {
  for (int k = 0; k < chain->count; k++)
    if (memcmp((const char *)&chain->steps[k], (const char *)&step, sizeof step) == 0) return k;
  chain->steps[chain->count] = step;
  return chain->count++;
}

typedef struct {
  const lt_chain *chain;
  const lt_array *out;
  lt_walk inputs[LT_MOST_INPUTS];
  int input_count;
  int64_t block;                        // elements that go through the steps at a time
  bool stream;                          // the output is written past the cache
  bool same_every_block[LT_MOST_STEPS]; // so the step runs once for each chunk
  int varying_steps;                    // how many run for every block
  int buffer_of[LT_MOST_STEPS];         // the number of the buffer that each step writes
  int buffer_count;
} chain_job;

// As in compute/map.c, a block that is a multiple of an input's period needs reading only once.
static void start_inputs(chain_job *job, const lt_array *inputs) {
  const lt_chain *chain = job->chain;
  int64_t periods[LT_MOST_STEPS] = {0};
  int64_t unit = 1; // the longest period that fits in a block
  for (int k = 0; k < chain->count; k++) {
    const lt_step *step = &chain->steps[k];
    if (step->kind == LT_STEP_CONSTANT) periods[k] = 1;
    if (step->kind != LT_STEP_INPUT) continue;
    const int input = step->operands[0];
    lt_walk_init(&job->inputs[input], &inputs[input]);
    job->input_count = (int)lt_max(job->input_count, input + 1);
    periods[k] = lt_walk_period(&job->inputs[input]);
    if (periods[k] <= BLOCK) unit = lt_max(unit, periods[k]);
  }
  job->block = BLOCK / unit * unit;
  for (int k = 0; k < chain->count; k++) {
    job->same_every_block[k] = periods[k] > 0 && job->block % periods[k] == 0;
    if (!job->same_every_block[k]) job->varying_steps++;
  }
}

// Each step takes the first buffer that no later step still reads. A step that runs only once must
// keep its values for every block, so it has a buffer to itself.
static void assign_buffers(chain_job *job) {
  const lt_chain *chain = job->chain;
  int last_use[LT_MOST_STEPS] = {0}; // of each step's values
  for (int k = 0; k < chain->count; k++)
    for (int j = 0; j < lt_step_operand_count(&chain->steps[k]); j++)
      last_use[chain->steps[k].operands[j]] = k;

  int busy_until[LT_MOST_STEPS]; // for each buffer, the last step that reads it
  job->buffer_count = 0;
  for (int k = 0; k < chain->count; k++) {
    const bool runs_once = job->same_every_block[k];
    int buffer = runs_once ? job->buffer_count : 0;
    while (buffer < job->buffer_count && busy_until[buffer] >= k) buffer++;
    if (buffer == job->buffer_count) job->buffer_count++;
    job->buffer_of[k] = buffer;
    busy_until[buffer] = runs_once ? LT_MOST_STEPS : last_use[k];
  }
}

// Gives where the step's values are, which is `buffer` unless an input has them in place.
static const void *run_step(const chain_job *job, const lt_step *step, const void *const *values,
                            int64_t at, int64_t n, void *buffer) {
  const void *in[LT_MAX_OPERANDS] = {0};
  for (int j = 0; j < lt_step_operand_count(step); j++) in[j] = values[step->operands[j]];
  switch (step->kind) {
  case LT_STEP_INPUT:
    return lt_walk_read(&job->inputs[step->operands[0]], at, n, step->dtype, buffer);
  case LT_STEP_CONSTANT: lt_fill_run(buffer, step->dtype, step->constant, n); break;
  case LT_STEP_CAST:
    lt_kernels.cast[job->chain->steps[step->operands[0]].dtype][step->dtype](buffer, in[0], n);
    break;
  case LT_STEP_MAP: lt_kernels.map[step->op][step->work](buffer, in, n); break;
  }
  return buffer;
}

// Each varying step prefetches an equal share of the next block of every contiguous input. So that
// block arrives bit by bit while the steps compute.
static void prefetch_share(const chain_job *job, int step, int64_t next) {
  for (int k = 0; k < job->input_count; k++) {
    const lt_array *x = &job->inputs[k].merged;
    if (x->ndim > 1 || x->strides[0] != 1) continue;
    const int64_t share = job->block * lt_dtype_size(x->dtype) / job->varying_steps;
    lt_prefetch(lt_element(x, next) + step * share, share);
  }
}

static lt_status run_chunk(const void *argument, int64_t begin, int64_t end) {
  const chain_job *job = argument;
  const int last = job->chain->count - 1;
  const int64_t room = lt_min(BLOCK, end - begin);
  const void *values[LT_MOST_STEPS];
  LT_SCOPED lt_cell *buffers = NULL;
  LT_ALLOC(buffers, job->buffer_count * room);
  for (int64_t at = begin; at < end; at += job->block) {
    const int64_t n = lt_min(job->block, end - at);
    char *out = lt_element(job->out, at);
    int varying = 0;
    for (int k = 0; k <= last; k++) {
      if (at > begin && job->same_every_block[k]) continue;
      if (!job->same_every_block[k]) {
        prefetch_share(job, varying, at + n);
        varying++;
      }
      void *buffer = buffers + job->buffer_of[k] * room;
      if (k == last && !job->stream) buffer = out;
      values[k] = run_step(job, &job->chain->steps[k], values, at, n, buffer);
    }
    if (job->stream)
      lt_kernels.stream(out, buffers + job->buffer_of[last] * room,
                        n * lt_dtype_size(job->out->dtype));
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

lt_status lt_chain_run(const lt_chain *chain, const lt_array *out, const lt_array *inputs) {
  const int64_t count = lt_numel(out);
  if (count == 0) return LT_OK;
  chain_job job;
  job.chain = chain;
  job.out = out;
  job.input_count = 0;
  job.varying_steps = 0;
  job.stream = count * lt_dtype_size(out->dtype) >= LT_STREAM_FROM;
  start_inputs(&job, inputs);
  assign_buffers(&job);
  return lt_parallel_for(count, BLOCKS_IN_A_CHUNK * job.block, run_chunk, &job);
}
