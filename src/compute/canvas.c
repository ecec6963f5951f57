// Cuts the output into canvases, and shares them among the threads.
#include "compute/canvas.h"

#include "base/pool.h"
#include "kernel/kernel.h"

enum { CANVAS_BYTES = 16 * 1024, CANVASES_PER_CHUNK = 16 };

typedef struct {
  const lt_array *out;
  lt_ink ink;
  lt_painter painter;
  const void *argument;
  int64_t width, rows_at_once;
  bool stream;
} paint_job;

lt_ink lt_plain_ink(lt_dtype dtype) {
  lt_ink ink = {{.u = 0}, {.u = 0}};
  lt_kernels.cast[LT_BOOL][dtype](&ink.on, &(uint8_t){1}, 1);
  return ink;
}

static void clear(const paint_job *job, void *data, int64_t count) {
  lt_cell off = job->ink.off;
  if (off.u == 0)
    memset(data, 0, count * lt_dtype_size(job->out->dtype));
  else
    lt_kernels.move[job->out->dtype]((lt_grid){data, 0, 1}, (lt_grid){&off, 0, 0}, 1, count);
}

static lt_status paint_chunk(const void *argument, int64_t begin, int64_t end) {
  const paint_job *job = argument;
  _Alignas(64) char buffer[CANVAS_BYTES];
  lt_canvas canvas = {.width = job->width, .on = job->ink.on};
  canvas.element_size = lt_dtype_size(job->out->dtype);
  for (canvas.first_row = begin; canvas.first_row < end; canvas.first_row += canvas.rows) {
    char *target = lt_element(job->out, canvas.first_row * job->width);
    canvas.rows = lt_min(job->rows_at_once, end - canvas.first_row);
    canvas.data = job->stream ? buffer : target;
    clear(job, canvas.data, canvas.rows * job->width);
    job->painter(job->argument, canvas);
    if (job->stream)
      lt_kernels.stream(target, buffer, canvas.rows * job->width * canvas.element_size);
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

void lt_paint(const lt_array *out, lt_ink ink, lt_painter painter, const void *argument) {
  if (lt_numel(out) == 0) return;
  paint_job job = {out, ink, painter, argument, .width = out->shape[out->ndim - 1]};
  int64_t rows = lt_numel(out) / job.width, row_bytes = job.width * lt_dtype_size(out->dtype);
  job.rows_at_once = lt_max(1, lt_min(LT_CANVAS_ROWS, CANVAS_BYTES / row_bytes));
  if (job.rows_at_once > 16) job.rows_at_once &= ~15; // whole vectors, and whole cache lines
  job.stream = rows * row_bytes >= LT_STREAM_FROM && row_bytes <= CANVAS_BYTES;
  lt_parallel_for(rows, job.rows_at_once * CANVASES_PER_CHUNK, paint_chunk, &job);
}
