// An array is seen as a matrix with a column for each line, and is cut into strips of columns.
#include "compute/series/columns.h"

#include "array/view.h"
#include "array/walk.h"
#include "base/pool.h"

enum {
  NARROWEST_STRIP = 2 * LT_MOST_LANES, // so that strips of about equal width each fill a vector
  CACHED_BUFFER = 1 << 16,             // elements
  LARGEST_BUFFER = 1 << 22,            // elements
};

// The input or the output.
typedef struct {
  lt_walk walk;  // row by row
  int64_t pitch; // elements from one row to the next
} matrix;

// Neighbouring columns make up a block, such as one matrix of a stack. No strip spans two blocks.
typedef struct {
  const lt_column_function *function;
  matrix in, out;
  int64_t length, count; // of the lines
  int64_t block;         // columns in each
  int64_t strips;        // in each block
} column_job;

static void start_matrix(matrix *m, const lt_array *array, int dim) {
  const lt_array rows_first = lt_dims_last(array, lt_all_dims(array->ndim) & ~lt_dim_bit(dim));
  lt_walk_init(&m->walk, &rows_first);
  m->pitch = array->strides[dim];
}

typedef enum { GET, PUT } direction;

// Moves a strip between the array and a buffer. If it has all the columns, it is a single run.
static void transfer(const column_job *job, const matrix *m, int64_t first, int64_t width,
                     char *buffer, direction way) {
  const lt_dtype dtype = job->function->dtype;
  const int64_t rows_at_once = width == job->count ? job->length : 1;
  for (int64_t row = 0; row < job->length; row += rows_at_once) {
    char *values = buffer + row * width * lt_dtype_size(dtype);
    const int64_t start = row * job->count + first;
    if (way == PUT)
      lt_walk_put(&m->walk, start, rows_at_once * width, dtype, values);
    else
      lt_walk_get(&m->walk, start, rows_at_once * width, dtype, values);
  }
}

// The items are strips. The buffers are made when one first needs them, with room for the widest.
static lt_status apply_to_strips(const void *argument, int64_t begin, int64_t end) {
  const column_job *job = argument;
  const lt_dtype dtype = job->function->dtype;
  const int64_t bytes = job->length * lt_ceil_div(job->block, job->strips) * lt_dtype_size(dtype);
  const int64_t least_width = job->block / job->strips;
  const int64_t wider_strips = job->block % job->strips; // the first few have one more column
  LT_SCOPED char *in_buffer = NULL;
  LT_SCOPED char *out_buffer = NULL;
  for (int64_t item = begin; item < end; item++) {
    const int64_t block = item / job->strips;
    const int64_t strip = item % job->strips;
    const int64_t first = block * job->block + strip * least_width + lt_min(strip, wider_strips);
    const int64_t width = strip < wider_strips ? least_width + 1 : least_width;
    lt_columns columns = {.in = lt_walk_span(&job->in.walk, first, width, dtype),
                          .out = lt_walk_span(&job->out.walk, first, width, dtype),
                          .in_pitch = job->in.pitch,
                          .out_pitch = job->out.pitch,
                          .length = job->length,
                          .count = width};
    if (!columns.in) {
      if (!in_buffer) LT_ALLOC(in_buffer, bytes);
      transfer(job, &job->in, first, width, in_buffer, GET);
      columns.in = in_buffer;
      columns.in_pitch = width;
    }
    const bool writes_in_place = columns.out != NULL;
    if (!writes_in_place) {
      if (!out_buffer) LT_ALLOC(out_buffer, bytes);
      columns.out = out_buffer;
      columns.out_pitch = width;
    }
    job->function->apply(job->function->args, &columns);
    if (!writes_in_place) transfer(job, &job->out, first, width, out_buffer, PUT);
  }
  return LT_OK;
}

// How many lines lie side by side at a time, in a contiguous array of this shape.
static int64_t lines_after(const lt_array *x, int dim) {
  return lt_product(x->ndim - dim - 1, x->shape + dim + 1);
}

static bool needs_no_buffer(const lt_column_function *function, const lt_array *out,
                            const lt_array *x, int dim) {
  const lt_array row = lt_only_dims(x, ~lt_all_dims(dim + 1));
  return x->dtype == function->dtype && out->dtype == function->dtype &&
         lt_numel(&row) >= function->fewest && lt_is_contiguous(&row) && lt_is_contiguous(out);
}

bool lt_prefers_columns(const lt_column_function *function, const lt_array *out, const lt_array *x,
                        int dim) {
  const int64_t length = x->shape[dim];
  if (length == 0 || lt_numel(x) / length < function->fewest) return false;
  if (length <= function->short_line) return true;
  if (lines_after(x, dim) == 1 || lt_abs(x->strides[dim]) == 1) return false;
  return length <= LARGEST_BUFFER / NARROWEST_STRIP || needs_no_buffer(function, out, x, dim);
}

lt_status lt_for_each_column(const lt_column_function *function, const lt_array *out,
                             const lt_array *x, int dim) {
  column_job job = {.function = function, .length = x->shape[dim]};
  start_matrix(&job.in, x, dim);
  start_matrix(&job.out, out, dim);
  job.count = lt_numel(x) / job.length;
  job.block = lines_after(x, dim) >= function->fewest ? lines_after(x, dim) : job.count;

  int64_t widest = lt_min(LT_MOST_COLUMNS, lt_ceil_div(job.count, lt_threads()));
  if (!needs_no_buffer(function, out, x, dim)) widest = lt_min(widest, CACHED_BUFFER / job.length);
  job.strips = lt_ceil_div(job.block, lt_max(widest, NARROWEST_STRIP));
  const int64_t work = lt_capped_mul(job.length * (job.block / job.strips), function->cost);
  const int64_t blocks = job.count / job.block;
  return lt_parallel_for(blocks * job.strips, lt_grain(work), apply_to_strips, &job);
}
