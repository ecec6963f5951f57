// Each reduction as a few folds of a tile, and arithmetic on their totals.
#include "compute/reduce/summary.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "kernel/shuffles.h"

static lt_fold skipping_nan(lt_fold fold) {
  switch (fold) {
  case LT_FOLD_sum: return LT_FOLD_nan_sum;
  case LT_FOLD_prod: return LT_FOLD_nan_prod;
  case LT_FOLD_min: return LT_FOLD_nan_min;
  case LT_FOLD_max: return LT_FOLD_nan_max;
  case LT_FOLD_squares: return LT_FOLD_nan_squares;
  case LT_FOLD_scaled: return LT_FOLD_nan_scaled;
  case LT_FOLD_nonzero: return LT_FOLD_nan_nonzero;
  default: return fold;
  }
}

// One tile, and the summary to make of it.
typedef struct {
  const lt_reducer *reducer;
  const lt_fold_tile *tile;
  lt_summary *summary;
  void *room;
} task;

// Sets the summary's values. A fold that takes a number for each line gets the summary's extras.
static void fold_values(const task *t, lt_fold fold) {
  const lt_dtype read_as = t->reducer->read_as;
  t->summary->dtype = fold == LT_FOLD_nonzero ? LT_INT64 : lt_widest(read_as);
  if (t->reducer->skips_nan) fold = skipping_nan(fold);
  lt_kernels.fold[fold][read_as](t->summary->values, t->tile, &t->summary->extras->f);
}

// out = a op b, for each line of the summary, in the dtype of its values.
static void combine(const lt_summary *s, lt_op op, void *out, const void *a, const void *b) {
  lt_kernels.map[op][s->dtype](out, (const void *[]){a, b}, s->lines);
}

static void transform_values(const lt_summary *s, lt_op op) {
  combine(s, op, s->values, s->values, NULL);
}

static void merge_values(lt_summary *s, const lt_summary *later, lt_op op) {
  combine(s, op, s->values, s->values, later->values);
}

static void merge_sums(lt_summary *s, lt_summary *later) { merge_values(s, later, LT_OP_add); }
static void merge_products(lt_summary *s, lt_summary *later) { merge_values(s, later, LT_OP_mul); }
static void merge_least(lt_summary *s, lt_summary *later) { merge_values(s, later, LT_OP_minimum); }
static void merge_most(lt_summary *s, lt_summary *later) { merge_values(s, later, LT_OP_maximum); }

static void summarise_sum(const task *t) { fold_values(t, LT_FOLD_sum); }
static void summarise_prod(const task *t) { fold_values(t, LT_FOLD_prod); }
static void summarise_min(const task *t) { fold_values(t, LT_FOLD_min); }
static void summarise_max(const task *t) { fold_values(t, LT_FOLD_max); }
static void summarise_count(const task *t) { fold_values(t, LT_FOLD_nonzero); }

// For any and all, a value that is not zero means true. The extremes of bytes are the quickest.
static void summarise_any(const task *t) {
  fold_values(t, t->reducer->read_as == LT_UINT8 ? LT_FOLD_max : LT_FOLD_nonzero);
}

static void summarise_all(const task *t) {
  if (t->reducer->read_as == LT_UINT8) {
    fold_values(t, LT_FOLD_min);
    return;
  }
  fold_values(t, LT_FOLD_nonzero);
  const lt_summary *s = t->summary;
  for (int64_t i = 0; i < s->lines; i++) s->values[i].i = (double)s->values[i].i == s->taken[i];
}

// Integers of up to 32 bits are added exactly within a tile.
static void summarise_mean(const task *t) {
  lt_summary *s = t->summary;
  fold_values(t, LT_FOLD_sum);
  if (s->dtype == LT_FLOAT64) return;
  for (int64_t i = 0; i < s->lines; i++) s->values[i].f = (double)s->values[i].i;
  s->dtype = LT_FLOAT64;
}

static void finish_mean(const lt_reducer *reducer, lt_summary *s) {
  (void)reducer;
  combine(s, LT_OP_div, s->values, s->values, s->taken);
}

