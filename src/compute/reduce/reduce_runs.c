// Reduces the examples of a batch. Short ones are read and finished many at a time.
#include "compute/reduce/reduce_job.h"

typedef struct {
  lt_reduce_job whole;
  const int64_t *starts;
  int64_t width;            // elements in a row
  int64_t most_in_sequence; // elements in a run of wide rows, as lt_most_rows_in_sequence allows
} runs_job;

// How many of the runs from `first` up to `end` are small matrices, and can be read together.
static int64_t matrices_in_tile(const runs_job *runs, int64_t first, int64_t end, int64_t room) {
  const int64_t *starts = runs->starts + first;
  const int64_t most = lt_min(LT_MOST_LINES / runs->width, end - first);
  int64_t count = 0;
  for (; count < most && starts[count + 1] - starts[0] <= room; count++) {
    const int64_t elements = starts[count + 1] - starts[count];
    if (elements == 0 || elements > runs->most_in_sequence) break;
  }
  return count;
}

static lt_status reduce_matrices(lt_reduce_job *job, const lt_reduce_space *w,
                                 const int64_t *starts, int64_t count, int64_t width) {
  lt_fold_tile tile = {
      .lines = count * width, .is_by_columns = true, .pitch = width, .starts = starts, .first = 1};
  if (!lt_point_into_table(&tile, &w->source, starts[0]))
    tile.x = lt_program_read(job->program, starts[0], starts[count] - starts[0], w->source.read);
  lt_summary summary = lt_summary_at_level(w, 0);
  lt_summarise(&job->reducer, &summary, &tile, w->room);
  job->tiling.length = 1; // none is empty
  return lt_store_summary(job, &summary, 0);
}

// How many of the runs from `first` up to `end` make one tile of rows.
static int64_t runs_in_tile(const runs_job *runs, int64_t first, int64_t end, int64_t room) {
  if (runs->width > 1) return matrices_in_tile(runs, first, end, room / 4); // to stay in the cache
  const int64_t *starts = runs->starts + first;
  int64_t count = lt_min(LT_MOST_LINES, end - first);
  while (count > 0 && starts[count] - starts[0] > room) count /= 2;
  return count;
}

static lt_status reduce_short_runs(lt_reduce_job *job, const lt_reduce_space *w,
                                   const int64_t *starts, int64_t count) {
  lt_fold_tile tile = {.x = w->source.read, .lines = count, .starts = starts, .first = 1};
  const int64_t elements = starts[count] - starts[0];
  if (elements > 0) tile.x = lt_program_read(job->program, starts[0], elements, w->source.read);
  lt_summary summary = lt_summary_at_level(w, 0);
  lt_summarise(&job->reducer, &summary, &tile, w->room);
  job->tiling.length = 0; // any run may be empty
  return lt_store_summary(job, &summary, 0);
}

static bool is_one_small_tile(const lt_reduce_job *job) {
  const lt_tiling *tiling = &job->tiling;
  if (tiling->length == 0 || tiling->bands != 1 || tiling->tiles != 1) return false;
  return lt_tile_elements(tiling) * lt_dtype_size(job->reducer.read_as) <= LT_LINE_BYTES;
}

// Most runs are one small tile, which fits in the workspace that all the runs share.
static lt_status reduce_one_run(lt_reduce_job *job, lt_reduce_space *w, const runs_job *runs,
                                int64_t run) {
  const int64_t rows = (runs->starts[run + 1] - runs->starts[run]) / runs->width;
  job->origin = runs->starts[run];
  job->tiling = (lt_tiling){.outer = 1, .length = rows, .inner = runs->width};
  lt_choose_tiles(&job->tiling, job->reducer.read_as, job->reducer.finds_positions);
  if (!is_one_small_tile(job)) return lt_reduce_tiles(*job);
  w->source.origin = job->origin;
  lt_summary summary = lt_summarise_tiles(job, w, 0, 0, 1, 0);
  return lt_store_summary(job, &summary, 0);
}

static lt_status reduce_each_run(const void *argument, int64_t begin, int64_t end) {
  const runs_job *runs = argument;
  lt_reduce_job job = runs->whole;
  const int64_t room = LT_LINE_BYTES / lt_dtype_size(job.reducer.read_as);
  const int64_t elements = lt_min(room, runs->starts[end] - runs->starts[begin]);
  LT_SCOPED_REDUCE_SPACE lt_reduce_space w = {0};
  const int64_t lines = lt_min(LT_MOST_LINES, lt_capped_mul(end - begin, runs->width));
  LT_TRY(lt_start_reduce_space(&w, &job, elements, lines, 1));
  int64_t run = begin;
  while (run < end) {
    const int64_t count = runs_in_tile(runs, run, end, room);
    job.first_line = run * runs->width;
    if (count > 0 && runs->width > 1)
      LT_TRY(reduce_matrices(&job, &w, runs->starts + run, count, runs->width));
    else if (count > 0)
      LT_TRY(reduce_short_runs(&job, &w, runs->starts + run, count));
    else
      LT_TRY(reduce_one_run(&job, &w, runs, run));
    run += lt_max(count, 1);
  }
  return LT_OK;
}

lt_status lt_reduce_runs(lt_reduction reduction, const lt_array *out, lt_chain *chain,
                         const lt_array *layout, const lt_runs *runs,
                         const lt_reduce_options *options) {
  enum { COST_OF_A_RUN = 16 };
  if (lt_numel(out) == 0) return LT_OK;
  runs_job job = {.whole = lt_new_reduce_job(reduction, out, layout, options),
                  .starts = runs->starts,
                  .width = lt_numel(out) / runs->count};
  job.most_in_sequence = job.width * lt_most_rows_in_sequence(job.width, job.whole.reducer.read_as);
  lt_read_chain_as(chain, job.whole.reducer.read_as);
  lt_program program;
  lt_program_start(&program, chain, lt_numel(layout));
  job.whole.program = &program;
  const lt_effort effort = {.per_element = lt_max(program.cost, 1), .per_run = COST_OF_A_RUN};
  return lt_share_runs(runs, effort, reduce_each_run, &job);
}
