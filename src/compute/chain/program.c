// Starts a program: chooses what each step does, and which buffer it writes.
#include "compute/chain/program.h"

#include "base/pool.h"

enum {
  WORKING_BYTES = 20 << 10,  // of buffers and patterns, which share the cache with the inputs
  BUFFER_BYTES = 4 << 10,    // of one; a longer block saves little more
  LONGEST_PERIOD = 256,      // of a pattern. A row that is longer is read in place.
  PERIODS_BYTES = 4 << 10,   // of one period of all the patterns
  BLOCK_UNIT = 128,          // elements, so that a block is whole groups of vectors
  PREFETCH_FROM = 256 << 10, // elements
};

// What is known of the steps while the program is being started.
typedef struct {
  lt_role roles[LT_MOST_STEPS];
  bool is_one[LT_MOST_STEPS]; // a step has one value for a whole block
  int64_t room_for_periods;   // in bytes
  int instruction_count;
} draft;

static bool needs_a_pattern(const lt_program *program, int k) {
  const lt_action *action = &program->actions[k];
  return !action->data && (action->kind == LT_ACTION_CONSTANT || action->kind == LT_ACTION_PATTERN);
}

// Every input's row is some last dims of the one shape, so the shortest divides all the others.
static void keep_blocks_within(lt_program *program, int64_t row) {
  program->row = program->row == 0 ? row : lt_min(program->row, row);
}

static lt_action action_of_input(lt_program *program, draft *d, int k) {
  const lt_step *step = &program->chain->steps[k];
  const lt_walk *walk = &program->walks[step->operands[0]];
  const lt_array *x = &walk->merged;
  const bool needs_no_cast = x->dtype == step->dtype;
  if (walk->indirect) return (lt_action){.kind = LT_ACTION_READ, .walk = walk};
  if (x->ndim == 1 && x->strides[0] == 1 && needs_no_cast)
    return (lt_action){.kind = LT_ACTION_POINT, .data = x->data};

  const int64_t period = lt_walk_period(walk);
  const int64_t bytes = period * lt_dtype_size(step->dtype);
  if (period > 0 && period <= LONGEST_PERIOD && bytes <= d->room_for_periods) {
    d->room_for_periods -= bytes;
    return (lt_action){.kind = LT_ACTION_PATTERN, .period = period};
  }

  const int64_t row = x->shape[x->ndim - 1];
  const int64_t stride = x->strides[x->ndim - 1];
  const bool has_long_rows = x->ndim > 1 && row > LONGEST_PERIOD;
  d->is_one[k] = has_long_rows && needs_no_cast && stride == 0 && !d->roles[k].is_read_by_loop;
  const bool takes_rows = d->is_one[k] || (has_long_rows && stride == 1);
  if (takes_rows) keep_blocks_within(program, row);
  if (takes_rows && needs_no_cast) return (lt_action){.kind = LT_ACTION_LOCATE, .walk = walk};
  return (lt_action){.kind = LT_ACTION_READ, .walk = walk};
}

static lt_action action_of_constant(const lt_program *program, draft *d, int k) {
  const char *value = (const char *)&program->chain->steps[k].constant;
  d->is_one[k] = true;
  return (lt_action){.kind = LT_ACTION_CONSTANT,
                     .data = d->roles[k].is_read_by_loop ? NULL : value};
}

static lt_action action_of_map(lt_program *program, draft *d, int k) {
  const lt_step *step = &program->chain->steps[k];
  if (!d->roles[k].is_in_formula)
    return (lt_action){.kind = LT_ACTION_MAP, .map = lt_kernels.map[step->op][step->work]};
  if (d->roles[k].time > k) return (lt_action){.kind = LT_ACTION_WAIT};
  lt_instruction *formula = program->instructions + d->instruction_count;
  d->instruction_count += lt_write_formula(formula, program->chain, d->roles, d->is_one, k);
  return (lt_action){.kind = LT_ACTION_FORMULA, .formula = formula};
}

