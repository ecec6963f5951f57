// Chooses what each step does and which buffer it writes, and then runs the steps block by block.
#include "compute/program.h"

#include <string.h>

#include "base/pool.h"

enum {
  BUFFERS_BYTES = 16 << 10,  // of all the buffers
  WORKING_BYTES = 20 << 10,  // of buffers and patterns, which share the cache with the inputs
  BUFFER_BYTES = 4 << 10,    // of one; a longer block saves little more
  LONGEST_PERIOD = 256,      // of a pattern. A row that is longer is read in place.
  PERIODS_BYTES = 4 << 10,   // of one period of all the patterns
  BLOCK_UNIT = 64,           // elements, so that a block is whole vectors
  PREFETCH_FROM = 256 << 10, // elements
};

static bool writes_a_buffer(const lt_action *action) {
  return action->kind == LT_ACTION_READ || action->kind == LT_ACTION_CAST ||
         action->kind == LT_ACTION_MAP;
}

static bool needs_a_pattern(const lt_action *action) {
  return action->kind == LT_ACTION_NONE || action->kind == LT_ACTION_PATTERN;
}

// `room` is how many bytes are left for the periods of patterns.
static lt_action action_of_input(lt_program *program, const lt_step *step, int64_t *room) {
  const lt_walk *walk = &program->walks[step->operands[0]];
  const lt_array *x = &walk->merged;
  if (x->ndim == 1 && x->strides[0] == 1 && x->dtype == step->dtype)
    return (lt_action){.kind = LT_ACTION_POINT, .data = x->data};

  const int64_t period = lt_walk_period(walk);
  const int64_t bytes = period * lt_dtype_size(step->dtype);
  if (period > 0 && period <= LONGEST_PERIOD && bytes <= *room) {
    *room -= bytes;
    return (lt_action){.kind = LT_ACTION_PATTERN, .period = period};
  }

  const int64_t row = x->shape[x->ndim - 1];
  if (x->ndim > 1 && x->strides[x->ndim - 1] == 1 && row > LONGEST_PERIOD) program->row = row;
  return (lt_action){.kind = LT_ACTION_READ, .walk = walk};
}

static void choose_actions(lt_program *program) {
  const lt_chain *chain = program->chain;
  int64_t room_for_periods = PERIODS_BYTES;
  for (int k = 0; k < chain->count; k++) {
    const lt_step *step = &chain->steps[k];
    lt_action *action = &program->actions[k];
    switch (step->kind) {
    case LT_STEP_INPUT:
      *action = action_of_input(program, step, &room_for_periods);
      program->cost += action->kind == LT_ACTION_READ ? 2 : 1;
      break;
    case LT_STEP_CAST:
      action->kind = LT_ACTION_CAST;
      action->cast = lt_kernels.cast[chain->steps[step->operands[0]].dtype][step->dtype];
      program->cost++;
      break;
    case LT_STEP_MAP:
      action->kind = LT_ACTION_MAP;
      action->map = lt_kernels.map[step->op][step->work];
      program->cost += lt_op_cost(step->op);
      break;
    default: action->kind = LT_ACTION_NONE;
    }
    program->loops += writes_a_buffer(action);
  }
}

// Each step takes the first buffer that no later step still reads. Gives how many there are.
static int assign_buffers(lt_program *program) {
  const lt_chain *chain = program->chain;
  int last_use[LT_MOST_STEPS]; // of each step's values
  for (int k = 0; k < chain->count; k++) {
    last_use[k] = k;
    for (int j = 0; j < lt_step_operand_count(&chain->steps[k]); j++)
      last_use[chain->steps[k].operands[j]] = k;
  }

  int busy_until[LT_MOST_STEPS]; // for each buffer, the last step that reads it
  int count = 0;
  for (int k = 0; k < chain->count; k++) {
    if (!writes_a_buffer(&program->actions[k])) continue;
    int buffer = 0;
    while (buffer < count && busy_until[buffer] >= k) buffer++;
    if (buffer == count) count++;
    program->actions[k].buffer = buffer;
    busy_until[buffer] = last_use[k];
  }
  return count;
}

static void choose_block(lt_program *program, int buffers, int64_t count) {
  const lt_chain *chain = program->chain;
  int64_t patterns = 0;
  for (int k = 0; k < chain->count; k++) {
    program->widest = lt_max(program->widest, lt_dtype_size(chain->steps[k].dtype));
    patterns += needs_a_pattern(&program->actions[k]);
  }
  // A pattern also has one more period, and is padded to a cache line.
  const int64_t room_for_patterns = LT_PATTERN_BYTES - PERIODS_BYTES - patterns * LT_CACHE_LINE;
  int64_t bytes = lt_min(BUFFER_BYTES, WORKING_BYTES / lt_max(1, buffers + patterns));
  bytes = lt_min(bytes, BUFFERS_BYTES / lt_max(1, buffers));
  bytes = lt_min(bytes, room_for_patterns / lt_max(1, patterns));
  program->buffer_bytes = bytes / LT_CACHE_LINE * LT_CACHE_LINE;

  int64_t block = program->buffer_bytes / program->widest;
  if (block > BLOCK_UNIT) block -= block % BLOCK_UNIT;
  program->block = lt_min(block, lt_max(count, 1));
}

