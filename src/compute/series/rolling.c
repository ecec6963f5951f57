// Short windows go to kernel/series.h. The rest take the method of van Herk, Gil and Werman. A line
// is cut into blocks as long as the window. Each window is then the *tail* of one block and the
// *head* of the next, and each block's tails and heads take one pass. Nothing is ever subtracted,
// so a huge value or an infinity leaves no trace once it is out of the window.
#include "compute/series/rolling.h"

#include <math.h>

#include "base/pool.h"
#include "compute/series/lines.h"
#include "compute/series/real_line.h"

enum { ROLLING_COST = 8 }; // simple operations for each element

// What is known of some numbers. For std, it is of their distances from a pivot.
typedef struct {
  double value; // their sum, or their extreme
  double squares;
} total;

LT_INLINED total no_total(lt_statistic statistic) {
  if (statistic == LT_ROLLING_MIN) return (total){.value = INFINITY};
  if (statistic == LT_ROLLING_MAX) return (total){.value = -INFINITY};
  return (total){0};
}

// An extreme of `b` that is NaN is left out.
LT_INLINED total merged(lt_statistic statistic, total a, total b) {
  if (statistic == LT_ROLLING_MIN) return (total){.value = b.value < a.value ? b.value : a.value};
  if (statistic == LT_ROLLING_MAX) return (total){.value = b.value > a.value ? b.value : a.value};
  if (statistic != LT_ROLLING_STD) return (total){.value = a.value + b.value};
  return (total){.value = a.value + b.value, .squares = a.squares + b.squares};
}

LT_INLINED total total_of(lt_statistic statistic, double x, double pivot) {
  if (statistic == LT_ROLLING_MIN || statistic == LT_ROLLING_MAX) return (total){.value = x};
  const double distance = statistic == LT_ROLLING_STD ? x - pivot : x;
  const double term = isnan(x) ? 0 : distance;
  return (total){.value = term, .squares = term * term};
}

LT_INLINED double result_of(lt_statistic statistic, total t, int64_t count) {
  if (statistic == LT_ROLLING_MEAN) return t.value / (double)count;
  if (statistic != LT_ROLLING_STD) return t.value;
  const double share = 1 / (double)count;
  const double variance = (t.squares - t.value * share * t.value) * share;
  return sqrt(variance < 0 ? 0 : variance);
}

// One line on its way through the blocks.
typedef struct {
  lt_real_line line;
  lt_statistic statistic;
  int64_t window, min_count;
  int64_t count;        // of numbers in the latest window
  double *tails;        // the values of the totals of a block's tails
  double *tail_squares; // for std
} roller;

// For the windows that end from `first` up to `end`, in the block that starts at `block`.
LT_INLINED void find_tails(const roller *r, int64_t block, int64_t first, int64_t end,
                           double pivot) {
  total tail = no_total(r->statistic);
  for (int64_t last = block + r->window - 1; last >= first; last--) {
    if (last < end) {
      r->tails[last - block] = tail.value;
      if (r->statistic == LT_ROLLING_STD) r->tail_squares[last - block] = tail.squares;
    }
    const double x = lt_read_real(r->line, last - r->window);
    tail = merged(r->statistic, tail, total_of(r->statistic, x, pivot));
  }
}

// Writes the results of those windows. The block has only NaN before `first`.
LT_INLINED void roll_part(roller *r, int64_t block, int64_t first, int64_t end, double pivot) {
  const lt_statistic statistic = r->statistic;
  if (block > 0) find_tails(r, block, first, end, pivot);
  total head = no_total(statistic);
  for (int64_t i = first; i < end; i++) {
    const double x = lt_read_real(r->line, i);
    head = merged(statistic, head, total_of(statistic, x, pivot));
    r->count += !isnan(x);
    total whole = head;
    if (block > 0) {
      const double squares = statistic == LT_ROLLING_STD ? r->tail_squares[i - block] : 0;
      whole = merged(statistic, head, (total){r->tails[i - block], squares});
      r->count -= !isnan(lt_read_real(r->line, i - r->window));
    }
    lt_write_real(r->line, i,
                  r->count < r->min_count ? NAN : result_of(statistic, whole, r->count));
  }
}

// A pivot that is one of the window's own numbers keeps a small spread about a large mean. The
// block's first number is in all the windows that reach it. Earlier windows have the last number of
// the block before, if they have any.
LT_INLINED void roll_block_about_pivots(roller *r, int64_t block, int64_t end) {
  int64_t first_number = block;
  while (first_number < end && isnan(lt_read_real(r->line, first_number))) first_number++;
  if (first_number > block) {
    double pivot = NAN;
    for (int64_t i = block - 1; i >= lt_max(0, block - r->window) && isnan(pivot); i--)
      pivot = lt_read_real(r->line, i);
    roll_part(r, block, block, first_number, pivot);
  }
  if (first_number < end)
    roll_part(r, block, first_number, end, lt_read_real(r->line, first_number));
}

