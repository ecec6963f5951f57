// Goes tile by tile through a buffer, so that both arrays are read and written in runs.
#include "compute/transpose.h"

#include "array/view.h"
#include "base/pool.h"
#include "kernel/kernel.h"

enum {
  TILE = 64,             // elements along each side
  WORTH_TILES = 1 << 15, // elements in the array
  LEAST_SIDE = 8,        // of a matrix that is worth tiles
};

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

// Copies a stack of matrices, whose columns are contiguous in the source and whose rows are
// contiguous in the copy.
typedef struct {
  lt_array from, to;     // the dims of the stack
  int64_t rows, columns; // of each matrix
  int64_t row_pitch;     // elements from one row to the next, in `to`
  int64_t column_pitch;  // elements from one column to the next, in `from`
  int64_t row_tiles, column_tiles;
  bool stream; // the copy is written past the cache
} tile_job;

static void copy_tile(const tile_job *job, char *to, char *from, int64_t rows, int64_t columns) {
  const lt_dtype dtype = job->to.dtype;
  const int64_t size = lt_dtype_size(dtype);
  _Alignas(64) lt_cell tile[TILE * TILE];
  const lt_grid source = {.data = from, .pitch = job->column_pitch, .step = 1};
  const lt_grid buffer = {.data = tile, .pitch = TILE, .step = 1};
  const lt_grid target = {.data = to, .pitch = job->row_pitch, .step = 1};
  lt_kernels.transpose[dtype](buffer, source, columns, rows);
  if (!job->stream) {
    lt_kernels.move[dtype](target, buffer, rows, columns);
    return;
  }
  for (int64_t row = 0; row < rows; row++)
    lt_kernels.stream(to + row * job->row_pitch * size, (char *)tile + row * TILE * size,
                      columns * size);
}

// Tiles are numbered down the source's contiguous columns, so that the processor can prefetch them.
static lt_status copy_tiles(const void *argument, int64_t begin, int64_t end) {
  const tile_job *job = argument;
  for (int64_t item = begin; item < end; item++) {
    const int64_t row = item % job->row_tiles * TILE;
    const int64_t strip = item / job->row_tiles;
    const int64_t column = strip % job->column_tiles * TILE;
    const int64_t matrix = strip / job->column_tiles;
    const int64_t to = lt_offset_of(&job->to, matrix) + row * job->row_pitch + column;
    const int64_t from = lt_offset_of(&job->from, matrix) + column * job->column_pitch + row;
    copy_tile(job, lt_element(&job->to, to), lt_element(&job->from, from),
              lt_min(TILE, job->rows - row), lt_min(TILE, job->columns - column));
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

lt_status lt_copy_crosswise(const lt_array *out, const lt_array *x) {
  lt_array from;
  lt_merge_dims(&from, x);
  const lt_array to = lt_array_over(out->data, out->dtype, from.ndim, from.shape);
  const int across = dim_across(&from);
  const int last = from.ndim - 1;
  if (across < 0) return lt_fail("the array is not crosswise");
  const lt_dim_set others = ~(lt_dim_bit(across) | lt_dim_bit(last));
  const int64_t rows = from.shape[across];
  const int64_t columns = from.shape[last];
  const int64_t size = lt_dtype_size(out->dtype);
  const tile_job job = {
      .from = lt_only_dims(&from, others),
      .to = lt_only_dims(&to, others),
      .rows = rows,
      .columns = columns,
      .row_pitch = to.strides[across],
      .column_pitch = from.strides[last],
      .row_tiles = lt_ceil_div(rows, TILE),
      .column_tiles = lt_ceil_div(columns, TILE),
      .stream = lt_numel(out) * size >= LT_STREAM_FROM && columns * size % LT_CACHE_LINE == 0,
  };
  return lt_parallel_for(lt_numel(&job.to) * job.row_tiles * job.column_tiles,
                         lt_grain(lt_min(TILE, rows) * lt_min(TILE, columns)), copy_tiles, &job);
}
