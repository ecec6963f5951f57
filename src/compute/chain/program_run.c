// Runs a program's steps, block by block.
#include <string.h>

#include "compute/chain/program.h"

// One block on its way through the steps.
typedef struct {
  int64_t at, n;
  const void *values[LT_MOST_STEPS]; // where each step has left its own
  _Alignas(64) char buffers[LT_BUFFERS_BYTES];
} block;

static void prefetch_part(const char *block_start, int64_t bytes, int part, int parts) {
  const int share = (int)bytes / parts;
  lt_prefetch(block_start + (int64_t)part * share, share);
}

// For the contiguous ones.
static void prefetch_inputs(const lt_program *program, const block *b, int part, int parts) {
  for (int k = 0; k < program->chain->input_count; k++) {
    const lt_array *x = &program->walks[k].merged;
    if (x->ndim > 1 || x->strides[0] != 1 || program->walks[k].indirect) continue;
    prefetch_part(lt_element(x, b->at + b->n), b->n * lt_dtype_size(x->dtype), part, parts);
  }
}

// Each loop prefetches an equal share of the next block of the output, and of every large input. So
// that block arrives bit by bit while the loops compute.
static void prefetch_share(const lt_program *program, const block *b, const char *out, int loop) {
  const int64_t out_bytes = b->n * lt_dtype_size(lt_chain_dtype(program->chain));
  if (out && program->prefetches_out)
    prefetch_part(out + out_bytes, out_bytes, loop, program->loops);
  if (program->prefetches) prefetch_inputs(program, b, loop, program->loops);
}

// Gives where the step's values are, which is `buffer` unless they are to be had in place.
static inline const void *run_step(const lt_program *program, int k, block *b, void *buffer) {
  const lt_step *step = &program->chain->steps[k];
  const lt_action *action = &program->actions[k];
  switch (action->kind) {
  case LT_ACTION_POINT: return action->data + b->at * lt_dtype_size(step->dtype);
  case LT_ACTION_PATTERN: return action->data + b->at % action->period * lt_dtype_size(step->dtype);
  case LT_ACTION_LOCATE:
    return lt_element(&action->walk->merged, lt_offset_of(&action->walk->merged, b->at));
  case LT_ACTION_READ: return lt_walk_read(action->walk, b->at, b->n, step->dtype, buffer);
  case LT_ACTION_CAST: action->cast(buffer, b->values[step->operands[0]], b->n); return buffer;
  case LT_ACTION_MAP: {
    const void *operands[LT_MAX_OPERANDS]; // those that the operation lacks are of step 0
    for (int j = 0; j < LT_MAX_OPERANDS; j++) operands[j] = b->values[step->operands[j]];
    action->map(buffer, operands, b->n);
    return buffer;
  }
  case LT_ACTION_WAIT: return buffer;
  case LT_ACTION_FORMULA:
    b->values[k] = buffer;
    lt_formula_loops[step->dtype](action->formula, b->values, b->n);
    return buffer;
  default: return action->data;
  }
}

// Gives where the results are. The last step writes to `out`, unless that is NULL.
static const void *run_steps(const lt_program *program, block *b, void *out) {
  const int last = program->chain->count - 1;
  int loop = 0;
  for (int k = 0; k <= last; k++) {
    const lt_action *action = &program->actions[k];
    void *buffer = NULL;
    if (action->buffer != LT_NO_BUFFER)
      buffer = b->buffers + action->buffer * program->buffer_bytes;
    if (k == last && out) buffer = out;
    if (lt_runs_a_loop(action)) prefetch_share(program, b, out, loop++);
    b->values[k] = run_step(program, k, b, buffer);
  }
  return b->values[last];
}

static int64_t block_length(const lt_program *program, int64_t at, int64_t end) {
  const int64_t n = lt_min(program->block, end - at);
  if (program->row == 0) return n;
  return lt_min(n, program->row - at % program->row);
}

static void copy_block(const lt_program *program, char *out, const void *values, int64_t bytes) {
  if (program->prefetches_out) lt_prefetch(out + bytes, bytes);
  memcpy(out, values, bytes);
}

// Nothing is read meanwhile, so this is the time to fetch what a lone loop will need next.
static void stream_block(const lt_program *program, const block *b, char *out, const void *values,
                         int64_t bytes) {
  if (program->loops == 1 && !lt_last_loop_prefetches(program)) prefetch_inputs(program, b, 0, 1);
  lt_kernels.stream(out, values, bytes);
}

static void run_blocks(const lt_program *program, int64_t start, int64_t n, char *out,
                       bool streams) {
  const int64_t size = lt_dtype_size(lt_chain_dtype(program->chain));
  block b;
  for (b.at = start; b.at < start + n; b.at += b.n) {
    b.n = block_length(program, b.at, start + n);
    const void *results = run_steps(program, &b, streams ? NULL : out);
    if (streams)
      stream_block(program, &b, out, results, b.n * size);
    else if (results != out)
      copy_block(program, out, results, b.n * size);
    out += b.n * size;
  }
}

// The walk of a chain that only reads an input, which then needs no blocks; or NULL.
static const lt_walk *sole_walk(const lt_program *program) {
  const lt_chain *chain = program->chain;
  return chain->count == 1 && chain->input_count == 1 ? &program->walks[0] : NULL;
}

void lt_program_write(const lt_program *program, int64_t start, int64_t n, void *out) {
  const lt_walk *walk = sole_walk(program);
  if (walk && program->actions[0].kind != LT_ACTION_PATTERN && !program->prefetches_out)
    lt_walk_get(walk, start, n, lt_chain_dtype(program->chain), out);
  else
    run_blocks(program, start, n, out, false);
}

void lt_program_stream(const lt_program *program, int64_t start, int64_t n, void *out) {
  run_blocks(program, start, n, out, true);
  lt_kernels.stream_fence();
}

const void *lt_program_span(const lt_program *program, int64_t start, int64_t n) {
  const lt_walk *walk = sole_walk(program);
  return walk ? lt_walk_span(walk, start, n, lt_chain_dtype(program->chain)) : NULL;
}

const void *lt_program_read(const lt_program *program, int64_t start, int64_t n, void *buffer) {
  const void *span = lt_program_span(program, start, n);
  if (span) return span;
  lt_program_write(program, start, n, buffer);
  return buffer;
}
