// What reduce.c shares with reduce_runs.c.
#pragma once

#include "compute/reduce/reduce.h"
#include "compute/reduce/tiling.h"

typedef struct {
  lt_reducer reducer;
  const lt_reduce_options *options;
  const lt_array *layout; // of the elements, for messages
  const lt_array *out;
  const lt_program *program;
  int64_t origin;     // the place of the first element among the program's
  int64_t first_line; // the place of the first result in `out`
  lt_tiling tiling;

  // One item of work is a subtree of one band.
  int64_t subtree;              // tiles in each, which is a power of 2
  int64_t subtrees;             // in each band
  lt_summary *partials;         // of every item, if there are several to a band
  _Atomic int64_t *last_needed; // no later item could change the one result
} lt_reduce_job;

// What one thread works in.
typedef struct {
  lt_cell *block; // which holds the rest
  lt_tile_source source;
  void *room;         // for a reducer that needs it
  lt_cell *summaries; // one for each level of the tree
  int64_t most_lines; // in a summary
} lt_reduce_space;

static inline void lt_release_reduce_space(lt_reduce_space *w) { lt_release(w->block); }
#define LT_SCOPED_REDUCE_SPACE __attribute__((cleanup(lt_release_reduce_space)))

lt_reduce_job lt_new_reduce_job(lt_reduction reduction, const lt_array *out, const lt_array *layout,
                                const lt_reduce_options *options);

// Bools are read as bytes with no cast. A lone input is cast as it is read, with no buffer between.
void lt_read_chain_as(lt_chain *chain, lt_dtype dtype);

// The job has the three sizes of its tiling.
lt_status lt_reduce_tiles(lt_reduce_job job);

lt_status lt_start_reduce_space(lt_reduce_space *w, const lt_reduce_job *job, int64_t elements,
                                int64_t lines, int64_t tiles);

lt_summary lt_summary_at_level(const lt_reduce_space *w, int64_t level);

// Sums up `count` tiles of a band, from `first`. It uses the summaries of later levels as well.
lt_summary lt_summarise_tiles(const lt_reduce_job *job, const lt_reduce_space *w, int64_t band,
                              int64_t first, int64_t count, int level);

lt_status lt_store_summary(const lt_reduce_job *job, lt_summary *summary, int64_t line);