// Whether a mean is so far beyond its spread that its rounding matters, as with timestamps.
static bool is_far(const lt_summary *s, int64_t line) {
  const double scaled_mean = s->extras[line].f * 1e-3;
  return scaled_mean * scaled_mean * s->taken[line] > s->values[line].f;
}

// Finds what the far means lack, and takes its effect out of their squares. Other lines are left
// alone, since a result must not depend on which lines share its tile.
static void find_residues(const task *t) {
  const lt_summary *s = t->summary;
  bool is_any_far = false;
  for (int64_t i = 0; i < s->lines; i++) is_any_far |= is_far(s, i);
  if (!is_any_far) return;
  double offsets[LT_MOST_LINES];
  const lt_fold fold = t->reducer->skips_nan ? LT_FOLD_nan_offsets : LT_FOLD_offsets;
  lt_kernels.fold[fold][LT_FLOAT64](offsets, t->tile, &s->extras->f);
  for (int64_t i = 0; i < s->lines; i++) {
    if (!is_far(s, i)) continue;
    s->residues[i] = offsets[i] / s->taken[i];
    s->values[i].f = fmax(0, s->values[i].f - offsets[i] * s->residues[i]);
  }
}

// The extras are the means, and the values the sums of squares about them. That takes two passes,
// but the difference of two large sums would lose a small spread about a large mean.
static void summarise_spread(const task *t) {
  const lt_summary *s = t->summary;
  fold_values(t, LT_FOLD_sum);
  combine(s, LT_OP_div, s->extras, s->values, s->taken);
  if (t->reducer->skips_nan) {
    for (int64_t i = 0; i < s->lines; i++)
      if (s->taken[i] == 0) s->extras[i].f = 0;
  }
  fold_values(t, LT_FOLD_squares);
  memset(s->residues, 0, s->lines * sizeof *s->residues);
  if (t->reducer->read_as == LT_FLOAT64) find_residues(t);
}

// The formula of Chan, Golub and LeVeque.
static void merge_spreads(lt_summary *s, lt_summary *later) {
  const int64_t lines = s->lines;
  double *restrict squares = &s->values->f;
  double *restrict means = &s->extras->f;
  double *restrict residues = s->residues;
  for (int64_t i = 0; i < lines; i++) {
    const double both = s->taken[i] + later->taken[i];
    const double later_share = later->taken[i] / (both > 0 ? both : 1);
    const double rough_gap = later->extras[i].f - means[i];
    const double fine_gap = later->residues[i] - residues[i];
    const double gap = rough_gap + fine_gap;
    const double within = squares[i] + later->values[i].f;
    const double between = (gap * later_share) * (gap * s->taken[i]);
    squares[i] = within + (within == INFINITY ? 0 : between); // a mean may have overflowed

    const double step = rough_gap * later_share;
    const double mean = means[i] + step;
    const double lost = step - (mean - means[i]);
    residues[i] += fine_gap * later_share + lost;
    means[i] = mean;
  }
}

static void finish_var(const lt_reducer *reducer, lt_summary *s) {
  const int64_t lines = s->lines;
  const double correction = reducer->correction;
  double *freedoms = &s->extras->f;
  for (int64_t i = 0; i < lines; i++) {
    const double freedom = s->taken[i] - correction;
    freedoms[i] = freedom > 0 ? freedom : 0;
  }
  combine(s, LT_OP_div, s->values, s->values, freedoms);
}

static void finish_std(const lt_reducer *reducer, lt_summary *s) {
  finish_var(reducer, s);
  transform_values(s, LT_OP_sqrt);
}

// A power of 2 that brings the squares well into range, given what they add up to unscaled.
static double scale_for(double squares) {
  if (squares > 0x1p900) return 0x1p-600;
  if (squares < 0x1p-900) return 0x1p600;
  return 1;
}

// The extras are scales, and the values the sums of the squares of the scaled elements. Only the
// squares of doubles can leave a double's range.
static void summarise_norm(const task *t) {
  const lt_summary *s = t->summary;
  const int64_t lines = s->lines;
  for (int64_t i = 0; i < lines; i++) s->extras[i].f = 1;
  fold_values(t, LT_FOLD_scaled);
  if (t->reducer->read_as != LT_FLOAT64) return;
  bool needs_scales = false;
  for (int64_t i = 0; i < lines; i++) {
    s->extras[i].f = scale_for(s->values[i].f);
    needs_scales |= s->extras[i].f != 1;
  }
  if (needs_scales) fold_values(t, LT_FOLD_scaled);
}

