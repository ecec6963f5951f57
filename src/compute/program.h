// A chain that is ready to run. A block of elements goes through all its steps while it is in the
// first-level cache. Any number of threads may run one program, on any of its elements.
#pragma once

#include "array/walk.h"
#include "compute/chain.h"

enum { LT_PATTERN_BYTES = 20 << 10 };

// What a step of the chain does for each block.
typedef struct {
  enum {
    LT_ACTION_NONE,    // it is a constant, which lies at `data`
    LT_ACTION_POINT,   // to the block's place in the contiguous elements at `data`
    LT_ACTION_PATTERN, // points into `data`, which repeats every `period` elements
    LT_ACTION_READ,    // through `walk`
    LT_ACTION_CAST,
    LT_ACTION_MAP,
  } kind;
  int buffer; // the number of the one that it writes, if it is of the last three kinds
  const char *data;
  union {
    int64_t period;
    const lt_walk *walk;
    lt_cast_loop cast;
    lt_map_loop map;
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
  lt_action actions[LT_MOST_STEPS];
  lt_walk walks[LT_MOST_INPUTS];
  _Alignas(64) char patterns[LT_PATTERN_BYTES]; // of constants, and of inputs that soon repeat
} lt_program;

// `count` is that of the elements.
void lt_program_start(lt_program *program, const lt_chain *chain, int64_t count);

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
