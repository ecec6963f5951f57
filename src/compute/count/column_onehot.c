// Caffe2's two one-hot operations, in which each column of a matrix has a run of the output's.
// A group of rows that fits in the first-level cache is looked up column by column, and painted.
#include <math.h>
#include <string.h>

#include "array/view.h"
#include "base/pool.h"
#include "compute/count/bucket.h"
#include "compute/count/onehot.h"
#include "compute/map.h"
#include "compute/pick/keymap.h"

enum { GROUP = 128 }; // rows

// A matrix, each of whose columns has its own run of a list of values or bounds.
typedef struct columns {
  lt_array x;          // {rows, columns}, of the dtype that it is compared in
  int64_t *starts;     // of each column's run in `entries`, and then the end of the last
  lt_array entries;    // the values or the bounds
  lt_keymap *maps;     // for values: one for each column
  int64_t repeats;     // marks for each element: the most times that a column lists one value
  int64_t spare_slots; // in the output, for each column, beyond one for each entry
  bool may_have_nan;
  lt_canvas canvas;
  // Writes where each of some rows of a column goes in that column's run, or -1 for nowhere.
  void (*find)(const struct columns *job, int64_t column, int64_t begin, int64_t rows,
               int64_t *places);
} columns;

static void release_columns(columns *job) {
  if (job->maps)
    for (int64_t c = 0; c < job->x.shape[1]; c++) lt_keymap_release(&job->maps[c]);
  lt_release(job->maps);
  lt_release(job->starts);
  lt_array_release(&job->entries);
  lt_array_release(&job->x);
}

#define SCOPED_COLUMNS __attribute__((cleanup(release_columns)))

static lt_status read_columns(columns *job, const lt_array *x, int leading, const lt_array *lens,
                              const lt_array *entries, const char *what) {
  LT_TRY(lt_read_runs(&job->starts, lens, lt_numel(entries), what));
  int64_t shape[] = {lt_product(leading, x->shape),
                     lt_product(x->ndim - leading, x->shape + leading)};
  if (x->ndim == leading && shape[0] == 0) shape[1] = lens->shape[0]; // a bare {} has any width
  if (shape[1] != lens->shape[0])
    return lt_fail("x has %" PRId64 " columns, but there are %s for %" PRId64, shape[1], what,
                   lens->shape[0]);
  return lt_array_reshaped(&job->x, x, 2, shape);
}

static lt_array entries_of(const columns *job, int64_t column) {
  return lt_narrowed(&job->entries, 0, job->starts[column],
                     job->starts[column + 1] - job->starts[column]);
}

static void *element_at(const lt_array *x, int64_t row, int64_t column) {
  return lt_element(x, row * x->strides[0] + column * x->strides[1]);
}

static void read_column(const columns *job, int64_t column, int64_t begin, int64_t rows,
                        lt_dtype dtype, void *values) {
  const lt_array *x = &job->x;
  lt_cell raw[GROUP];
  const lt_grid to = {.data = dtype == x->dtype ? values : raw, .step = 1};
  const lt_grid from = {.data = element_at(x, begin, column), .step = x->strides[0]};
  lt_kernels.move[x->dtype](to, from, 1, rows);
  if (dtype != x->dtype) lt_kernels.cast[x->dtype][dtype](values, raw, rows);
}

// Asks for this column's share of the next group, which then arrives while this one is worked on.
static void prefetch_share(const lt_array *x, int64_t next_row, int64_t column) {
  if (x->strides[1] != 1 || x->strides[0] != x->shape[1]) return;
  lt_prefetch(lt_element(x, next_row * x->shape[1] + column * GROUP),
              GROUP * lt_dtype_size(x->dtype));
}

// For each column, and each repeat in its run, GROUP places in that run.
typedef struct {
  const columns *job;
  int64_t *places;
  int64_t first_row;
} group;

static void mark_tile(const void *argument, const lt_tile *tile) {
  const group *g = argument;
  const columns *job = g->job;
  const int64_t *places = g->places + (tile->first_row - g->first_row);
  for (int64_t column = 0; column < job->x.shape[1]; column++) {
    for (int64_t repeat = 0; repeat < job->repeats; repeat++) {
      lt_mark_rows(tile, job->starts[column] + column * job->spare_slots, places);
      places += GROUP;
    }
  }
}

static lt_status paint_chunk(const void *argument, int64_t begin, int64_t end) {
  const columns *job = argument;
  LT_SCOPED int64_t *places = NULL;
  LT_ALLOC(places, job->x.shape[1] * job->repeats * GROUP);
  for (int64_t row = begin; row < end; row += GROUP) {
    int64_t rows = lt_min(GROUP, end - row);
    for (int64_t column = 0; column < job->x.shape[1]; column++) {
      prefetch_share(&job->x, row + rows, column);
      job->find(job, column, row, rows, places + column * job->repeats * GROUP);
    }
    const group found = {.job = job, .places = places, .first_row = row};
    lt_paint(&job->canvas, row, row + rows, mark_tile, &found);
  }
  lt_kernels.stream_fence();
  return LT_OK;
}

