// Goes tile by tile through a buffer, so that both arrays are read and written in runs.
#include "compute/transpose.h"

#include "array/view.h"
#include "base/pool.h"
#include "kernel/kernel.h"

enum { TILE = 64, WORTH_TILES = 1 << 15, LEAST_SIDE = 8 };

// The dim, other than the last, that runs through memory; or -1.
static int dim_across(const lt_array *merged) {
  const int last = merged->ndim - 1;
  if (merged->shape[last] < LEAST_SIDE ||
      lt_abs(merged->strides[last]) * lt_dtype_size(merged->dtype) < LT_CACHE_LINE)
    return -1;
  for (int d = 0; d < last; d++)
    if (merged->strides[d] == 1 && merged->shape[d] >= LEAST_SIDE) return d;
  return -1;
}

bool lt_is_crosswise(const lt_array *x) {
  if (x->ndim < 2 || lt_numel(x) < WORTH_TILES) return false;
  lt_array merged;
  lt_merge_dims(&merged, x);
  return dim_across(&merged) >= 0;
}

typedef struct {
  lt_array from, to;                              // the other dims
  int64_t rows, columns, row_pitch, column_pitch; // the pitches are in `to`, and in `from`
  int64_t row_tiles, column_tiles;
  bool stream;
} tile_job;

static void copy_tile(const tile_job *job, char *to, char *from, int64_t rows, int64_t columns) {
  const lt_dtype dtype = job->to.dtype;
  const int64_t size = lt_dtype_size(dtype);
  _Alignas(64) lt_cell tile[TILE * TILE];
  lt_kernels.transpose[dtype]((lt_grid){tile, TILE, 1}, (lt_grid){from, job->column_pitch, 1},
                              columns, rows);
  if (!job->stream)
    lt_kernels.move[dtype]((lt_grid){to, job->row_pitch, 1}, (lt_grid){tile, TILE, 1}, rows,
                           columns);
  for (int64_t row = 0; job->stream && row < rows; row++)
    lt_kernels.stream(to + row * job->row_pitch * size, (char *)tile + row * TILE * size,
                      columns * size);
}

// Tiles follow one another along the source's runs, which the processor then sees coming.
static lt_status copy_tiles(const void *argument, int64_t begin, int64_t end) {
  const tile_job *job = argument;
  for (int64_t item = begin; item < end; item++) {
    const int64_t row = item % job->row_tiles * TILE, strip = item / job->row_tiles;
    const int64_t column = strip % job->column_tiles * TILE, plane = strip / job->column_tiles;
    copy_tile(
        job, lt_element(&job->to, lt_offset_of(&job->to, plane) + row * job->row_pitch + column),
        lt_element(&job->from, lt_offset_of(&job->from, plane) + column * job->column_pitch + row),
        lt_min(TILE, job->rows - row), lt_min(TILE, job->columns - column));
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

lt_status lt_copy_crosswise(const lt_array *out, const lt_array *x) {
  lt_array from;
  lt_merge_dims(&from, x);
  const lt_array to = lt_array_over(out->data, out->dtype, from.ndim, from.shape);
  const int across = dim_across(&from), last = from.ndim - 1;
  if (across < 0) return lt_fail("the array is not crosswise");
  const lt_dim_set others = ~(lt_dim_bit(across) | lt_dim_bit(last));
  const int64_t rows = from.shape[across], columns = from.shape[last],
                size = lt_dtype_size(out->dtype);
  const tile_job job = {lt_only_dims(&from, others),
                        lt_only_dims(&to, others),
                        rows,
                        columns,
                        to.strides[across],
                        from.strides[last],
                        lt_ceil_div(rows, TILE),
                        lt_ceil_div(columns, TILE),
                        lt_numel(out) * size >= LT_STREAM_FROM &&
                            columns * size % LT_CACHE_LINE == 0};
  return lt_parallel_for(lt_numel(&job.to) * job.row_tiles * job.column_tiles,
                         lt_grain(lt_min(TILE, rows) * lt_min(TILE, columns)), copy_tiles, &job);
}