static void choose_actions(lt_program *program, draft *d) {
  const lt_chain *chain = program->chain;
  for (int k = 0; k < chain->count; k++) {
    const lt_step *step = &chain->steps[k];
    lt_action *action = &program->actions[k];
    d->is_one[k] = false;
    switch (step->kind) {
    case LT_STEP_INPUT:
      *action = action_of_input(program, d, k);
      program->cost += action->kind == LT_ACTION_READ ? 2 : 1;
      break;
    case LT_STEP_CAST:
      *action = (lt_action){.kind = LT_ACTION_CAST};
      action->cast = lt_kernels.cast[chain->steps[step->operands[0]].dtype][step->dtype];
      program->cost++;
      break;
    case LT_STEP_MAP:
      *action = action_of_map(program, d, k);
      program->cost += lt_op_cost(step->op);
      break;
    default: *action = action_of_constant(program, d, k);
    }
  }
}

static bool needs_a_buffer(const lt_action *action, const lt_role *role) {
  switch (action->kind) {
  case LT_ACTION_READ:
  case LT_ACTION_CAST:
  case LT_ACTION_MAP:
  case LT_ACTION_FORMULA: return true;
  case LT_ACTION_WAIT: return role->is_stored;
  default: return false;
  }
}

// Each step takes the first buffer that nothing will read from then on. Gives how many there are.
static int assign_buffers(lt_program *program, const lt_role *roles) {
  const lt_chain *chain = program->chain;
  int last_use[LT_MOST_STEPS]; // the time of the last step that reads each step's values
  for (int k = 0; k < chain->count; k++) {
    last_use[k] = roles[k].time;
    for (int j = 0; j < lt_step_operand_count(&chain->steps[k]); j++)
      last_use[chain->steps[k].operands[j]] = roles[k].time;
  }

  int busy_until[LT_MOST_STEPS]; // for each buffer
  int count = 0;
  for (int k = 0; k < chain->count; k++) {
    lt_action *action = &program->actions[k];
    action->buffer = LT_NO_BUFFER;
    if (!needs_a_buffer(action, &roles[k])) continue;
    int buffer = 0;
    while (buffer < count && busy_until[buffer] >= k) buffer++;
    if (buffer == count) count++;
    action->buffer = buffer;
    busy_until[buffer] = last_use[k];
    program->loops += lt_runs_a_loop(action);
  }
  return count;
}

static void choose_block(lt_program *program, int buffers, int64_t count) {
  const lt_chain *chain = program->chain;
  int64_t patterns = 0;
  for (int k = 0; k < chain->count; k++) {
    program->widest = lt_max(program->widest, lt_dtype_size(chain->steps[k].dtype));
    patterns += needs_a_pattern(program, k);
  }
  // A pattern also has one more period, and is padded to a cache line.
  const int64_t room_for_patterns = LT_PATTERN_BYTES - PERIODS_BYTES - patterns * LT_CACHE_LINE;
  int64_t bytes = lt_min(BUFFER_BYTES, WORKING_BYTES / lt_max(1, buffers + patterns));
  bytes = lt_min(bytes, LT_BUFFERS_BYTES / lt_max(1, buffers));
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
    if (!needs_a_pattern(program, k)) continue;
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
  for (int k = 0; k < chain->input_count; k++)
    lt_walk_init_indirect(&program->walks[k], &chain->inputs[k], chain->indirect[k]);
  draft d; // its arrays are left unset, because clearing them would slow every small operation
  d.room_for_periods = PERIODS_BYTES;
  d.instruction_count = 0;
  lt_find_formulas(d.roles, chain);
  choose_actions(program, &d);
  choose_block(program, assign_buffers(program, d.roles), count);
  write_patterns(program, count);
  program->prefetches = count >= PREFETCH_FROM && program->loops > 1;
  program->prefetches_out = false;
}

// A formula prefetches its own output, and so do some loops.
void lt_program_expect_cold_output(lt_program *program) {
  const int last = program->chain->count - 1;
  if (lt_last_loop_prefetches(program)) return;
  program->prefetches_out = program->actions[last].kind != LT_ACTION_FORMULA;
}

// The chunks are of one size, and there is an even number of them, so that threads finish together.
int64_t lt_program_grain(const lt_program *program, int64_t count) {
  const int64_t cost = lt_max(program->cost, 2); // even a fill or a copy waits for memory
  const int64_t worth_a_thread = lt_grain(cost) * (int64_t)sizeof(float) / program->widest;
  if (count <= worth_a_thread) return count;
  const int64_t chunks = 2 * lt_ceil_div(count, 2 * worth_a_thread);
  return lt_ceil_div(count, chunks * program->block) * program->block;
}
