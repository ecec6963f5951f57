// The summaries of a band's tiles are merged in pairs, as a binary tree. That keeps the rounding
// error of sums small, and threads can take any subtrees without changing the result.
#include "compute/reduce/reduce.h"

#include <stdatomic.h>
#include <string.h>

#include "array/view.h"
#include "base/pool.h"
#include "compute/chain/crosswise.h"
#include "compute/map.h"
#include "compute/reduce/reduce_job.h"

static bool only_adds_floats(const lt_reducer *reducer) {
  const bool adds = reducer->reduction == LT_REDUCE_sum || reducer->reduction == LT_REDUCE_mean;
  return adds && lt_is_float(reducer->read_as) && !reducer->skips_nan;
}

lt_status lt_start_reduce_space(lt_reduce_space *w, const lt_reduce_job *job, int64_t elements,
                                int64_t lines, int64_t tiles) {
  enum { CELLS_IN_A_LINE = LT_CACHE_LINE / sizeof(lt_cell) };
  const int64_t bytes = elements * lt_dtype_size(job->reducer.read_as);
  const int64_t buffer = lt_ceil_div(bytes, LT_CACHE_LINE) * CELLS_IN_A_LINE;
  const int64_t buffers = job->reducer.needs_room ? 3 : 2;
  int64_t levels = 1;
  while (tiles >> (levels - 1) > 1) levels++;
  LT_ALLOC(w->block, buffers * buffer + (levels + 1) * LT_SUMMARY_CELLS * lines);
  w->source = (lt_tile_source){.program = job->program,
                               .origin = job->origin,
                               .without_gaps = job->reducer.needs_room,
                               .takes_ids = only_adds_floats(&job->reducer),
                               .read = w->block,
                               .regrouped = w->block + buffer};
  w->room = w->block + 2 * buffer;
  w->summaries = w->block + buffers * buffer;
  w->most_lines = lines;
  return LT_OK;
}

lt_summary lt_summary_at_level(const lt_reduce_space *w, int64_t level) {
  return lt_summary_in(w->summaries + level * LT_SUMMARY_CELLS * w->most_lines, w->most_lines);
}

// The largest power of 2 that is less than `count`, which is over 1.
static int64_t first_branch(int64_t count) { return (int64_t)1 << (lt_bit_length(count - 1) - 1); }

lt_summary lt_summarise_tiles(const lt_reduce_job *job, const lt_reduce_space *w, int64_t band,
                              int64_t first, int64_t count, int level) {
  if (count == 1) {
    lt_summary summary = lt_summary_at_level(w, level);
    const lt_fold_tile tile = lt_fetch_tile(&job->tiling, &w->source, band, first);
    lt_summarise(&job->reducer, &summary, &tile, w->room);
    return summary;
  }
  const int64_t half = first_branch(count);
  lt_summary summary = lt_summarise_tiles(job, w, band, first, half, level);
  if (lt_is_settled(&job->reducer, &summary)) return summary;
  lt_summary later = lt_summarise_tiles(job, w, band, first + half, count - half, level + 1);
  lt_merge_summaries(&job->reducer, &summary, &later);
  return summary;
}

static lt_status refuse_nothing(const lt_reduce_job *job, int64_t line) {
  const int64_t results = lt_numel(job->out);
  const bool has_elements = lt_numel(job->layout) > 0;
  lt_phrase where = {""};
  if (results > 1 && has_elements)
    lt_phrase_add(&where, " for result %" PRId64 " of %" PRId64, line + 1, results);
  return lt_fail(
      "there is nothing%s to reduce%s in shape %s; to give a result there, pass {empty = value}",
      has_elements ? " but NaN" : "", where.chars, lt_shape_text(job->layout).chars);
}

static lt_status settle_empty_lines(const lt_reduce_job *job, const lt_summary *summary,
                                    int64_t first_line) {
  const lt_scalar *empty = job->options->empty;
  if (!empty && !lt_needs_an_element(job->reducer.reduction)) return LT_OK;
  for (int64_t i = 0; i < summary->lines; i++) {
    if (summary->taken[i] > 0) continue;
    if (!empty) return refuse_nothing(job, first_line + i);
    LT_TRY(lt_scalar_store(*empty, job->out->dtype, lt_element(job->out, first_line + i)));
  }
  return LT_OK;
}

lt_status lt_store_summary(const lt_reduce_job *job, lt_summary *summary, int64_t line) {
  const int64_t first_line = job->first_line + line;
  lt_finish_summary(&job->reducer, summary);
  lt_kernels.cast[summary->dtype][job->out->dtype](lt_element(job->out, first_line),
                                                   summary->values, summary->lines);
  if (job->tiling.length > 0 && !job->reducer.skips_nan) return LT_OK;
  return settle_empty_lines(job, summary, first_line);
}

