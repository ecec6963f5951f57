// The output is seen as a matrix, in which each part has a strip of columns. All the strips of a
// band of rows are written while that band is in the cache, and the threads share the bands and the
// strips. So neither narrow parts nor many small ones are slow.
#include "compute/join.h"

#include "array/view.h"
#include "base/pool.h"
#include "compute/map.h"
#include "kernel/picks.h"

enum {
  BAND_BYTES = 16 * 1024,   // fits the first-level cache, beside the parts
  LEAST_BAND = 32,          // rows, over which the cost of starting a narrow strip is spread
  GRAIN_BYTES = 128 * 1024, // that one thread takes at a time
  WORTH_STREAMING = 1024,   // bytes in a row of a strip
  FEW_STRIPS = 16,          // which are listed on the stack
};

// Some columns of the output, and where they come from.
typedef struct {
  lt_grid from;
  int64_t column, width; // in the output
} strip;

// The output as a matrix, and the strips that fill it.
typedef struct {
  const lt_array *out;
  int64_t rows, width; // of the output
  int64_t band;        // rows that are written together
  strip *strips;
  int64_t count;   // of strips
  int64_t columns; // in all the strips
  bool stream;     // the output is written past the cache
} join_job;

static void copy_matrix(const join_job *job, char *to, lt_grid from, int64_t rows, int64_t width) {
  const lt_move_loop move = lt_kernels.move[job->out->dtype];
  const int64_t size = lt_dtype_size(job->out->dtype);
  const int64_t to_pitch = job->width * size;
  const char *bytes = from.data;
  if (width == 1) {
    // A column is moved as one strided row.
    const lt_grid to_column = {.data = to, .step = job->width};
    const lt_grid from_column = {.data = from.data, .step = from.pitch};
    move(to_column, from_column, 1, rows);
  } else if (from.step != 1 && from.pitch == 0) {
    // The rows are all the same, so the first is packed and then copied to the others.
    move((lt_grid){.data = to, .step = 1}, from, 1, width);
    lt_picks.copy_rows(to + to_pitch, to_pitch, to, 0, rows - 1, width * size);
  } else if (from.step != 1) {
    move((lt_grid){.data = to, .pitch = job->width, .step = 1}, from, rows, width);
  } else if (job->stream && width * size >= WORTH_STREAMING) {
    for (int64_t row = 0; row < rows; row++)
      lt_kernels.stream(to + row * to_pitch, bytes + row * from.pitch * size, width * size);
  } else {
    lt_picks.copy_rows(to, to_pitch, bytes, from.pitch * size, rows, width * size);
  }
}

// Copies the part of a strip that is in the band from `row`.
static void copy_strip(const join_job *job, const strip *s, int64_t row) {
  lt_grid from = s->from;
  from.data = (char *)from.data + row * from.pitch * lt_dtype_size(job->out->dtype);
  char *to = lt_element(job->out, row * job->width + s->column);
  copy_matrix(job, to, from, lt_min(job->band, job->rows - row), s->width);
}

