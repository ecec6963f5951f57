// A reduction sums up each tile of its elements while that is in the cache, merges those summaries,
// and turns the last one into results.
#pragma once

#include "compute/reduce/reducer.h"

// What is known of some lines, from some of their elements. Each array has an entry for each line.
typedef struct {
  int64_t lines;
  lt_dtype dtype;   // of `values`
  lt_cell *values;  // such as sums or maxima
  lt_cell *extras;  // what else the reduction keeps, such as means or positions
  double *residues; // of var and std: what rounding took from each mean
  double *taken;    // how many elements have gone into each, if they are counted or may be none
} lt_summary;

enum { LT_SUMMARY_CELLS = 4 }; // for each line

// An empty summary, with its arrays in `cells`.
lt_summary lt_summary_in(lt_cell *cells, int64_t most_lines);

// `room` is for a reducer that needs it.
void lt_summarise(const lt_reducer *reducer, lt_summary *summary, const lt_fold_tile *tile,
                  void *room);

// Adds the summary of the same lines' later elements, which it may spoil.
void lt_merge_summaries(const lt_reducer *reducer, lt_summary *summary, lt_summary *later);

// Whether a line's result may be known before its end.
bool lt_can_settle(const lt_reducer *reducer);

// Whether there is just one line, whose result no later element could change.
bool lt_is_settled(const lt_reducer *reducer, const lt_summary *summary);

// Leaves the results in `values`.
void lt_finish_summary(const lt_reducer *reducer, lt_summary *summary);