static void keep_summary(lt_summary *kept, const lt_summary *summary) {
  const size_t bytes = summary->lines * sizeof(lt_cell);
  kept->lines = summary->lines;
  kept->dtype = summary->dtype;
  memcpy(kept->values, summary->values, bytes);
  memcpy(kept->extras, summary->extras, bytes);
  memcpy(kept->residues, summary->residues, bytes);
  memcpy(kept->taken, summary->taken, bytes);
}

static lt_status reduce_items(const void *argument, int64_t begin, int64_t end) {
  const lt_reduce_job *job = argument;
  const lt_tiling *tiling = &job->tiling;
  if (begin > *job->last_needed) return LT_OK;
  LT_SCOPED_REDUCE_SPACE lt_reduce_space w = {0};
  LT_TRY(lt_start_reduce_space(&w, job, lt_tile_elements(tiling), lt_band_lines(tiling),
                               job->subtree));
  for (int64_t item = begin; item < end; item++) {
    const int64_t band = item / job->subtrees;
    const int64_t first = item % job->subtrees * job->subtree;
    const int64_t count = lt_min(job->subtree, tiling->tiles - first);
    lt_summary summary = lt_summarise_tiles(job, &w, band, first, count, 0);
    if (job->subtrees == 1) {
      LT_TRY(lt_store_summary(job, &summary, lt_first_line(tiling, band)));
      continue;
    }
    keep_summary(&job->partials[item], &summary);
    if (tiling->bands > 1 || !lt_is_settled(&job->reducer, &summary)) continue;
    *job->last_needed = item;
    break;
  }
  return LT_OK;
}

// Finishes the tree, into the first partial. Those of items that were skipped have no lines.
static void merge_partials(const lt_reducer *reducer, lt_summary *partials, int64_t count) {
  if (count == 1) return;
  const int64_t half = first_branch(count);
  merge_partials(reducer, partials, half);
  merge_partials(reducer, partials + half, count - half);
  if (partials[0].lines > 0 && partials[half].lines > 0)
    lt_merge_summaries(reducer, &partials[0], &partials[half]);
}

static lt_status reduce_and_merge(lt_reduce_job *job, int64_t grain) {
  const int64_t items = job->tiling.bands * job->subtrees;
  const int64_t lines = lt_band_lines(&job->tiling);
  LT_SCOPED lt_summary *partials = NULL;
  LT_SCOPED lt_cell *cells = NULL;
  LT_ALLOC(partials, items);
  LT_ALLOC(cells, items * lines * LT_SUMMARY_CELLS);
  for (int64_t item = 0; item < items; item++)
    partials[item] = lt_summary_in(cells + item * lines * LT_SUMMARY_CELLS, lines);
  job->partials = partials;
  const lt_status status = lt_parallel_for(items, grain, reduce_items, job);
  job->partials = NULL;
  LT_TRY(status);
  for (int64_t band = 0; band < job->tiling.bands; band++) {
    lt_summary *of_band = partials + band * job->subtrees;
    merge_partials(&job->reducer, of_band, job->subtrees);
    LT_TRY(lt_store_summary(job, of_band, lt_first_line(&job->tiling, band)));
  }
  return LT_OK;
}

// Bands are split if the threads need more items, or so that an interrupt is soon noticed. Gives
// how many items are worth handing to another thread.
static int64_t choose_subtrees(lt_reduce_job *job) {
  enum { ITEMS_PER_THREAD = 4, MOST_TILES = 1024, COST_OF_EXPONENTIALS = 12 };
  const lt_tiling *tiling = &job->tiling;
  const int64_t cost = job->program->cost + (job->reducer.needs_room ? COST_OF_EXPONENTIALS : 0);
  const int64_t least_tiles = lt_grain(lt_tile_elements(tiling) * lt_max(cost, 1));
  const int64_t items_wanted = (int64_t)ITEMS_PER_THREAD * lt_threads();
  job->subtree = 1;
  while (job->subtree < lt_min(tiling->tiles, MOST_TILES)) {
    const int64_t items_if_doubled = tiling->bands * lt_ceil_div(tiling->tiles, 2 * job->subtree);
    if (job->subtree >= least_tiles && items_if_doubled < items_wanted) break;
    job->subtree *= 2;
  }
  job->subtrees = lt_ceil_div(tiling->tiles, job->subtree);
  return lt_ceil_div(least_tiles, lt_min(job->subtree, tiling->tiles));
}

