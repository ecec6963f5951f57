// A node that cannot be fused into its reader, such as a reduction, is a *stage* with a chain of
// its own. A schedule is the stages that work on the same rows, and so can take turns on them.
#pragma once

#include "defer/node.h"

enum {
  LT_MOST_STAGES = 16,
  LT_TURN_BYTES = 128 << 10, // of the rows in one turn, which stay in the second-level cache
};

// It keeps its node and its chain's inputs alive, since computing another node may let go of them.
typedef struct {
  lt_node *node;
  void *held[LT_MOST_INPUTS];
  int held_count; // since a reduction may replace the chain
  lt_array out;
  bool is_passing; // its rows last only for their turn, so `out` has no elements
  lt_chain chain;
  lt_indirect indirect[LT_MOST_INPUTS]; // for those inputs that are fetched as the chain runs
} lt_stage;

// The rows are the positions of the first few dims, which all the stages share.
typedef struct {
  lt_stage *stages[LT_MOST_STAGES]; // each after those that it reads, so the root is last
  int count;
  int begun; // counts those that are still being added, too
  int row_dims;
  int64_t shape[LT_MAX_DIMS]; // of those dims
} lt_schedule;

// The position of the node's stage, or -1.
int lt_find_stage(const lt_schedule *plan, const lt_node *node);

// Gives each node its `result`, unless its stage was passing. The caller then finishes those nodes,
// or after a failure takes their results away.
lt_status lt_run_schedule(lt_schedule *plan);

// Reduces a chain's results as the recipe says. `domain` is the array that would hold them.
lt_status lt_reduce_as(const lt_recipe *recipe, const lt_array *out, lt_chain *chain,
                       const lt_array *domain);

// Runs one stage, whose inputs have all been computed, into an array of any dtype.
lt_status lt_run_stage_into(const lt_array *out, lt_stage *s);
