// Running totals, differences and softmax.
#include "compute/series/scan.h"

#include <math.h>

#include "array/view.h"
#include "array/walk.h"
#include "base/pool.h"
#include "base/short_copy.h"
#include "compute/map.h"
#include "compute/series/columns.h"

enum {
  RUNNING_COST = 4,   // simple operations for each element
  SOFTMAX_COST = 4,   // the same
  SHORT_SOFTMAX = 24, // elements in a line that would leave much of its vectors empty
};

static lt_status cumulate_lines(const void *loops, const lt_lines *lines) {
  ((const lt_running_loops *)loops)->lines(lines);
  return LT_OK;
}

static void cumulate_columns(const void *loops, const lt_columns *columns) {
  ((const lt_running_loops *)loops)->columns(columns);
}

// Running totals of lines that are too long for a buffer in the cache.
typedef struct {
  const lt_running_loops *loops;
  lt_dtype dtype;  // of the loops
  lt_walk in, out; // line by line
  int64_t length;  // of each
} long_lines_job;

// Goes block by block, so that a cast or a stride needs no copy of the whole line.
static lt_status cumulate_long_lines(const void *argument, int64_t begin, int64_t end) {
  const long_lines_job *job = argument;
  lt_block in_block, out_block;
  lt_cell total;
  for (int64_t line = begin; line < end; line++) {
    for (int64_t at = 0; at < job->length; at += LT_BLOCK) {
      const int64_t start = line * job->length + at;
      const int64_t n = lt_min(LT_BLOCK, job->length - at);
      const void *in = lt_walk_read(&job->in, start, n, job->dtype, &in_block);
      void *out = lt_walk_span(&job->out, start, n, job->dtype);
      job->loops->part(out ? out : &out_block, in, n, &total, at == 0);
      if (!out) lt_walk_put(&job->out, start, n, job->dtype, &out_block);
    }
  }
  return LT_OK;
}

static lt_status cumulate_by_blocks(const lt_running_loops *loops, const lt_array *out,
                                    const lt_array *x, int dim) {
  long_lines_job job = {
      .loops = loops, .dtype = lt_computed_as(out->dtype), .length = x->shape[dim]};
  const lt_array in_lines = lt_dims_last(x, lt_dim_bit(dim));
  const lt_array out_lines = lt_dims_last(out, lt_dim_bit(dim));
  lt_walk_init(&job.in, &in_lines);
  lt_walk_init(&job.out, &out_lines);
  return lt_parallel_for(lt_numel(x) / job.length, 1, cumulate_long_lines, &job);
}

lt_status lt_cumulate(lt_lines_of lines, bool multiply) {
  const lt_array *out = lines.out, *x = lines.x;
  const int dim = lines.dim;
  const lt_dtype work = lt_computed_as(out->dtype);
  const lt_running_loops *loops =
      multiply ? &lt_along_loops.products[work] : &lt_along_loops.sums[work];
  const lt_column_function by_columns = {
      .apply = cumulate_columns, .args = loops, .dtype = work, .fewest = 2, .cost = RUNNING_COST};
  if (lt_prefers_columns(&by_columns, out, x, dim))
    return lt_for_each_column(&by_columns, out, x, dim);
  if (!lines.runs && x->shape[dim] >= LT_LONG_LINE) return cumulate_by_blocks(loops, out, x, dim);
  const lt_line_function by_lines = {.apply = cumulate_lines,
                                     .args = loops,
                                     .read_as = work,
                                     .write_as = work,
                                     .cost = RUNNING_COST};
  return lt_for_lines_of(&by_lines, lines);
}

typedef struct {
  const lt_running_loops *loops;
  lt_lines_of lines;
  int64_t columns;
} matrices_job;

static lt_status cumulate_matrices(const void *argument, int64_t begin, int64_t end) {
  const matrices_job *job = argument;
  const int64_t width = job->columns;
  for (int64_t run = begin; run < end; run++) {
    const int64_t start = lt_run_start(job->lines.runs, run);
    const lt_columns columns = {.in = lt_element(job->lines.x, start),
                                .out = lt_element(job->lines.out, start),
                                .in_pitch = width,
                                .out_pitch = width,
                                .length = lt_run_length(job->lines.runs, run) / width,
                                .count = width};
    job->loops->columns(&columns);
  }
  return LT_OK;
}

