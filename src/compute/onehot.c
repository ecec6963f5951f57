// A painter for each one-hot operation.
#include "compute/onehot.h"

#include <math.h>

#include "array/view.h"
#include "array/walk.h"
#include "compute/bucket.h"
#include "compute/keymap.h"
#include "compute/map.h"

typedef struct {
  const int64_t *ids;
  const int64_t *starts; // of each row's ids, or NULL if every row has `per_row`
  int64_t per_row;
} id_rows;

static void paint_ids(const void *argument, lt_canvas canvas) {
  const id_rows job = *(const id_rows *)argument;
  for (int64_t row = 0; row < canvas.rows; row++) {
    int64_t at = canvas.first_row + row;
    int64_t begin = job.starts ? job.starts[at] : at * job.per_row;
    int64_t end = job.starts ? job.starts[at + 1] : begin + job.per_row;
    for (int64_t i = begin; i < end; i++)
      if (job.ids[i] != LT_NO_ID) lt_mark(canvas, row, job.ids[i]);
  }
}

static lt_status mark_ids(const lt_array *out, const lt_array *ids, const lt_id_rule *rule,
                          lt_ink ink, id_rows job) {
  LT_SCOPED int64_t *columns = NULL;
  LT_TRY(lt_read_ids(&columns, ids, rule));
  job.ids = columns;
  lt_paint(out, ink, paint_ids, &job);
  return LT_OK;
}

lt_status lt_one_hot(const lt_array *out, const lt_array *ids, const lt_id_rule *rule, lt_ink ink) {
  return mark_ids(out, ids, rule, ink, (id_rows){.per_row = 1});
}

lt_status lt_multi_hot(const lt_array *out, const lt_array *ids, const lt_id_rule *rule) {
  id_rows job = {.per_row = ids->shape[ids->ndim - 1]};
  return mark_ids(out, ids, rule, lt_plain_ink(out->dtype), job);
}

lt_status lt_segment_one_hot(const lt_array *out, const lt_array *lens, const lt_array *ids,
                             const lt_id_rule *rule) {
  LT_SCOPED int64_t *starts = NULL;
  LT_TRY(lt_read_runs(&starts, lens, lt_numel(ids), "ids"));
  return mark_ids(out, ids, rule, lt_plain_ink(out->dtype), (id_rows){.starts = starts});
}

// A matrix, each of whose columns has its own run of a list of values or bounds.
typedef struct {
  lt_array x; // {rows, columns}, of the dtype that it is compared in
  int64_t *starts;
  lt_array entries;
  lt_keymap *maps;
} columns;

static void release_columns(columns *job) {
  for (int64_t c = 0; job->maps && c < job->x.shape[1]; c++) lt_keymap_release(&job->maps[c]);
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
  lt_array matrix;
  if (lt_reshaped(&matrix, x, 2, shape)) {
    lt_array_share(&job->x, &matrix);
    return LT_OK;
  }
  LT_TRY(lt_array_clone(&job->x, x, x->dtype));
  lt_reshaped(&matrix, &job->x, 2, shape);
  job->x = matrix;
  return LT_OK;
}

static lt_array entries_of(const columns *job, int64_t column) {
  return lt_narrowed(&job->entries, 0, job->starts[column],
                     job->starts[column + 1] - job->starts[column]);
}

// The canvas's part of one column, as `dtype`.
static void read_column(const columns *job, lt_canvas canvas, int64_t column, lt_dtype dtype,
                        void *values) {
  const lt_array *x = &job->x;
  lt_cell raw[LT_CANVAS_ROWS];
  char *first = lt_element(x, canvas.first_row * x->strides[0] + column * x->strides[1]);
  lt_grid to = {dtype == x->dtype ? values : raw, 0, 1};
  lt_kernels.move[x->dtype](to, (lt_grid){first, 0, x->strides[0]}, 1, canvas.rows);
  if (dtype != x->dtype) lt_kernels.cast[x->dtype][dtype](values, raw, canvas.rows);
}

static void paint_matches(const void *argument, lt_canvas canvas) {
  const columns *job = argument;
  const lt_dtype key_dtype = lt_widest(job->x.dtype);
  lt_cell values[LT_CANVAS_ROWS];
  for (int64_t column = 0; column < job->x.shape[1]; column++) {
    const lt_keymap map = job->maps[column];
    const int64_t start = job->starts[column];
    read_column(job, canvas, column, key_dtype, values);
    for (int64_t row = 0; row < canvas.rows; row++)
      for (int64_t at = lt_keymap_find(&map, values[row], key_dtype); at >= 0; at = map.next[at])
        lt_mark(canvas, row, start + at);
  }
}

lt_status lt_batch_one_hot(const lt_array *out, const lt_array *x, int leading,
                           const lt_array *lens, const lt_array *values) {
  SCOPED_COLUMNS columns job = {0};
  LT_TRY(read_columns(&job, x, leading, lens, values, "values"));
  LT_TRY(lt_array_packed(&job.entries, values, lt_is_float(x->dtype) ? x->dtype : values->dtype));
  LT_ALLOC(job.maps, job.x.shape[1]);
  memset(job.maps, 0, job.x.shape[1] * sizeof *job.maps);
  for (int64_t column = 0; column < job.x.shape[1]; column++) {
    lt_array own = entries_of(&job, column);
    LT_TRY(lt_keymap_build(&job.maps[column], &own, lt_widest(x->dtype)));
  }
  lt_paint(out, lt_plain_ink(out->dtype), paint_matches, &job);
  return LT_OK;
}

static bool is_nan_at(const void *values, lt_dtype dtype, int64_t i) {
  if (dtype == LT_FLOAT32) return isnan(((const float *)values)[i]);
  return dtype == LT_FLOAT64 && isnan(((const double *)values)[i]);
}

static void paint_buckets(const void *argument, lt_canvas canvas) {
  const columns *job = argument;
  const lt_dtype dtype = job->entries.dtype;
  lt_cell values[LT_CANVAS_ROWS];
  int64_t ranks[LT_CANVAS_ROWS];
  for (int64_t column = 0; column < job->x.shape[1]; column++) {
    const int64_t start = job->starts[column], count = job->starts[column + 1] - start;
    read_column(job, canvas, column, dtype, values);
    lt_kernels.rank[dtype](ranks, values, canvas.rows, lt_element(&job->entries, start), count,
                           LT_TIE_MIDDLE);
    for (int64_t row = 0; row < canvas.rows; row++)
      if (!is_nan_at(values, dtype, row)) lt_mark(canvas, row, start + column + ranks[row]);
  }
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
  SCOPED_COLUMNS columns job = {0};
  LT_TRY(read_columns(&job, x, leading, lens, bounds, "bounds"));
  LT_TRY(lt_prepare_bounds(&job.entries, bounds, x->dtype));
  LT_TRY(check_bounds(&job));
  if (!skip_nan) LT_TRY(lt_refuse_nan(x, "; for a row of zeros, pass {nan = \"zero\"}"));
  lt_paint(out, lt_plain_ink(out->dtype), paint_buckets, &job);
  return LT_OK;
}