// Both sums are brought to the smaller scale. An infinite one has the smallest already.
static void merge_norms(lt_summary *s, lt_summary *later) {
  for (int64_t i = 0; i < s->lines; i++) {
    if (s->extras[i].f == later->extras[i].f) continue;
    lt_summary *smaller = s->extras[i].f > later->extras[i].f ? s : later;
    const double scale = fmin(s->extras[i].f, later->extras[i].f);
    const double ratio = scale / smaller->extras[i].f;
    smaller->values[i].f = smaller->values[i].f * ratio * ratio;
    s->extras[i].f = scale;
  }
  merge_sums(s, later);
}

static void finish_norm(const lt_reducer *reducer, lt_summary *s) {
  transform_values(s, LT_OP_sqrt);
  if (reducer->read_as == LT_FLOAT64) combine(s, LT_OP_div, s->values, s->values, s->extras);
}

// The values are the extremes, and the extras their first positions.
static void summarise_position(const task *t, lt_fold extreme) {
  fold_values(t, extreme);
  lt_kernels.find[t->reducer->read_as](&t->summary->extras->i, t->tile, t->summary->values);
}

// The earlier extreme stays if `is_as_good` holds of it and the later one, or if it is NaN.
static void merge_positions(lt_summary *s, lt_summary *later, lt_op is_as_good, lt_op extreme) {
  const int64_t lines = s->lines;
  uint8_t stays[LT_MOST_LINES], is_nan[LT_MOST_LINES], is_known[LT_MOST_LINES];
  combine(s, is_as_good, stays, s->values, later->values);
  combine(s, LT_OP_isnan, is_nan, s->values, NULL);
  lt_kernels.cast[LT_FLOAT64][LT_BOOL](is_known, s->taken, lines);
  for (int64_t i = 0; i < lines; i++) stays[i] = (stays[i] | is_nan[i]) & is_known[i];
  const void *choices[] = {stays, s->extras, later->extras};
  lt_kernels.map[LT_OP_where][LT_INT64](s->extras, choices, lines);
  merge_values(s, later, extreme);
}

static void summarise_argmin(const task *t) { summarise_position(t, LT_FOLD_min); }
static void summarise_argmax(const task *t) { summarise_position(t, LT_FOLD_max); }

static void merge_argmin(lt_summary *s, lt_summary *later) {
  merge_positions(s, later, LT_OP_le, LT_OP_minimum);
}

static void merge_argmax(lt_summary *s, lt_summary *later) {
  merge_positions(s, later, LT_OP_ge, LT_OP_maximum);
}

static void finish_position(const lt_reducer *reducer, lt_summary *s) {
  (void)reducer;
  s->values = s->extras;
  s->dtype = LT_INT64;
}

// Writes each line's number at the place of every element of that line.
static void spread_over_tile(char *out, const lt_fold_tile *tile, const double *numbers,
                             lt_dtype dtype) {
  const int64_t size = lt_dtype_size(dtype);
  lt_cell narrowed[LT_MOST_LINES];
  lt_kernels.cast[LT_FLOAT64][dtype](narrowed, numbers, tile->lines);
  if (tile->is_by_columns) {
    for (int64_t k = 0; k < lt_matrix_count(tile); k++) {
      const lt_fold_tile matrix = lt_matrix_of(tile, k, size);
      const lt_grid rows = {.data = out, .pitch = matrix.lines, .step = 1};
      const lt_grid own = {.data = (char *)narrowed + k * matrix.lines * size, .step = 1};
      lt_kernels.move[dtype](rows, own, matrix.length, matrix.lines);
      out += matrix.length * matrix.lines * size;
    }
    return;
  }
  if (tile->starts) {
    lt_shuffles.spread[dtype](out, narrowed, tile->starts, tile->starts[0],
                              lt_row_start(tile, tile->lines));
    return;
  }
  const lt_grid rows = {.data = out, .pitch = tile->length, .step = 1};
  lt_kernels.move[dtype](rows, (lt_grid){.data = narrowed, .pitch = 1}, tile->lines, tile->length);
}

