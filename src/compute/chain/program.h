// A chain that is ready to run. A block of elements goes through all its steps while it is in the
// first-level cache. Any number of threads may run one program, on any of its elements.
#pragma once

#include "array/walk.h"
#include "compute/chain/formula.h"

enum {
  LT_PATTERN_BYTES = 20 << 10,
  LT_BUFFERS_BYTES = 16 << 10, // of all a thread's buffers
  LT_NO_BUFFER = -1,
};

// What a step of the chain does for each block.
typedef struct {
  enum {
    LT_ACTION_CONSTANT, // lies at `data`: once if only formulas read it, and otherwise as a pattern
    LT_ACTION_POINT,    // to the block's place in the contiguous elements at `data`
    LT_ACTION_PATTERN,  // points into `data`, which repeats every `period` elements
    LT_ACTION_LOCATE,   // points into a row of `walk`, which is contiguous or else one value
    LT_ACTION_READ,     // through `walk`
    LT_ACTION_CAST,
    LT_ACTION_MAP,
    LT_ACTION_WAIT,    // for the last step of its formula, which computes it
    LT_ACTION_FORMULA, // it is that last step
  } kind;
  int buffer; // the number of the one that it writes, or LT_NO_BUFFER
  const char *data;
  union {
    int64_t period;
    const lt_walk *walk;
    lt_cast_loop cast;
    lt_map_loop map;
    const lt_instruction *formula;
  };
} lt_action;

// It holds no other memory, so it needs no releasing. The chain must outlive it.
typedef struct {
  const lt_chain *chain;
  int64_t block;        // elements that go through the steps at a time
  int64_t buffer_bytes; // in each buffer
  int64_t row;          // no block crosses a multiple of this, so rows are read in place; or 0
  int64_t widest;       // bytes in an element of any step
  int cost;             // simple operations for each element
  int loops;            // how many steps do some work for each block
  bool prefetches;      // the inputs are too large to be in the cache
  bool prefetches_out;  // nor is the output likely to be there
  lt_action actions[LT_MOST_STEPS];
  lt_instruction instructions[LT_MOST_INSTRUCTIONS];
  lt_walk walks[LT_MOST_INPUTS];
  _Alignas(64) char patterns[LT_PATTERN_BYTES]; // of constants, and of inputs that soon repeat
} lt_program;

static inline bool lt_runs_a_loop(const lt_action *action) {
  return action->buffer != LT_NO_BUFFER && action->kind != LT_ACTION_WAIT;
}

// Whether the last step is a loop that fetches its own memory ahead.
static inline bool lt_last_loop_prefetches(const lt_program *program) {
  const lt_step *step = &program->chain->steps[program->chain->count - 1];
  return step->kind == LT_STEP_MAP && lt_kernels.map_prefetches[step->op][step->work];
}

// `count` is that of the elements.
void lt_program_start(lt_program *program, const lt_chain *chain, int64_t count);

// For a caller whose output is not in the cache, and goes on from one call to the next.
void lt_program_expect_cold_output(lt_program *program);

// The results themselves, if the chain only reads an input, in which these are contiguous; or NULL.
const void *lt_program_span(const lt_program *program, int64_t start, int64_t n);

// Computes `n` results, however many. `out` may be where an input has those same elements.
void lt_program_write(const lt_program *program, int64_t start, int64_t n, void *out);

// The same, but writes them past the cache.
void lt_program_stream(const lt_program *program, int64_t start, int64_t n, void *out);

// The span if there is one, and otherwise the results in `buffer`.
const void *lt_program_read(const lt_program *program, int64_t start, int64_t n, void *buffer);

// How many of `count` elements to hand to a thread at a time.
int64_t lt_program_grain(const lt_program *program, int64_t count);