static lt_status paint(columns *job, const lt_array *out) {
  job->canvas = lt_canvas_over(out, lt_plain_ink(out->dtype));
  int64_t grain = job->canvas.grain;
  if (grain > GROUP) grain -= grain % GROUP; // part of a group does not fill the vectors
  return lt_parallel_for(job->canvas.rows, grain, paint_chunk, job);
}

static void find_matches(const columns *job, int64_t column, int64_t begin, int64_t rows,
                         int64_t *places) {
  const lt_keymap *map = &job->maps[column];
  lt_cell values[GROUP];
  if (job->x.dtype == map->key_dtype) {
    lt_keymap_find(map, element_at(&job->x, begin, column), job->x.strides[0], rows, places);
  } else {
    read_column(job, column, begin, rows, map->key_dtype, values);
    lt_keymap_find(map, values, 1, rows, places);
  }
  // A value that the column lists again is marked there too.
  for (int64_t repeat = 1; repeat < job->repeats; repeat++) {
    for (int64_t row = 0; row < rows; row++)
      places[GROUP + row] = places[row] < 0 ? -1 : map->next[places[row]];
    places += GROUP;
  }
}

lt_status lt_batch_one_hot(const lt_array *out, const lt_array *x, int leading,
                           const lt_array *lens, const lt_array *values) {
  SCOPED_COLUMNS columns job = {.find = find_matches};
  LT_TRY(read_columns(&job, x, leading, lens, values, "values"));
  LT_TRY(lt_array_packed(&job.entries, values, lt_is_float(x->dtype) ? x->dtype : values->dtype));
  LT_ALLOC(job.maps, job.x.shape[1]);
  memset(job.maps, 0, job.x.shape[1] * sizeof *job.maps);
  for (int64_t column = 0; column < job.x.shape[1]; column++) {
    lt_array own = entries_of(&job, column);
    LT_TRY(lt_keymap_build(&job.maps[column], &own, lt_widest(x->dtype), job.x.shape[0]));
    int64_t repeats;
    LT_TRY(lt_keymap_most_repeats(&job.maps[column], own.shape[0], &repeats));
    job.repeats = lt_max(job.repeats, repeats);
  }
  return paint(&job, out);
}

static void unmark_nan(int64_t *places, const void *values, lt_dtype dtype, int64_t rows) {
  uint8_t is_nan[GROUP];
  lt_kernels.map[LT_OP_isnan][dtype](is_nan, &values, rows);
  if (!memchr(is_nan, true, rows)) return;
  // Sets the place of each NaN to -1, which is all ones, without a branch.
  for (int64_t row = 0; row < rows; row++) places[row] |= -(int64_t)is_nan[row];
}

static void find_buckets(const columns *job, int64_t column, int64_t begin, int64_t rows,
                         int64_t *places) {
  const int64_t start = job->starts[column];
  const int64_t count = job->starts[column + 1] - start;
  const lt_dtype dtype = job->entries.dtype;
  lt_cell values[GROUP];
  read_column(job, column, begin, rows, dtype, values);
  lt_kernels.rank[dtype](places, values, rows, lt_element(&job->entries, start), count,
                         LT_TIE_MIDDLE);
  if (job->may_have_nan) unmark_nan(places, values, dtype, rows);
}

static lt_status check_bounds(const columns *job) {
  for (int64_t column = 0; column < job->x.shape[1]; column++) {
    lt_array own = entries_of(job, column);
    if (own.shape[0] == 0)
      return lt_fail("column %" PRId64 " has no bounds; each needs at least one", column + 1);
    if (lt_check_bounds(&own) != LT_OK)
      return lt_fail("column %" PRId64 ": %s", column + 1, lt_message());
  }
  return LT_OK;
}

lt_status lt_batch_bucket_one_hot(const lt_array *out, const lt_array *x, int leading,
                                  const lt_array *lens, const lt_array *bounds, bool skip_nan) {
  SCOPED_COLUMNS columns job = {
      .find = find_buckets, .spare_slots = 1, .repeats = 1, .may_have_nan = skip_nan};
  LT_TRY(read_columns(&job, x, leading, lens, bounds, "bounds"));
  LT_TRY(lt_prepare_bounds(&job.entries, bounds, x->dtype));
  LT_TRY(check_bounds(&job));
  if (!skip_nan) LT_TRY(lt_refuse_nan(x, "; for a row of zeros, pass {nan = \"zero\"}"));
  return paint(&job, out);
}
