// Lines go in groups. Along an outer dim, neighbouring lines share their cache lines, so a group is
// moved in strips that each of its lines then finds in the cache.
#include "compute/series/lines.h"

#include "array/view.h"
#include "array/walk.h"
#include "base/pool.h"
#include "kernel/kernel.h"

enum {
  NEIGHBOURS = 16,            // lines that are likely to share their cache lines
  STRIP = 256,                // elements of a line that are moved at a time
  LARGEST_GROUP = 1 << 22,    // elements, beyond which fewer neighbours go together
  LONGEST_STREAMED = 1 << 15, // elements in a line whose buffer still fits the cache
};

// The lines of the input or of the output, one after another.
typedef struct {
  lt_walk walk;
  lt_dtype dtype; // in which the function sees them
  int64_t length; // of each
} side;

// Applies a function to all the lines.
typedef struct {
  const lt_line_function *function;
  side in, out;
  int64_t group; // lines that are moved together
  int64_t batch; // lines that the function gets together
  bool stream;   // the output is written past the cache
} line_job;

// Gives the count of lines.
static int64_t start_side(side *s, const lt_array *array, lt_dim_set dims, lt_dtype dtype) {
  lt_array ordered = lt_dims_last(array, dims);
  int others = array->ndim - __builtin_popcount(dims);
  lt_walk_init(&s->walk, &ordered);
  s->dtype = dtype;
  s->length = lt_product(array->ndim - others, ordered.shape + others);
  return lt_product(others, ordered.shape);
}

static char *line_in(const side *s, char *lines, int64_t line) {
  return lines + line * s->length * lt_dtype_size(s->dtype);
}

typedef enum { GET, PUT } direction;

static void transfer_run(const side *s, int64_t start, int64_t n, char *values, direction way) {
  if (way == PUT)
    lt_walk_put(&s->walk, start, n, s->dtype, values);
  else
    lt_walk_get(&s->walk, start, n, s->dtype, values);
}

// Moves lines between the array and a buffer.
typedef struct {
  const side *side;
  int64_t first, count; // of the lines
  char *buffer;
  direction way;
} transfer_job;

// Moves the same stretch of each line.
static lt_status transfer_stretch(const void *argument, int64_t begin, int64_t end) {
  const transfer_job *job = argument;
  const side *s = job->side;
  const int64_t strip = job->count == 1 ? end - begin : STRIP;
  for (int64_t at = begin; at < end; at += strip) {
    const int64_t n = lt_min(strip, end - at);
    for (int64_t line = 0; line < job->count; line++) {
      char *values = line_in(s, job->buffer, line) + at * lt_dtype_size(s->dtype);
      transfer_run(s, (job->first + line) * s->length + at, n, values, job->way);
    }
  }
  return LT_OK;
}

// Short lines go in one run. Long ones go on all threads, unless those have lines of their own.
static void transfer(const side *s, int64_t first, int64_t count, char *buffer, direction way) {
  if (s->length == 0) return;
  if (s->length <= STRIP) {
    transfer_run(s, first * s->length, count * s->length, buffer, way);
    return;
  }
  const transfer_job job = {
      .side = s, .first = first, .count = count, .buffer = buffer, .way = way};
  lt_parallel_run(s->length, LT_CHUNK_WORK, transfer_stretch, &job);
}

// The lines themselves, if they are contiguous and of the right dtype; or NULL.
static char *lines_in_place(const side *s, int64_t first, int64_t count) {
  if (s->length == 0) return NULL;
  return lt_walk_span(&s->walk, first * s->length, count * s->length, s->dtype);
}

static int64_t bytes_in_lines(const side *s, int64_t count) {
  return lt_capped_mul(count * s->length, lt_dtype_size(s->dtype));
}

static lt_status apply_to_group(const line_job *job, char *in, char *out, int64_t count,
                                char *scratch) {
  for (int64_t k = 0; k < count; k += job->batch) {
    const lt_lines lines = {.in = line_in(&job->in, in, k),
                            .out = line_in(&job->out, out, k),
                            .count = lt_min(job->batch, count - k),
                            .length = job->in.length,
                            .out_length = job->out.length,
                            .scratch = scratch};
    LT_TRY(job->function->apply(job->function->args, &lines));
  }
  return LT_OK;
}