// Tries the start of a lone line, which often settles it before other threads could have begun.
static lt_status try_to_settle(bool *is_settled, lt_reduce_job job) {
  enum { START = 512 }; // elements
  *is_settled = false;
  const bool is_lone_line = job.tiling.outer * job.tiling.inner == 1;
  if (!lt_can_settle(&job.reducer) || !is_lone_line || job.tiling.length < 16 * START) return LT_OK;
  job.tiling.length = START;
  lt_choose_tiles(&job.tiling, job.reducer.read_as, job.reducer.finds_positions);
  LT_SCOPED_REDUCE_SPACE lt_reduce_space w = {0};
  LT_TRY(lt_start_reduce_space(&w, &job, START, 1, 1));
  lt_summary summary = lt_summarise_tiles(&job, &w, 0, 0, 1, 0);
  *is_settled = lt_is_settled(&job.reducer, &summary);
  return *is_settled ? lt_store_summary(&job, &summary, 0) : LT_OK;
}

lt_status lt_reduce_tiles(lt_reduce_job job) {
  bool is_settled;
  LT_TRY(try_to_settle(&is_settled, job));
  if (is_settled) return LT_OK;
  _Atomic int64_t last_needed = INT64_MAX;
  job.last_needed = &last_needed;
  lt_choose_tiles(&job.tiling, job.reducer.read_as, job.reducer.finds_positions);
  const int64_t grain = choose_subtrees(&job);
  if (job.subtrees > 1) return reduce_and_merge(&job, grain);
  return lt_parallel_for(job.tiling.bands, grain, reduce_items, &job);
}

static lt_status start_and_reduce(lt_reduce_job job, lt_chain *chain) {
  lt_program program;
  lt_program_start(&program, chain, lt_numel(job.layout));
  job.program = &program;
  return lt_reduce_tiles(job);
}

// Tiles would read a crosswise input slowly, so the chain's results are stored first.
static lt_status store_and_reduce(lt_reduce_job job, lt_chain *chain) {
  const lt_array *like = &chain->inputs[0];
  LT_SCOPED_ARRAY lt_array stored = {0};
  LT_TRY(lt_array_new(&stored, lt_chain_dtype(chain), like->ndim, like->shape));
  LT_TRY(lt_run_chain(chain, &stored));
  lt_chain_start(chain);
  lt_chain_input(chain, &stored, stored.dtype);
  return start_and_reduce(job, chain);
}

void lt_read_chain_as(lt_chain *chain, lt_dtype dtype) {
  lt_step *last = &chain->steps[chain->count - 1];
  const bool is_bools_as_bytes = last->dtype == LT_BOOL && dtype == LT_UINT8;
  if (last->kind == LT_STEP_INPUT) {
    if (is_bools_as_bytes) chain->inputs[0].dtype = LT_UINT8;
    last->dtype = dtype;
  } else if (last->kind == LT_STEP_MAP && is_bools_as_bytes) {
    last->dtype = dtype;
  } else {
    lt_chain_cast(chain, chain->count - 1, dtype);
  }
}

lt_reduce_job lt_new_reduce_job(lt_reduction reduction, const lt_array *out, const lt_array *layout,
                                const lt_reduce_options *options) {
  return (lt_reduce_job){.reducer = lt_reducer_for(reduction, layout->dtype, options),
                         .options = options,
                         .layout = layout,
                         .out = out};
}

lt_status lt_reduce_chain(lt_reduction reduction, const lt_array *out, lt_chain *chain,
                          const lt_array *layout, lt_dim_set dims,
                          const lt_reduce_options *options) {
  if (lt_numel(out) == 0) return LT_OK;
  lt_reduce_job job = lt_new_reduce_job(reduction, out, layout, options);
  int order[LT_MAX_DIMS];
  lt_arrange_dims(&job.tiling, order, layout, dims, job.reducer.finds_positions);
  lt_chain_permute(chain, order);
  lt_read_chain_as(chain, job.reducer.read_as);
  if (lt_has_crosswise_input(chain)) return store_and_reduce(job, chain);
  return start_and_reduce(job, chain);
}

lt_status lt_reduce(lt_reduction reduction, const lt_array *out, const lt_array *x, lt_dim_set dims,
                    const lt_reduce_options *options) {
  lt_chain chain;
  lt_chain_start(&chain);
  lt_chain_input(&chain, x, x->dtype);
  return lt_reduce_chain(reduction, out, &chain, x, dims, options);
}