// The extras are shifts, and the values the sums of exp(x - shift). A shift is the largest element,
// but is kept finite, so that an infinite element gives no NaN.
static void summarise_exponentials(const task *t) {
  const lt_summary *s = t->summary;
  const lt_dtype dtype = t->reducer->read_as;
  const double limit = dtype == LT_FLOAT32 ? FLT_MAX : DBL_MAX;
  double *shifts = &s->extras->f;
  lt_kernels.fold[LT_FOLD_nan_max][dtype](shifts, t->tile, NULL);
  for (int64_t i = 0; i < s->lines; i++) {
    if (shifts[i] < -limit) shifts[i] = -limit;
    if (shifts[i] > limit) shifts[i] = limit;
  }

  const bool has_matrices = t->tile->is_by_columns && t->tile->starts;
  const int64_t count =
      lt_row_start(t->tile, has_matrices ? lt_matrix_count(t->tile) : t->tile->lines);
  spread_over_tile(t->room, t->tile, shifts, dtype);
  lt_kernels.map[LT_OP_sub][dtype](t->room, (const void *[]){t->tile->x, t->room}, count);
  lt_kernels.map[LT_OP_exp][dtype](t->room, (const void *[]){t->room}, count);
  lt_fold_tile terms = *t->tile;
  terms.x = t->room;
  fold_values(&(task){.reducer = t->reducer, .tile = &terms, .summary = t->summary}, LT_FOLD_sum);
}

static void change_shifts(lt_summary *s, const double *shifts) {
  double factors[LT_MOST_LINES];
  combine(s, LT_OP_sub, factors, s->extras, shifts);
  combine(s, LT_OP_exp, factors, factors, NULL);
  combine(s, LT_OP_mul, s->values, s->values, factors);
}

static void merge_exponentials(lt_summary *s, lt_summary *later) {
  double larger[LT_MOST_LINES];
  combine(s, LT_OP_maximum, larger, s->extras, later->extras);
  change_shifts(s, larger);
  change_shifts(later, larger);
  merge_sums(s, later);
  for (int64_t i = 0; i < s->lines; i++) s->extras[i].f = larger[i];
}

static void finish_logsumexp(const lt_reducer *reducer, lt_summary *s) {
  (void)reducer;
  transform_values(s, LT_OP_log);
  combine(s, LT_OP_add, s->values, s->values, s->extras);
}

static const struct {
  void (*summarise)(const task *t);
  void (*merge)(lt_summary *s, lt_summary *later);
  void (*finish)(const lt_reducer *reducer, lt_summary *s); // or NULL, if the values are results
} methods[LT_REDUCTION_COUNT] = {
    [LT_REDUCE_sum] = {summarise_sum, merge_sums, NULL},
    [LT_REDUCE_prod] = {summarise_prod, merge_products, NULL},
    [LT_REDUCE_mean] = {summarise_mean, merge_sums, finish_mean},
    [LT_REDUCE_var] = {summarise_spread, merge_spreads, finish_var},
    [LT_REDUCE_std] = {summarise_spread, merge_spreads, finish_std},
    [LT_REDUCE_min] = {summarise_min, merge_least, NULL},
    [LT_REDUCE_max] = {summarise_max, merge_most, NULL},
    [LT_REDUCE_argmin] = {summarise_argmin, merge_argmin, finish_position},
    [LT_REDUCE_argmax] = {summarise_argmax, merge_argmax, finish_position},
    [LT_REDUCE_any] = {summarise_any, merge_most, NULL},
    [LT_REDUCE_all] = {summarise_all, merge_least, NULL},
    [LT_REDUCE_count_nonzero] = {summarise_count, merge_sums, NULL},
    [LT_REDUCE_norm] = {summarise_norm, merge_norms, finish_norm},
    [LT_REDUCE_logsumexp] = {summarise_exponentials, merge_exponentials, finish_logsumexp},
};

