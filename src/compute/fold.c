// Sees any array as {outer, length, inner}, and folds the middle dim with vectors along the last.
#include "compute/fold.h"

#include <math.h>

#include "array/view.h"
#include "array/walk.h"
#include "base/pool.h"

enum {
  TILE = 512,                       // totals that are kept in the first-level cache at once
  SHORT = 64,                       // below this length, totals are better found many at a time
  LEAF = 128,                       // rows that are added in sequence before halving takes over
  WORTH_STREAMS = LT_CHUNK_WORK,    // elements from which memory is read in several places at once
  SEGMENT_WORK = 4 * LT_CHUNK_WORK, // elements in one segment of one tile
  LEAST_ROWS_IN_A_LANE = 4,
};

// One item of work is a tile of columns, over one segment of the length, at one outer position.
typedef struct {
  lt_fold fold;
  lt_dtype read_as; // the dtype of the elements, as the loop takes them
  lt_dtype total;   // the dtype of the totals
  lt_cell start;    // the total of no elements
  lt_walk walk;     // over the array as {outer, length, inner}
  int64_t outer, length, inner;
  int64_t lanes;          // narrow rows are taken this many at a time, as one wide row
  int64_t segment;        // the length is cut into parts this long, so threads can share one total
  int64_t segments;       // how many such parts there are
  int64_t tiles;          // how many parts of TILE columns `inner` is cut into
  const lt_cell *centres; // {outer, inner}, or NULL
  lt_cell *totals;        // {outer, segments, inner}
} fold_job;

// Some columns of one outer position.
typedef struct {
  const fold_job *job;
  int64_t origin;         // where that outer position starts in the walk
  int64_t width;          // how many columns
  int64_t pitch;          // elements from one row to the next
  const lt_cell *centres; // one for each column, or NULL
  int64_t gap;            // as in lt_fold_block
} strip;

lt_dtype lt_total_dtype(lt_fold fold, lt_dtype read_as) {
  return lt_folds[fold].total == LT_TOTAL_INDEX ? LT_INT64 : lt_widest(read_as);
}

static lt_cell starting_total(lt_fold fold, lt_dtype dtype) {
  static const double starts[] = {[LT_START_ZERO] = 0,
                                  [LT_START_ONE] = 1,
                                  [LT_START_LOWEST] = -INFINITY,
                                  [LT_START_HIGHEST] = INFINITY};
  lt_cell start;
  lt_kernels.cast[LT_FLOAT64][dtype](&start, &starts[lt_folds[fold].start], 1); // saturates
  return start;
}

static void merge(const fold_job *job, lt_cell *totals, const lt_cell *others, int64_t width) {
  lt_fold_block row = {.x = others, .rows = 1, .width = width};
  lt_kernels.fold[lt_folds[job->fold].merge][job->total](totals, &row);
}

// Folds rows into `totals`, in sequence. `first` counts elements from the strip's origin.
static void add_rows(const strip *s, lt_cell *totals, int64_t first, int64_t rows) {
  const fold_job *job = s->job;
  lt_fold_loop loop = lt_kernels.fold[job->fold][job->read_as];
  lt_fold_block block = {.rows = rows,
                         .width = s->width,
                         .pitch = s->pitch,
                         .first = first,
                         .centres = s->centres,
                         .gap = s->gap};
  const int64_t extent = (rows - 1) * s->pitch + s->width;
  block.x = lt_walk_span(&job->walk, s->origin + first, extent, job->read_as);
  if (block.x) {
    loop(totals, &block);
    return;
  }
  lt_block buffer;
  int64_t at_once = s->pitch == s->width ? LT_BLOCK / s->width : 1;
  for (int64_t row = 0; row < rows; row += at_once) {
    block.rows = lt_min(at_once, rows - row);
    block.first = first + row * s->pitch;
    block.x = lt_walk_read(&job->walk, s->origin + block.first, block.rows * s->width, job->read_as,
                           &buffer);
    loop(totals, &block);
  }
}

// Sets `totals` from two halves that are folded apart, which keeps the rounding error of sums
// small.
static void fold_pairwise(const strip *s, lt_cell *totals, int64_t first, int64_t rows) {
  const int64_t leaf = s->gap ? LEAF / LT_FOLD_STREAMS : LEAF;
  if (rows <= leaf) {
    const lt_cell start = s->job->start;
    for (int64_t j = 0; j < s->width; j++) totals[j] = start;
    if (rows > 0) add_rows(s, totals, first, rows);
    return;
  }
  lt_cell second_half[TILE];
  int64_t half = lt_ceil_div(rows / 2, leaf) * leaf;
  fold_pairwise(s, totals, first, half);
  fold_pairwise(s, second_half, first + half * s->pitch, rows - half);
  merge(s->job, totals, second_half, s->width);
}

