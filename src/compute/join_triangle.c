// Copies a triangle of each matrix. Each row joins a run of x's elements and a run of zeros.
#include <string.h>

#include "base/pool.h"
#include "compute/join.h"
#include "compute/map.h"
#include "kernel/picks.h"

enum {
  GRAIN_BYTES = 128 * 1024, // that one thread takes at a time
  PATTERN_BYTES = 4096,     // that hold the mask of some small triangles
};

// A stack of matrices, and which part of each to keep.
typedef struct {
  char *out;
  const char *x;         // contiguous; it may be the output itself
  int64_t rows, columns; // of each matrix
  int64_t size;          // of an element, in bytes
  int64_t diagonal;      // the last that is kept; 0 is the main one
  bool upper;            // what lies above that is kept, and not what lies below
} triangle_job;

static int64_t clamped(int64_t value, int64_t low, int64_t high) {
  return lt_max(low, lt_min(value, high));
}

// The bytes of a row that are kept lie on one side of this.
static int64_t cut_in_row(const triangle_job *job, int64_t row) {
  const int64_t on_diagonal = row + job->diagonal;
  const int64_t column = job->upper ? on_diagonal : on_diagonal + 1;
  return clamped(column, 0, job->columns) * job->size;
}

// How many rows from this one on have the same cut. Most of a tall matrix is past the diagonal.
static int64_t rows_alike(const triangle_job *job, int64_t row) {
  return cut_in_row(job, row) == job->columns * job->size ? job->rows - row : 1;
}

// The items are the rows of all the matrices.
static lt_status triangle_chunk(const void *argument, int64_t begin, int64_t end) {
  const triangle_job *job = argument;
  const int64_t row_bytes = job->columns * job->size;
  int64_t row = begin % job->rows;
  for (int64_t item = begin; item < end;) {
    const int64_t count = lt_min(rows_alike(job, row), end - item);
    const int64_t cut = count * cut_in_row(job, row);
    const int64_t bytes = count * row_bytes;
    const int64_t kept = job->upper ? bytes - cut : cut;
    const int64_t kept_at = item * row_bytes + (job->upper ? cut : 0);
    const int64_t zeros_at = item * row_bytes + (job->upper ? 0 : cut);
    if (job->x != job->out && kept > 0)
      lt_picks.copy_rows(job->out + kept_at, 0, job->x + kept_at, 0, 1, kept);
    if (kept < bytes) memset(job->out + zeros_at, 0, bytes - kept);
    item += count;
    row = row + count < job->rows ? row + count : 0;
  }
  return LT_OK;
}

// Cuts the triangle out of one small matrix of ones.
static lt_status make_mask(char *pattern, triangle_job job) {
  memset(pattern, 0xff, job.rows * job.columns * job.size);
  job.out = pattern;
  job.x = pattern;
  return job.rows > 0 ? triangle_chunk(&job, 0, job.rows) : LT_OK;
}

// For many small matrices, whose rows are too short for a call each. The items are matrices.
static lt_status mask_triangles(const void *argument, int64_t begin, int64_t end) {
  const triangle_job *job = argument;
  const int64_t matrix_bytes = job->rows * job->columns * job->size;
  const int64_t at_once = PATTERN_BYTES / matrix_bytes;
  _Alignas(64) char pattern[PATTERN_BYTES];
  LT_TRY(make_mask(pattern, *job));
  lt_picks.copy_rows(pattern + matrix_bytes, matrix_bytes, pattern, 0, at_once - 1, matrix_bytes);

  for (int64_t at = begin; at < end; at += at_once) {
    const void *operands[] = {job->x + at * matrix_bytes, pattern};
    const int64_t bytes = lt_min(at_once, end - at) * matrix_bytes;
    lt_kernels.map[LT_OP_bitwise_and][LT_UINT8](job->out + at * matrix_bytes, operands, bytes);
  }
  return LT_OK;
}

lt_status lt_copy_triangle(const lt_array *out, const lt_array *x, int64_t k, bool upper) {
  if (lt_numel(out) == 0) return LT_OK;
  triangle_job job = {.out = out->data,
                      .x = x->data,
                      .rows = x->shape[x->ndim - 2],
                      .columns = x->shape[x->ndim - 1],
                      .size = lt_dtype_size(x->dtype),
                      .upper = upper};
  // A diagonal that is further out would change nothing, and could overflow.
  job.diagonal = clamped(k, -job.rows - 1, job.columns);
  if (!lt_is_contiguous(x)) {
    LT_TRY(lt_copy(out, x));
    job.x = out->data;
  }
  const int64_t matrices = lt_product(x->ndim - 2, x->shape);
  const int64_t row_bytes = job.columns * job.size;
  const int64_t matrix_bytes = job.rows * row_bytes;
  if (matrix_bytes <= PATTERN_BYTES && matrices * matrix_bytes > 2 * PATTERN_BYTES)
    return lt_parallel_for(matrices, GRAIN_BYTES / matrix_bytes, mask_triangles, &job);
  const int64_t grain = lt_ceil_div(GRAIN_BYTES, lt_max(LT_CACHE_LINE, row_bytes));
  return lt_parallel_for(matrices * job.rows, grain, triangle_chunk, &job);
}

typedef struct {
  triangle_job small; // with as many rows as the pattern has
  const lt_array *out, *x;
  const lt_runs *runs;
  int64_t k;
  _Alignas(64) char pattern[PATTERN_BYTES];
} runs_job;

static lt_status copy_large_triangle(const runs_job *job, int64_t first, int64_t count) {
  const int64_t shape[] = {count / job->small.columns, job->small.columns};
  const lt_array out = lt_array_over(lt_element(job->out, first), job->x->dtype, 2, shape);
  const lt_array x = lt_array_over(lt_element(job->x, first), job->x->dtype, 2, shape);
  return lt_copy_triangle(&out, &x, job->k, job->small.upper);
}

// The mask of a shorter matrix is the start of that of a taller one.
static lt_status triangles_of_runs(const void *argument, int64_t begin, int64_t end) {
  const runs_job *job = argument;
  const int64_t size = job->small.size;
  for (int64_t run = begin; run < end; run++) {
    const int64_t first = lt_run_start(job->runs, run);
    const int64_t count = lt_run_length(job->runs, run);
    if (count > job->small.rows * job->small.columns) {
      LT_TRY(copy_large_triangle(job, first, count));
      continue;
    }
    char *out = lt_element(job->out, first);
    const void *operands[] = {lt_element(job->x, first), job->pattern};
    lt_prefetch((const char *)operands[0] + LT_BYTES_AHEAD, count * size);
    lt_prefetch(out + LT_BYTES_AHEAD, count * size);
    lt_kernels.map[LT_OP_bitwise_and][LT_UINT8](out, operands, count * size);
  }
  return LT_OK;
}

lt_status lt_copy_triangles_of_runs(const lt_array *out, const lt_array *x, const lt_runs *runs,
                                    int64_t columns, int64_t k, bool upper) {
  runs_job job = {.out = out, .x = x, .runs = runs, .k = k};
  job.small = (triangle_job){.columns = columns, .size = lt_dtype_size(x->dtype), .upper = upper};
  job.small.rows = PATTERN_BYTES / job.small.size / columns;
  job.small.diagonal = clamped(k, -job.small.rows - 1, columns);
  LT_TRY(make_mask(job.pattern, job.small));
  return lt_share_runs(runs, (lt_effort){.per_element = 1, .per_run = 16}, triangles_of_runs, &job);
}