lt_summary lt_summary_in(lt_cell *cells, int64_t most_lines) {
  return (lt_summary){.values = cells,
                      .extras = cells + most_lines,
                      .residues = &cells[2 * most_lines].f,
                      .taken = &cells[3 * most_lines].f};
}

static void count_in_matrices(double *taken, const lt_fold_tile *tile) {
  const int64_t count = lt_matrix_count(tile);
  double rows[LT_MOST_LINES];
  for (int64_t k = 0; k < count; k++)
    rows[k] = (double)lt_line_length(tile, k) / (double)tile->pitch;
  const lt_grid of_lines = {.data = taken, .pitch = tile->pitch, .step = 1};
  lt_kernels.move[LT_FLOAT64](of_lines, (lt_grid){.data = rows, .pitch = 1}, count, tile->pitch);
}

static void count_taken(const lt_reducer *reducer, const lt_summary *s, const lt_fold_tile *tile) {
  if (reducer->skips_nan) {
    lt_kernels.fold[LT_FOLD_present][reducer->read_as](s->values, tile, NULL);
    lt_kernels.cast[LT_INT64][LT_FLOAT64](s->taken, s->values, s->lines);
  } else if (tile->starts && tile->is_by_columns) {
    if (reducer->counts) count_in_matrices(s->taken, tile);
  } else if (tile->starts) {
    const int64_t *starts = tile->starts;
    const int64_t lines = s->lines;
    for (int64_t i = 0; i < lines; i++) s->taken[i] = (int32_t)(starts[i + 1] - starts[i]);
  } else if (reducer->counts || tile->length == 0) {
    const int64_t lines = s->lines;
    const double length = (double)tile->length;
    for (int64_t i = 0; i < lines; i++) s->taken[i] = length;
  }
}

// Most long rows of bools have the decisive value near their start. Gives false unless all do.
static bool summarise_at_a_glance(int decisive, lt_summary *s, const lt_fold_tile *tile) {
  enum { GLANCE = 256 }; // elements
  if (decisive == LT_NOT_DECIDED || tile->is_by_columns || tile->length < GLANCE) return false;
  for (int64_t row = 0; row < tile->lines; row++) {
    const char *x = (const char *)tile->x + lt_row_start(tile, row);
    const char *found = memchr(x, decisive, GLANCE);
    if (!found) return false;
    s->values[row].i = decisive;
    s->extras[row].i = tile->first + (found - x);
  }
  s->dtype = lt_widest(LT_UINT8);
  return true;
}

void lt_summarise(const lt_reducer *reducer, lt_summary *summary, const lt_fold_tile *tile,
                  void *room) {
  summary->lines = tile->lines;
  count_taken(reducer, summary, tile);
  if (summarise_at_a_glance(reducer->decisive, summary, tile)) return;
  methods[reducer->reduction].summarise(&(task){reducer, tile, summary, room});
}

void lt_merge_summaries(const lt_reducer *reducer, lt_summary *summary, lt_summary *later) {
  methods[reducer->reduction].merge(summary, later);
  if (!reducer->counts) return;
  const void *counts[] = {summary->taken, later->taken};
  lt_kernels.map[LT_OP_add][LT_FLOAT64](summary->taken, counts, summary->lines);
}

bool lt_can_settle(const lt_reducer *reducer) {
  const bool is_a_test = reducer->reduction == LT_REDUCE_any || reducer->reduction == LT_REDUCE_all;
  return is_a_test || reducer->decisive != LT_NOT_DECIDED;
}

bool lt_is_settled(const lt_reducer *reducer, const lt_summary *summary) {
  if (summary->lines != 1) return false;
  if (reducer->decisive != LT_NOT_DECIDED) return (summary->values[0].i != 0) == reducer->decisive;
  if (reducer->reduction == LT_REDUCE_any) return summary->values[0].i != 0;
  return reducer->reduction == LT_REDUCE_all && summary->values[0].i == 0;
}

void lt_finish_summary(const lt_reducer *reducer, lt_summary *summary) {
  if (methods[reducer->reduction].finish) methods[reducer->reduction].finish(reducer, summary);
}