// A buffer is made when a group first needs it. No later group is larger, so it never has to grow.
static lt_status apply_to_chunk(const void *argument, int64_t begin, int64_t end) {
  const line_job *job = argument;
  LT_SCOPED char *in_buffer = NULL;
  LT_SCOPED char *out_buffer = NULL;
  LT_SCOPED char *scratch = NULL;
  const int64_t in_batch = lt_min(job->batch, end - begin) * job->in.length;
  if (job->function->scratch_bytes > 0)
    LT_ALLOC(scratch, lt_capped_mul(in_batch, job->function->scratch_bytes));
  for (int64_t first = begin; first < end; first += job->group) {
    const int64_t count = lt_min(job->group, end - first);
    char *in = lines_in_place(&job->in, first, count);
    if (!in) {
      if (!in_buffer) LT_ALLOC(in_buffer, bytes_in_lines(&job->in, count));
      transfer(&job->in, first, count, in_buffer, GET);
      in = in_buffer;
    }

    char *out = lines_in_place(&job->out, first, count);
    if (out && !job->stream) {
      LT_TRY(apply_to_group(job, in, out, count, scratch));
      continue;
    }
    if (!out_buffer) LT_ALLOC(out_buffer, bytes_in_lines(&job->out, count));
    LT_TRY(apply_to_group(job, in, out_buffer, count, scratch));
    if (out)
      lt_kernels.stream(out, out_buffer, bytes_in_lines(&job->out, count));
    else
      transfer(&job->out, first, count, out_buffer, PUT);
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

// Whether the first `count` elements of the lines lie one after another, in this dtype.
static bool is_one_run(const side *s, int64_t count, lt_dtype dtype) {
  return lt_walk_span(&s->walk, 0, count, dtype) != NULL;
}

lt_status lt_for_each_line(const lt_line_function *function, const lt_array *out,
                           lt_dim_set out_dims, const lt_array *x, lt_dim_set dims) {
  if (lt_numel(out) == 0) return LT_OK;
  line_job job = {.function = function};
  start_side(&job.in, x, dims, function->read_as);
  int64_t lines = start_side(&job.out, out, out_dims, function->write_as);
  int64_t length = lt_max(1, lt_max(job.in.length, job.out.length));
  int64_t neighbours = lt_min(lt_min(NEIGHBOURS, LARGEST_GROUP / length), lines / lt_threads());
  const bool is_large = lt_numel(out) * lt_dtype_size(out->dtype) >= LT_STREAM_FROM;
  job.stream =
      is_large && length <= LONGEST_STREAMED && is_one_run(&job.out, lt_numel(out), job.out.dtype);
  // Contiguous lines share no cache lines, and a smaller group keeps the buffer in the cache.
  if (is_one_run(&job.in, lt_numel(x), x->dtype) && is_one_run(&job.out, lt_numel(out), out->dtype))
    neighbours = 1;
  job.batch = lt_max(1, LT_LINE_BATCH / length);
  job.group = lt_max(neighbours, job.batch);
  int64_t groups = lt_grain(lt_capped_mul(job.group * length, function->cost));
  return lt_parallel_for(lines, groups * job.group, apply_to_chunk, &job);
}

typedef struct {
  const lt_line_function *function;
  lt_lines_of lines;
} runs_job;

// Gives the elements from `first`, in place if they have this dtype, and otherwise in a new buffer.
static lt_status find_room(char **elements, char **buffer, const lt_array *vector, lt_dtype dtype,
                           int64_t first, int64_t count) {
  if (vector->dtype != dtype) LT_ALLOC(*buffer, count * lt_dtype_size(dtype));
  *elements = *buffer ? *buffer : lt_element(vector, first);
  return LT_OK;
}

static lt_status apply_to_runs(const void *argument, int64_t begin, int64_t end) {
  const runs_job *job = argument;
  const lt_line_function function = *job->function;
  const lt_array *x = job->lines.x, *out = job->lines.out;
  const lt_runs runs = *job->lines.runs;
  const int64_t first = lt_run_start(&runs, begin);
  const int64_t count = lt_run_start(&runs, end) - first;
  LT_SCOPED char *in_buffer = NULL;
  LT_SCOPED char *out_buffer = NULL;
  char *from, *to;
  LT_TRY(find_room(&from, &in_buffer, x, function.read_as, first, count));
  LT_TRY(find_room(&to, &out_buffer, out, function.write_as, first, count));
  if (in_buffer) lt_kernels.cast[x->dtype][function.read_as](from, lt_element(x, first), count);
  const lt_lines lines = {
      .in = from, .out = to, .count = end - begin, .starts = runs.starts + begin};
  LT_TRY(function.apply(function.args, &lines));
  if (out_buffer) lt_kernels.cast[function.write_as][out->dtype](lt_element(out, first), to, count);
  return LT_OK;
}

lt_status lt_for_lines_of(const lt_line_function *function, lt_lines_of lines) {
  enum { COST_OF_A_LINE = 16 };
  const lt_dim_set dim = lt_dim_bit(lines.dim);
  if (!lines.runs) return lt_for_each_line(function, lines.out, dim, lines.x, dim);
  const lt_effort effort = {.per_element = function->cost, .per_run = COST_OF_A_LINE};
  return lt_share_runs(lines.runs, effort, apply_to_runs, &(runs_job){function, lines});
}