// The items are the strips of the first band, then those of the second, and so on.
static lt_status join_chunk(const void *argument, int64_t begin, int64_t end) {
  const join_job *job = argument;
  int64_t row = begin / job->count * job->band;
  int64_t k = begin % job->count;
  for (int64_t item = begin; item < end; item++) {
    copy_strip(job, &job->strips[k], row);
    k++;
    if (k == job->count) {
      k = 0;
      row += job->band;
    }
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

// Whether the output is just a few contiguous vectors, as its columns.
static bool can_interleave(const join_job *job) {
  if (job->count != job->width || job->count < 2 || job->count > LT_MOST_INTERLEAVED) return false;
  for (int64_t k = 0; k < job->count; k++)
    if (job->strips[k].from.pitch != 1) return false;
  return true;
}

static void interleave(void *out, const join_job *job, int64_t first, int64_t rows) {
  const lt_dtype dtype = job->out->dtype;
  const void *columns[LT_MOST_INTERLEAVED];
  for (int64_t k = 0; k < job->count; k++)
    columns[k] = (char *)job->strips[k].from.data + first * lt_dtype_size(dtype);
  lt_picks.interleave[dtype](out, columns, (int)job->count, rows);
}

// The items are rows.
static lt_status interleave_chunk(const void *argument, int64_t begin, int64_t end) {
  enum { STREAMED_ROWS = 256 };
  const join_job *job = argument;
  if (!job->stream) {
    interleave(lt_element(job->out, begin * job->width), job, begin, end - begin);
    return LT_OK;
  }
  _Alignas(64) lt_cell buffer[STREAMED_ROWS * LT_MOST_INTERLEAVED];
  const int64_t row_bytes = job->width * lt_dtype_size(job->out->dtype);
  for (int64_t row = begin; row < end; row += STREAMED_ROWS) {
    const int64_t rows = lt_min(STREAMED_ROWS, end - row);
    interleave(buffer, job, row, rows);
    lt_kernels.stream(lt_element(job->out, row * job->width), buffer, rows * row_bytes);
  }
  lt_kernels.stream_fence();
  return LT_OK;
}

static lt_status copy_strips(join_job *job) {
  const int64_t row_bytes = job->columns * lt_dtype_size(job->out->dtype);
  if (can_interleave(job))
    return lt_parallel_for(job->rows, GRAIN_BYTES / row_bytes, interleave_chunk, job);
  job->band = job->rows;
  if (job->rows * row_bytes <= BAND_BYTES) return join_chunk(job, 0, job->count);

  const int64_t mean_bytes = row_bytes / job->count; // in a row of a strip
  const int64_t fewest_rows = lt_max(1, lt_min(LEAST_BAND, BAND_BYTES / mean_bytes));
  job->band = lt_min(job->rows, lt_max(fewest_rows, BAND_BYTES / row_bytes));
  const int64_t bands = lt_ceil_div(job->rows, job->band);
  int64_t grain = lt_ceil_div(GRAIN_BYTES, job->band * mean_bytes);
  if (grain > job->count) grain -= grain % job->count; // whole bands share no cache lines
  return lt_parallel_for(bands * job->count, grain, join_chunk, job);
}

// Sees a part as a matrix of `width` columns, unless lt_copy is needed or would do better.
static bool as_grid(lt_grid *grid, const join_job *job, const lt_array *part, int64_t width) {
  if (part->dtype != job->out->dtype) return false;
  if (lt_is_contiguous(part)) {
    *grid = (lt_grid){.data = part->data, .pitch = width, .step = 1};
    return true;
  }
  lt_array matrix;
  if (!lt_reshaped(&matrix, part, 2, (int64_t[]){job->rows, width})) return false;
  *grid = (lt_grid){.data = part->data, .pitch = matrix.strides[0], .step = matrix.strides[1]};
  const bool is_transposed = job->rows > 1 && lt_abs(grid->step) > lt_abs(grid->pitch);
  return !is_transposed || width < LEAST_BAND;
}

// A wide part is cut into strips that threads can share.
static void add_strips(join_job *job, lt_grid from, int64_t column, int64_t width) {
  const int64_t size = lt_dtype_size(job->out->dtype);
  job->columns += width;
  while (width * size > GRAIN_BYTES) {
    const int64_t part = GRAIN_BYTES / size;
    job->strips[job->count++] = (strip){.from = from, .column = column, .width = part};
    from.data = (char *)from.data + part * from.step * size;
    column += part;
    width -= part;
  }
  job->strips[job->count++] = (strip){.from = from, .column = column, .width = width};
}

static lt_status copy_whole(const lt_array *out, int dim, int64_t at, const lt_array *part) {
  const lt_array place = part->ndim < out->ndim ? lt_selected(out, dim, at)
                                                : lt_narrowed(out, dim, at, part->shape[dim]);
  return lt_copy(&place, part);
}

lt_status lt_join(const lt_array *out, int dim, const lt_array *const *parts, int64_t count) {
  if (lt_numel(out) == 0) return LT_OK;
  const int64_t inner = lt_product(out->ndim - dim - 1, out->shape + dim + 1);
  const int64_t size = lt_dtype_size(out->dtype);
  join_job job = {.out = out,
                  .rows = lt_product(dim, out->shape),
                  .width = out->shape[dim] * inner,
                  .stream = lt_numel(out) * size >= LT_STREAM_FROM};
  const int64_t most_strips = count + job.width * size / GRAIN_BYTES;
  strip few[FEW_STRIPS];
  LT_SCOPED strip *many = NULL;
  if (most_strips > FEW_STRIPS) LT_ALLOC(many, most_strips);
  job.strips = many ? many : few;
  int64_t at = 0;
  for (int64_t i = 0; i < count; i++) {
    const int64_t length = parts[i]->ndim < out->ndim ? 1 : parts[i]->shape[dim];
    if (length == 0) continue;
    lt_grid from;
    if (as_grid(&from, &job, parts[i], length * inner))
      add_strips(&job, from, at * inner, length * inner);
    else
      LT_TRY(copy_whole(out, dim, at, parts[i]));
    at += length;
  }
  return job.count > 0 ? copy_strips(&job) : LT_OK;
}