bool lt_can_cumulate_runs(lt_dtype out, lt_dtype x, int64_t columns) {
  return x == out && lt_along_loops.sums[x].columns && columns > 0 && columns <= LT_MOST_COLUMNS;
}

lt_status lt_cumulate_runs(lt_lines_of runs, int64_t columns, bool multiply) {
  const lt_running_loops *loops = multiply ? lt_along_loops.products : lt_along_loops.sums;
  const matrices_job job = {&loops[runs.x->dtype], runs, columns};
  const lt_effort effort = {.per_element = 1, .per_run = 16};
  return lt_share_runs(runs.runs, effort, cumulate_matrices, &job);
}

lt_status lt_diff(const lt_array *out, const lt_array *x, int dim) {
  int64_t length = out->shape[dim];
  int64_t second = length > 0 ? 1 : 0; // an empty result may come from an x with no second element
  lt_array operands[] = {lt_narrowed(x, dim, second, length), lt_narrowed(x, dim, 0, length)};
  return lt_map(x->dtype == LT_BOOL ? LT_OP_ne : LT_OP_sub, x->dtype, out, operands);
}

typedef struct {
  const lt_array *out, *x;
  const lt_runs *out_runs, *runs;
} diff_job;

static lt_array part_with_runs(const lt_array *vector, const lt_runs *runs, int64_t begin,
                               int64_t end) {
  const int64_t first = lt_run_start(runs, begin);
  return lt_narrowed(vector, 0, first, lt_run_start(runs, end) - first);
}

// For one long run, which is part of a result that may be too large for the cache.
static lt_status diff_of_part(const lt_array *out, const lt_array *x, const lt_array *whole) {
  const lt_dtype work = lt_computed_as(x->dtype);
  const lt_array later = lt_narrowed(x, 0, 1, out->shape[0]);
  const lt_array earlier = lt_narrowed(x, 0, 0, out->shape[0]);
  lt_chain chain;
  lt_chain_start(&chain);
  const int pair[] = {lt_chain_input(&chain, &later, work), lt_chain_input(&chain, &earlier, work)};
  lt_chain_map(&chain, x->dtype == LT_BOOL ? LT_OP_ne : LT_OP_sub, x->dtype, pair);
  lt_chain_cast(&chain, chain.count - 1, out->dtype);
  return lt_run_chain_for_part(&chain, out, whole->shape[0] * lt_dtype_size(whole->dtype));
}

// Takes the runs as one vector, and then drops the differences that span two of them.
static lt_status diff_some_runs(const void *argument, int64_t begin, int64_t end) {
  const diff_job *job = argument;
  const lt_array x = part_with_runs(job->x, job->runs, begin, end);
  const lt_array out = part_with_runs(job->out, job->out_runs, begin, end);
  if (out.shape[0] == 0) return LT_OK;
  if (end - begin == 1) return diff_of_part(&out, &x, job->out);
  LT_SCOPED_ARRAY lt_array all = {0};
  LT_TRY(lt_vector_new(&all, x.dtype, x.shape[0] - 1));
  LT_TRY(lt_diff(&all, &x, 0));
  const int64_t size = lt_dtype_size(x.dtype);
  const char *from = all.data, *from_limit = from + all.shape[0] * size;
  const char *limit = out.data + out.shape[0] * size;
  char *to = out.data;
  for (int64_t k = begin; to < limit; k++) {
    const int64_t bytes = lt_run_length(job->out_runs, k) * size;
    lt_copy_short(to, limit, from, from_limit, bytes);
    to += bytes;
    from += lt_run_length(job->runs, k) * size;
  }
  return LT_OK;
}

lt_status lt_diff_runs(const lt_array *out, const lt_runs *out_runs, const lt_array *x,
                       const lt_runs *runs) {
  const lt_effort effort = {.per_element = 1, .per_run = 8};
  return lt_share_runs(runs, effort, diff_some_runs, &(diff_job){out, x, out_runs, runs});
}

