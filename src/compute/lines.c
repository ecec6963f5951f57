// Lines go in groups. Along an outer dim, neighbouring lines share their cache lines, so a group is
// moved in strips that each of its lines then finds in the cache.
#include "compute/lines.h"

#include "array/view.h"
#include "array/walk.h"
#include "base/pool.h"
#include "kernel/kernel.h"

enum { NEIGHBOURS = 16, STRIP = 256, LARGEST_GROUP = 1 << 22, LONGEST_STREAMED = 1 << 15 };

// One side's lines, one after another.
typedef struct {
  lt_walk walk;
  lt_dtype dtype;
  int64_t length;
} side;

typedef struct {
  const lt_line_function *function;
  side in, out;
  int64_t group;
  bool stream;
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

static void transfer(const side *s, int64_t first, int64_t count, char *buffer, bool put) {
  const bool is_short = s->length <= STRIP;
  const int64_t length = is_short ? count * s->length : s->length,
                strip = is_short ? length : STRIP;
  for (int64_t at = 0; at < length; at += strip) {
    for (int64_t line = 0; line < (is_short ? 1 : count); line++) {
      int64_t start = (first + line) * s->length + at, n = lt_min(strip, length - at);
      char *values = line_in(s, buffer, line) + at * lt_dtype_size(s->dtype);
      put ? lt_walk_put(&s->walk, start, n, s->dtype, values)
          : lt_walk_get(&s->walk, start, n, s->dtype, values);
    }
  }
}

// Finds a group's lines in place, or else makes sure of a buffer for them.
static lt_status place_lines(const side *s, int64_t first, int64_t count, char **buffer,
                             char **lines) {
  *lines =
      s->length ? lt_walk_span(&s->walk, first * s->length, count * s->length, s->dtype) : NULL;
  if (*lines) return LT_OK;
  if (!*buffer) LT_ALLOC(*buffer, lt_capped_mul(count * s->length, lt_dtype_size(s->dtype)));
  *lines = *buffer;
  return LT_OK;
}

// No group is larger than the one before it, so a buffer never has to grow.
static lt_status apply_to_chunk(const void *argument, int64_t begin, int64_t end) {
  const line_job *job = argument;
  LT_SCOPED char *in_buffer = NULL, *out_buffer = NULL, *scratch = NULL;
  LT_ALLOC(scratch, lt_capped_mul(job->in.length, job->function->scratch_bytes));
  for (int64_t first = begin; first < end; first += job->group) {
    int64_t count = lt_min(job->group, end - first);
    char *in, *out;
    LT_TRY(place_lines(&job->in, first, count, &in_buffer, &in));
    LT_TRY(place_lines(&job->out, first, count, &out_buffer, &out));
    char *streamed_to = job->stream && out != out_buffer ? out : NULL;
    if (streamed_to && !out_buffer)
      LT_ALLOC(out_buffer, count * job->out.length * lt_dtype_size(job->out.dtype));
    if (streamed_to) out = out_buffer;
    if (in == in_buffer) transfer(&job->in, first, count, in, false);
    for (int64_t k = 0; k < count; k++) {
      lt_line line = {line_in(&job->in, in, k), line_in(&job->out, out, k), job->in.length,
                      job->out.length, scratch};
      LT_TRY(job->function->apply(job->function->args, &line));
    }
    if (streamed_to)
      lt_kernels.stream(streamed_to, out, count * job->out.length * lt_dtype_size(job->out.dtype));
    else if (out == out_buffer)
      transfer(&job->out, first, count, out, true);
  }
  if (job->stream) lt_kernels.stream_fence();
  return LT_OK;
}

lt_status lt_for_each_line(const lt_line_function *function, const lt_array *out,
                           lt_dim_set out_dims, const lt_array *x, lt_dim_set dims) {
  if (lt_numel(out) == 0) return LT_OK;
  line_job job = {.function = function};
  start_side(&job.in, x, dims, function->read_as);
  int64_t lines = start_side(&job.out, out, out_dims, function->write_as);
  int64_t length = lt_max(1, lt_max(job.in.length, job.out.length));
  int64_t shared = lt_min(lt_min(NEIGHBOURS, LARGEST_GROUP / length), lines / lt_threads());
  job.stream = lt_numel(out) * lt_dtype_size(out->dtype) >= LT_STREAM_FROM &&
               length <= LONGEST_STREAMED &&
               lt_walk_span(&job.out.walk, 0, lt_numel(out), job.out.dtype);
  if (job.stream && lt_walk_span(&job.in.walk, 0, lt_numel(x), x->dtype)) shared = 1;
  job.group = lt_max(lt_max(1, shared), LT_BLOCK / length);
  int64_t groups = lt_grain(lt_capped_mul(job.group * length, function->cost));
  return lt_parallel_for(lines, groups * job.group, apply_to_chunk, &job);
}
