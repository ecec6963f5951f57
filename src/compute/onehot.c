// The one-hot operations that take ids.
#include "compute/onehot.h"

#include "base/pool.h"
#include "kernel/kernel.h"

typedef struct {
  const int64_t *starts; // of each row's ids, or NULL if every row has `per_row`
  int64_t per_row;
  const int64_t *ids;
  lt_canvas canvas;
} id_rows;

static void mark_tile(const void *argument, const lt_tile *tile) {
  const id_rows *job = argument;
  if (job->per_row == 1) {
    lt_mark_rows(tile, 0, job->ids + tile->first_row);
    return;
  }
  for (int64_t row = 0, at = tile->first_row; row < tile->rows; row++, at++) {
    int64_t begin = job->starts ? job->starts[at] : at * job->per_row;
    lt_mark_row(tile, row, job->ids + begin,
                job->starts ? job->starts[at + 1] - begin : job->per_row);
  }
}

static lt_status paint_chunk(const void *job, int64_t begin, int64_t end) {
  lt_paint(&((const id_rows *)job)->canvas, begin, end, mark_tile, job);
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
