// The one-hot operations that take ids.
#include "compute/count/onehot.h"

#include "base/pool.h"
#include "kernel/kernel.h"

typedef struct {
  const int64_t *starts; // of each row's ids, or NULL if every row has `per_row`
  int64_t per_row;
  const int64_t *ids; // as columns from 0, or LT_NO_ID
  lt_canvas canvas;
} id_rows;

static void mark_tile(const void *argument, const lt_tile *tile) {
  const id_rows *job = argument;
  if (job->per_row == 1) {
    lt_mark_rows(tile, 0, job->ids + tile->first_row);
    return;
  }
  for (int64_t row = 0; row < tile->rows; row++) {
    const int64_t at = tile->first_row + row;
    if (job->starts)
      lt_mark_row(tile, row, job->ids + job->starts[at], job->starts[at + 1] - job->starts[at]);
    else
      lt_mark_row(tile, row, job->ids + at * job->per_row, job->per_row);
  }
}

static lt_status paint_chunk(const void *argument, int64_t begin, int64_t end) {
  const id_rows *job = argument;
  lt_paint(&job->canvas, begin, end, mark_tile, job);
  lt_kernels.stream_fence();
  return LT_OK;
}

static lt_status mark_ids(const lt_array *out, const lt_array *ids, const lt_id_rule *rule,
                          lt_ink ink, id_rows job) {
  LT_SCOPED int64_t *columns = NULL;
  LT_TRY(lt_read_ids(&columns, ids, rule));
  job.ids = columns;
  job.canvas = lt_canvas_over(out, ink);
  return lt_parallel_for(job.canvas.rows, job.canvas.grain, paint_chunk, &job);
}

lt_status lt_one_hot(const lt_array *out, const lt_array *ids, const lt_id_rule *rule, lt_ink ink) {
  return mark_ids(out, ids, rule, ink, (id_rows){.per_row = 1});
}

lt_status lt_multi_hot(const lt_array *out, const lt_array *ids, const lt_id_rule *rule) {
  id_rows rows = {.per_row = ids->shape[ids->ndim - 1]};
  return mark_ids(out, ids, rule, lt_plain_ink(out->dtype), rows);
}

lt_status lt_segment_one_hot(const lt_array *out, const lt_array *lens, const lt_array *ids,
                             const lt_id_rule *rule) {
  LT_SCOPED int64_t *starts = NULL;
  LT_TRY(lt_read_runs(&starts, lens, lt_numel(ids), "ids"));
  return mark_ids(out, ids, rule, lt_plain_ink(out->dtype), (id_rows){.starts = starts});
}