// `begin` is the start of a block.
LT_INLINED void roll_stretch(roller r, int64_t begin, int64_t end) {
  r.count = 0;
  for (int64_t i = lt_max(0, begin - r.window); i < begin; i++)
    r.count += !isnan(lt_read_real(r.line, i));
  for (int64_t block = begin; block < end; block += r.window) {
    const int64_t block_end = lt_min(block + r.window, end);
    if (r.statistic == LT_ROLLING_STD)
      roll_block_about_pivots(&r, block, block_end);
    else
      roll_part(&r, block, block, block_end, 0);
  }
}

typedef struct {
  lt_rolling how;
  lt_dtype dtype;
  const lt_lines *lines;
} rolling_job;

LT_INLINED void roll_lines_as(roller r, const lt_lines *lines, int64_t begin, int64_t end,
                              lt_statistic statistic, bool is_double) {
  r.statistic = statistic;
  for (int64_t k = 0; k < lines->count; k++) {
    r.line = lt_real_line_at(lines->in, lines->out, k * lines->length, is_double);
    roll_stretch(r, begin, end);
  }
}

LT_INLINED void roll_lines(roller r, const lt_lines *lines, int64_t begin, int64_t end,
                           bool is_double) {
  switch (r.statistic) {
  case LT_ROLLING_SUM: roll_lines_as(r, lines, begin, end, LT_ROLLING_SUM, is_double); break;
  case LT_ROLLING_MEAN: roll_lines_as(r, lines, begin, end, LT_ROLLING_MEAN, is_double); break;
  case LT_ROLLING_MIN: roll_lines_as(r, lines, begin, end, LT_ROLLING_MIN, is_double); break;
  case LT_ROLLING_MAX: roll_lines_as(r, lines, begin, end, LT_ROLLING_MAX, is_double); break;
  default: roll_lines_as(r, lines, begin, end, LT_ROLLING_STD, is_double);
  }
}

// The items are positions, and it does the same ones in each line.
static lt_status roll_positions(const void *argument, int64_t begin, int64_t end) {
  const rolling_job *job = argument;
  const lt_rolling *how = &job->how;
  const int64_t most_tails = lt_min(how->window, job->lines->length - how->window);
  LT_SCOPED double *tails = NULL;
  LT_ALLOC(tails, how->statistic == LT_ROLLING_STD ? 2 * most_tails : most_tails);
  const roller r = {.statistic = how->statistic,
                    .window = how->window,
                    .min_count = how->min_count,
                    .tails = tails,
                    .tail_squares = tails + most_tails};
  if (job->dtype == LT_FLOAT64)
    roll_lines(r, job->lines, begin, end, true);
  else
    roll_lines(r, job->lines, begin, end, false);
  return LT_OK;
}

// The threads share the blocks of a long line.
static lt_status roll_some_lines(const void *argument, const lt_lines *lines) {
  rolling_job job = *(const rolling_job *)argument;
  job.lines = lines;
  const int64_t window = job.how.window;
  const int64_t grain = lt_grain(lt_capped_mul(window, ROLLING_COST)) * window;
  return lt_parallel_for(lines->length, grain, roll_positions, &job);
}

// The items are the elements of all the lines.
static lt_status roll_elements(const void *argument, int64_t begin, int64_t end) {
  const rolling_job *job = argument;
  lt_series_loops.roll[job->dtype](job->lines, begin, end, job->how);
  return LT_OK;
}

static lt_status roll_short_windows(const void *argument, const lt_lines *lines) {
  rolling_job job = *(const rolling_job *)argument;
  job.lines = lines;
  const int64_t count = lt_line_start(lines, lines->count);
  return lt_parallel_for(count, LT_CHUNK_WORK, roll_elements, &job);
}

lt_status lt_roll_along(lt_lines_of lines, lt_rolling how) {
  const lt_dtype dtype = lt_computed_as(lines.out->dtype);
  const bool is_short = lt_rolls_in_runs(how);
  rolling_job job = {.how = how, .dtype = dtype};
  if (!is_short) job.how.window = lt_min(how.window, lines.x->shape[lines.dim]);
  if (how.statistic != LT_ROLLING_SUM) job.how.min_count = lt_max(how.min_count, 1);
  const lt_line_function function = {.apply = is_short ? roll_short_windows : roll_some_lines,
                                     .args = &job,
                                     .read_as = dtype,
                                     .write_as = dtype,
                                     .cost = ROLLING_COST};
  return lt_for_lines_of(&function, lines);
}