// A long run of memory is read as several streams.
static void fold_rows(const strip *s, lt_cell *totals, int64_t first, int64_t rows) {
  const int64_t count = rows * s->pitch;
  const bool is_long_run = count >= WORTH_STREAMS && s->pitch == s->width &&
                           lt_walk_span(&s->job->walk, s->origin + first, count, s->job->read_as);
  if (!is_long_run) {
    fold_pairwise(s, totals, first, rows);
    return;
  }
  const int64_t rows_in_each = rows / LT_FOLD_STREAMS;
  const int64_t rows_left = rows % LT_FOLD_STREAMS;
  strip streams = *s;
  streams.gap = rows_in_each * s->pitch;
  fold_pairwise(&streams, totals, first, rows_in_each);
  if (rows_left > 0) add_rows(s, totals, first + LT_FOLD_STREAMS * streams.gap, rows_left);
}

// Rows too narrow to fill the vectors are laid side by side, `lanes` at a time, as wide rows. The
// totals of the lanes are merged at the end.
static void fold_in_lanes(strip wide, lt_cell *result, int64_t first, int64_t rows) {
  const int64_t lanes = wide.job->lanes;
  const int64_t inner = wide.job->inner;
  lt_cell totals[LT_FOLD_STRIP];
  lt_cell centres[LT_FOLD_STRIP];
  wide.pitch = lanes * inner;
  wide.width = wide.pitch;
  if (wide.centres) {
    for (int64_t j = 0; j < wide.width; j++)
      centres[j] = j < inner ? wide.centres[j] : centres[j - inner];
    wide.centres = centres;
  }
  const int64_t wide_rows = rows / lanes;
  fold_rows(&wide, totals, first, wide_rows);

  // The rows that are left over make part of one more wide row.
  wide.width = rows % lanes * inner;
  if (wide.width > 0) add_rows(&wide, totals, first + wide_rows * wide.pitch, 1);

  for (int64_t half = wide.pitch / 2; half >= inner; half /= 2)
    merge(wide.job, totals, totals + half, half);
  for (int64_t j = 0; j < inner; j++) result[j] = totals[j];
}

static lt_status fold_items(const void *argument, int64_t begin, int64_t end) {
  const fold_job *job = argument;
  for (int64_t item = begin; item < end; item++) {
    const int64_t column = item % job->tiles * TILE;
    const int64_t part = item / job->tiles; // an index in {outer, segments}
    const int64_t outer = part / job->segments;
    const int64_t row = part % job->segments * job->segment;
    strip tile = {.job = job,
                  .origin = outer * job->length * job->inner,
                  .width = lt_min(TILE, job->inner - column),
                  .pitch = job->inner};
    if (job->centres) tile.centres = job->centres + outer * job->inner + column;
    lt_cell *totals = job->totals + part * job->inner + column;
    const int64_t first = row * job->inner + column;
    const int64_t rows = lt_min(job->segment, job->length - row);
    if (job->lanes > 1)
      fold_in_lanes(tile, totals, first, rows);
    else
      fold_rows(&tile, totals, first, rows);
  }
  return LT_OK;
}

// The last kept dims, as far back as they step through memory faster than any folded dim.
static lt_dim_set inner_dims(const lt_array *x, lt_dim_set dims) {
  int64_t finest = INT64_MAX;
  for (int d = 0; d < x->ndim; d++)
    if (lt_has_dim(dims, d) && x->shape[d] > 1) finest = lt_min(finest, lt_abs(x->strides[d]));
  lt_dim_set inner = 0;
  for (int d = 0; d < x->ndim; d++) {
    if (lt_has_dim(dims, d)) continue;
    if (x->shape[d] > 1 && lt_abs(x->strides[d]) >= finest)
      inner = 0;
    else
      inner |= lt_dim_bit(d);
  }
  return inner;
}

static int64_t size_of_dims(const lt_array *x, lt_dim_set dims) {
  int64_t size = 1;
  for (int d = 0; d < x->ndim; d++)
    if (lt_has_dim(dims, d)) size *= x->shape[d];
  return size;
}

