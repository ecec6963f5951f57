// Goes square by square through buffers, so that every array is read or written in runs.
#include "compute/crosswise.h"

#include "array/view.h"
#include "base/pool.h"
#include "compute/program.h"

enum {
  SIDE = 64, // of a square, in elements
  SQUARE = SIDE * SIDE,
  WORTH_SQUARES = 1 << 15, // elements in the array
  LEAST_SIDE = 8,          // of a matrix that is worth squares
};

// The dim, other than the last, that runs through memory; or -1.
static int dim_across(const lt_array *x) {
  const int last = x->ndim - 1;
  if (x->shape[last] < LEAST_SIDE) return -1;
  if (lt_abs(x->strides[last]) * lt_dtype_size(x->dtype) < LT_CACHE_LINE) return -1;
  for (int d = 0; d < last; d++)
    if (lt_abs(x->strides[d]) == 1 && x->shape[d] >= LEAST_SIDE) return d;
  return -1;
}

bool lt_has_crosswise_input(const lt_chain *chain) {
  for (int k = 0; k < chain->input_count; k++) {
    const lt_array *x = &chain->inputs[k];
    if (x->ndim < 2 || lt_numel(x) < WORTH_SQUARES) return false;
    lt_array merged;
    lt_merge_dims(&merged, x);
    if (dim_across(&merged) >= 0) return true;
  }
  return false;
}

// An array as a stack of matrices.
typedef struct {
  lt_array stack;      // the dims that the matrices are stacked along
  int64_t pitch, step; // elements from one row to the next, and from one column to the next
} matrices;

typedef struct {
  const lt_chain *chain;
  matrices inputs[LT_MOST_INPUTS], out;
  int64_t rows, columns; // of each matrix
  int64_t squares_down, squares_across;
  bool streams; // the output is written past the cache
} square_job;

// Part of one matrix. It is smaller at the edges.
typedef struct {
  int64_t matrix, row, column;
  int64_t rows, columns;
} square;

// Squares are numbered down the columns, so that the crosswise input is read in order.
static square square_at(const square_job *job, int64_t number) {
  const int64_t strip = number / job->squares_down;
  square s = {.matrix = strip / job->squares_across,
              .row = number % job->squares_down * SIDE,
              .column = strip % job->squares_across * SIDE};
  s.rows = lt_min(SIDE, job->rows - s.row);
  s.columns = lt_min(SIDE, job->columns - s.column);
  return s;
}

static lt_grid grid_in(const matrices *m, const square *s) {
  const int64_t offset =
      lt_offset_of(&m->stack, s->matrix) + s->row * m->pitch + s->column * m->step;
  return (lt_grid){.data = lt_element(&m->stack, offset), .pitch = m->pitch, .step = m->step};
}

// The processor does not foresee so many short runs by itself.
static void prefetch_square(const matrices *m, const square *s) {
  const int64_t size = lt_dtype_size(m->stack.dtype);
  const char *corner = grid_in(m, s).data;
  if (m->step == 1) {
    for (int64_t row = 0; row < s->rows; row++)
      lt_prefetch(corner + row * m->pitch * size, s->columns * size);
  } else if (m->pitch == 1) {
    for (int64_t column = 0; column < s->columns; column++)
      lt_prefetch(corner + column * m->step * size, s->rows * size);
  }
}

static void put_square(const square_job *job, const square *s, const char *results) {
  const lt_dtype dtype = job->out.stack.dtype;
  const lt_grid target = grid_in(&job->out, s);
  if (!job->streams) {
    const lt_grid packed = {.data = (void *)results, .pitch = s->columns, .step = 1};
    lt_kernels.move[dtype](target, packed, s->rows, s->columns);
    return;
  }
  const int64_t size = lt_dtype_size(dtype);
  for (int64_t row = 0; row < s->rows; row++)
    lt_kernels.stream((char *)target.data + row * target.pitch * size,
                      results + row * s->columns * size, s->columns * size);
}

// The same steps run on buffers, into which each input's square is copied.
static lt_status run_squares(const void *argument, int64_t begin, int64_t end) {
  const square_job *job = argument;
  const int64_t count = job->chain->input_count;
  LT_SCOPED lt_cell *buffers = NULL;
  LT_ALLOC(buffers, (count + 1) * SQUARE);
  lt_chain on_buffers;
  lt_chain_copy_steps(&on_buffers, job->chain);
  for (int64_t k = 0; k < count; k++)
    on_buffers.inputs[k] =
        lt_array_over(buffers + k * SQUARE, job->inputs[k].stack.dtype, 1, &(int64_t){SQUARE});
  lt_program program;
  lt_program_start(&program, &on_buffers, SQUARE);

  for (int64_t number = begin; number < end; number++) {
    const square s = square_at(job, number);
    const square next = square_at(job, lt_min(number + 1, end - 1));
    for (int64_t k = 0; k < count; k++) {
      const matrices *input = &job->inputs[k];
      const lt_grid packed = {.data = buffers + k * SQUARE, .pitch = s.columns, .step = 1};
      lt_kernels.move[input->stack.dtype](packed, grid_in(input, &s), s.rows, s.columns);
      prefetch_square(input, &next);
    }
    put_square(job, &s, lt_program_read(&program, 0, s.rows * s.columns, buffers + count * SQUARE));
  }
  if (job->streams) lt_kernels.stream_fence();
  return LT_OK;
}

static matrices as_matrices(const lt_array *x, int across) {
  const int last = x->ndim - 1;
  return (matrices){.stack = lt_only_dims(x, ~(lt_dim_bit(across) | lt_dim_bit(last))),
                    .pitch = x->strides[across],
                    .step = x->strides[last]};
}

// The dim along which the first crosswise input runs. Failing that, any but the last will do.
static int choose_across(const lt_chain *chain) {
  for (int k = 0; k < chain->input_count; k++) {
    const int across = dim_across(&chain->inputs[k]);
    if (across >= 0) return across;
  }
  return chain->inputs[0].ndim - 2;
}

lt_status lt_run_crosswise(lt_chain *chain, const lt_array *out, bool streams) {
  enum { SQUARES_IN_A_CHUNK = 16 };
  lt_array target = *out;
  lt_merge_dims_together(&target, chain->inputs, chain->input_count);
  const int across = choose_across(chain);
  square_job job;
  job.chain = chain;
  for (int k = 0; k < chain->input_count; k++)
    job.inputs[k] = as_matrices(&chain->inputs[k], across);
  job.out = as_matrices(&target, across);
  job.rows = target.shape[across];
  job.columns = target.shape[target.ndim - 1];
  job.squares_down = lt_ceil_div(job.rows, SIDE);
  job.squares_across = lt_ceil_div(job.columns, SIDE);
  job.streams = streams && job.columns * lt_dtype_size(out->dtype) % LT_CACHE_LINE == 0;
  const int64_t count = lt_numel(&job.out.stack) * job.squares_down * job.squares_across;
  const int64_t work = lt_min(SIDE, job.rows) * lt_min(SIDE, job.columns);
  return lt_parallel_for(count, SQUARES_IN_A_CHUNK * SQUARE / work, run_squares, &job);
}