// Which softmax to take of each line.
typedef struct {
  const lt_softmax_loops *loops;
  int64_t size; // of an element, in bytes
  bool logarithm;
} softmax_args;

static lt_status softmax_lines(const void *argument, const lt_lines *lines) {
  const softmax_args *args = argument;
  args->loops->lines(lines, args->logarithm);
  return LT_OK;
}

static void softmax_columns(const void *argument, const lt_columns *columns) {
  const softmax_args *args = argument;
  args->loops->columns(columns, args->logarithm);
}

// One pass over one long line, whose runs the threads share.
typedef struct {
  softmax_args args;
  const lt_lines *line;
  enum { LARGEST, EXPONENTIATE, NORMALISE } pass;
  double *of_runs;     // what the pass finds in each run
  double largest, sum; // of the line, once they are known
} softmax_pass;

static lt_status pass_over_runs(const void *argument, int64_t begin, int64_t end) {
  const softmax_pass *job = argument;
  const softmax_args *args = &job->args;
  for (int64_t run = begin; run < end; run++) {
    const int64_t at = run * LT_SOFTMAX_RUN;
    const int64_t n = lt_min(LT_SOFTMAX_RUN, job->line->length - at);
    const char *x = (const char *)job->line->in + at * args->size;
    char *out = (char *)job->line->out + at * args->size;
    if (job->pass == LARGEST)
      job->of_runs[run] = args->loops->largest(x, n);
    else if (job->pass == EXPONENTIATE)
      job->of_runs[run] = args->loops->exponentiate(out, x, n, job->largest, args->logarithm);
    else
      args->loops->normalise(out, x, n, job->largest, job->sum, args->logarithm);
  }
  return LT_OK;
}

// Long lines come one at a time.
static lt_status softmax_long_line(const void *argument, const lt_lines *line) {
  const int64_t runs = lt_ceil_div(line->length, LT_SOFTMAX_RUN);
  const int64_t grain = lt_grain(LT_SOFTMAX_RUN * SOFTMAX_COST);
  LT_SCOPED double *of_runs = NULL;
  LT_ALLOC(of_runs, runs);
  softmax_pass job = {.args = *(const softmax_args *)argument,
                      .line = line,
                      .pass = LARGEST,
                      .of_runs = of_runs,
                      .largest = -INFINITY};
  LT_TRY(lt_parallel_for(runs, grain, pass_over_runs, &job));
  for (int64_t run = 0; run < runs; run++)
    if (of_runs[run] > job.largest) job.largest = of_runs[run];
  job.pass = EXPONENTIATE;
  LT_TRY(lt_parallel_for(runs, grain, pass_over_runs, &job));
  for (int64_t run = 0; run < runs; run++) job.sum += of_runs[run];
  job.pass = NORMALISE;
  return lt_parallel_for(runs, grain, pass_over_runs, &job);
}

lt_status lt_softmax(lt_lines_of lines, bool logarithm) {
  const lt_array *out = lines.out, *x = lines.x;
  const int dim = lines.dim;
  const lt_dtype work = lt_computed_as(out->dtype);
  const softmax_args args = {
      .loops = &lt_along_loops.softmax[work], .size = lt_dtype_size(work), .logarithm = logarithm};
  const lt_column_function by_columns = {.apply = softmax_columns,
                                         .args = &args,
                                         .dtype = work,
                                         .fewest = LT_MOST_LANES,
                                         .short_line = SHORT_SOFTMAX,
                                         .cost = SOFTMAX_COST};
  if (lt_prefers_columns(&by_columns, out, x, dim))
    return lt_for_each_column(&by_columns, out, x, dim);
  const bool is_long = !lines.runs && x->shape[dim] >= LT_LONG_LINE;
  const lt_line_function by_lines = {.apply = is_long ? softmax_long_line : softmax_lines,
                                     .args = &args,
                                     .read_as = work,
                                     .write_as = work,
                                     .cost = SOFTMAX_COST};
  return lt_for_lines_of(&by_lines, lines);
}