// Chooses which kept dims are outer and which inner, and starts the walk.
static void arrange(fold_job *job, const lt_array *x, lt_dim_set dims) {
  lt_dim_set inner = inner_dims(x, dims);
  job->length = size_of_dims(x, dims);
  if (job->length < SHORT && size_of_dims(x, inner) < LT_FOLD_STRIP / 2) inner = ~dims;
  job->inner = size_of_dims(x, inner);
  job->outer = size_of_dims(x, ~dims & ~inner);

  lt_array folded = lt_only_dims(x, dims);
  // Folded dims are read in the order of memory, except by `find`, whose positions are row-major.
  if (job->fold != LT_FOLD_find && folded.ndim > 1) {
    int order[LT_MAX_DIMS];
    lt_memory_order(&folded, order);
    folded = lt_permuted(&folded, order);
  }
  lt_array view = lt_only_dims(x, ~dims & ~inner);
  lt_add_dims(&view, &folded, lt_all_dims(folded.ndim));
  lt_add_dims(&view, x, inner);
  lt_walk_init(&job->walk, &view);
}

static bool has_room_for_lanes(const fold_job *job, int64_t lanes) {
  return job->length >= SHORT && lanes * job->inner <= LT_FOLD_STRIP &&
         lanes * LEAST_ROWS_IN_A_LANE <= job->length;
}

static void divide(fold_job *job) {
  job->lanes = 1;
  while (has_room_for_lanes(job, 2 * job->lanes)) job->lanes *= 2;
  job->tiles = lt_ceil_div(job->inner, TILE);
  job->segment = SEGMENT_WORK / lt_min(job->inner, TILE);
  job->segments = lt_max(1, lt_ceil_div(job->length, job->segment));
}

static lt_status fold_segments(fold_job *job, lt_cell *totals) {
  int64_t work = (lt_min(job->length, job->segment) + 1) * lt_min(job->inner, TILE);
  job->totals = totals;
  return lt_parallel_for(job->outer * job->segments * job->tiles, lt_grain(work), fold_items, job);
}

static lt_status fold_and_merge(fold_job *job, lt_cell *totals) {
  LT_SCOPED_ARRAY lt_array partial = {0};
  LT_TRY(lt_array_new(&partial, job->total, 3, (int64_t[]){job->outer, job->segments, job->inner}));
  LT_TRY(fold_segments(job, partial.storage));
  return lt_fold_dims(lt_folds[job->fold].merge, &partial, job->total, lt_dim_bit(1), NULL, totals);
}

// The `find` loop gives positions in {length, inner}, and keeps its starting total if none matches.
static void positions_to_rows(const fold_job *job, lt_cell *totals) {
  for (int64_t i = 0; i < job->outer * job->inner; i++)
    totals[i].i = totals[i].i == INT64_MAX ? -1 : totals[i].i / job->inner;
}

static lt_status fold_arranged(fold_job *job, lt_cell *totals) {
  divide(job);
  if (job->segments == 1)
    LT_TRY(fold_segments(job, totals));
  else
    LT_TRY(fold_and_merge(job, totals));
  if (job->fold == LT_FOLD_find) positions_to_rows(job, totals);
  return LT_OK;
}

static void start_job(fold_job *job, lt_fold fold, lt_dtype read_as, const lt_cell *centres) {
  job->fold = fold;
  job->read_as = read_as;
  job->total = lt_total_dtype(fold, read_as);
  job->start = starting_total(fold, job->total);
  job->centres = centres;
}

lt_status lt_fold_dims(lt_fold fold, const lt_array *x, lt_dtype read_as, lt_dim_set dims,
                       const lt_cell *centres, lt_cell *totals) {
  fold_job job;
  start_job(&job, fold, read_as, centres);
  arrange(&job, x, dims);
  if (job.outer * job.inner == 0) return LT_OK;
  return fold_arranged(&job, totals);
}

lt_status lt_fold_runs(lt_fold fold, const lt_array *x, lt_dtype read_as, const lt_runs *runs,
                       const lt_cell *centres, lt_cell *totals) {
  fold_job job;
  start_job(&job, fold, read_as, centres);
  lt_walk_init(&job.walk, x);
  job.outer = 1;
  job.inner = runs->width;
  for (int64_t k = 0; k < runs->count; k++) {
    job.walk.merged.data = lt_element(x, runs->starts[k]);
    job.length = lt_rows_in_run(runs, k);
    job.centres = centres ? centres + k * runs->width : NULL;
    LT_TRY(fold_arranged(&job, totals + k * runs->width));
  }
  return LT_OK;
}