// Gives how many bytes it wrote.
static int64_t write_pattern(const lt_program *program, int k, int64_t count, char *pattern) {
  const lt_step *step = &program->chain->steps[k];
  int64_t length = program->block;
  if (step->kind == LT_STEP_CONSTANT) {
    const lt_grid repeated = {.data = (void *)&step->constant, .step = 0};
    lt_kernels.move[step->dtype]((lt_grid){.data = pattern, .step = 1}, repeated, 1, length);
  } else {
    length = lt_min(length + program->actions[k].period, count);
    lt_walk_get(&program->walks[step->operands[0]], 0, length, step->dtype, pattern);
  }
  return length * lt_dtype_size(step->dtype);
}

static void write_patterns(lt_program *program, int64_t count) {
  char *next = program->patterns;
  for (int k = 0; k < program->chain->count; k++) {
    if (!needs_a_pattern(&program->actions[k])) continue;
    program->actions[k].data = next;
    next += lt_ceil_div(write_pattern(program, k, count, next), LT_CACHE_LINE) * LT_CACHE_LINE;
  }
}

void lt_program_start(lt_program *program, const lt_chain *chain, int64_t count) {
  program->chain = chain;
  program->row = 0;
  program->widest = 1;
  program->cost = 0;
  program->loops = 0;
  for (int k = 0; k < chain->input_count; k++) lt_walk_init(&program->walks[k], &chain->inputs[k]);
  choose_actions(program);
  choose_block(program, assign_buffers(program), count);
  write_patterns(program, count);
  program->prefetches = count >= PREFETCH_FROM && program->loops > 1;
}

// The chunks are of one size, and there is an even number of them, so that threads finish together.
int64_t lt_program_grain(const lt_program *program, int64_t count) {
  const int64_t worth_a_thread = lt_grain(program->cost) * (int64_t)sizeof(float) / program->widest;
  if (count <= worth_a_thread) return count;
  const int64_t chunks = 2 * lt_ceil_div(count, 2 * worth_a_thread);
  return lt_ceil_div(count, chunks * program->block) * program->block;
}

// One block on its way through the steps.
typedef struct {
  int64_t at, n;
  const void *values[LT_MOST_STEPS]; // where each step has left its own
  _Alignas(64) char buffers[BUFFERS_BYTES];
} block;

// Each step that works prefetches an equal share of the next block of every contiguous input. So
// that block arrives bit by bit while the steps compute.
static void prefetch_share(const lt_program *program, const block *b, int loop) {
  for (int k = 0; k < program->chain->input_count; k++) {
    const lt_array *x = &program->walks[k].merged;
    if (x->ndim > 1 || x->strides[0] != 1) continue;
    const int share = (int)(b->n * lt_dtype_size(x->dtype)) / program->loops;
    lt_prefetch(lt_element(x, b->at + b->n) + (int64_t)loop * share, share);
  }
}

// Gives where the step's values are, which is `buffer` unless they are to be had in place.
static inline const void *run_step(const lt_program *program, int k, const block *b, void *buffer) {
  const lt_step *step = &program->chain->steps[k];
  const lt_action *action = &program->actions[k];
  switch (action->kind) {
  case LT_ACTION_POINT: return action->data + b->at * lt_dtype_size(step->dtype);
  case LT_ACTION_PATTERN: return action->data + b->at % action->period * lt_dtype_size(step->dtype);
  case LT_ACTION_READ: return lt_walk_read(action->walk, b->at, b->n, step->dtype, buffer);
  case LT_ACTION_CAST: action->cast(buffer, b->values[step->operands[0]], b->n); return buffer;
  case LT_ACTION_MAP: {
    const void *operands[LT_MAX_OPERANDS]; // those that the operation lacks are of step 0
    for (int j = 0; j < LT_MAX_OPERANDS; j++) operands[j] = b->values[step->operands[j]];
    action->map(buffer, operands, b->n);
    return buffer;
  }
  default: return action->data;
  }
}

// Gives where the results are. The last step writes to `out`, unless that is NULL.
static const void *run_steps(const lt_program *program, block *b, void *out) {
  const int last = program->chain->count - 1;
  int loop = 0;
  for (int k = 0; k <= last; k++) {
    void *buffer = NULL;
    if (writes_a_buffer(&program->actions[k])) {
      buffer = b->buffers + program->actions[k].buffer * program->buffer_bytes;
      if (k == last && out) buffer = out;
      if (program->prefetches) prefetch_share(program, b, loop++);
    }
    b->values[k] = run_step(program, k, b, buffer);
  }
  return b->values[last];
}

static int64_t block_length(const lt_program *program, int64_t at, int64_t end) {
  const int64_t n = lt_min(program->block, end - at);
  if (program->row == 0) return n;
  return lt_min(n, program->row - at % program->row);
}

static void run_blocks(const lt_program *program, int64_t start, int64_t n, char *out,
                       bool streams) {
  const int64_t size = lt_dtype_size(lt_chain_dtype(program->chain));
  block b;
  for (b.at = start; b.at < start + n; b.at += b.n) {
    b.n = block_length(program, b.at, start + n);
    const void *results = run_steps(program, &b, streams ? NULL : out);
    if (streams)
      lt_kernels.stream(out, results, b.n * size);
    else if (results != out)
      memcpy(out, results, b.n * size);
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
  if (walk && program->actions[0].kind != LT_ACTION_PATTERN)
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
