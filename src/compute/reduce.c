// Each reduction as a few folds, and arithmetic on their totals.
#include "compute/reduce.h"

#include <math.h>

#include "array/view.h"
#include "compute/fold.h"
#include "compute/map.h"

typedef struct {
  const lt_array *x;
  lt_dim_set dims;
  const lt_runs *runs; // in place of `dims`, or NULL
  const lt_reduce_options *options;
  int64_t count;  // of results
  bool skips_nan; // it was asked for, and x is of floats
  lt_cell *taken; // for each result, how many elements go into it, as a double
  lt_cell *results;
  lt_dtype dtype; // of `results`
} reduction;

static lt_status fold_into(lt_cell *totals, const reduction *r, lt_fold fold, lt_dtype read_as,
                           const lt_cell *centres) {
  if (r->runs) return lt_fold_runs(fold, r->x, read_as, r->runs, centres, totals);
  return lt_fold_dims(fold, r->x, read_as, r->dims, centres, totals);
}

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

static lt_status fold_as(reduction *r, lt_fold fold, lt_dtype dtype, const lt_cell *centres) {
  lt_dtype read_as = lt_scanned_as(dtype);
  r->dtype = lt_total_dtype(fold, read_as);
  return fold_into(r->results, r, r->skips_nan ? skipping_nan(fold) : fold, read_as, centres);
}

static lt_status fold_exactly(reduction *r, lt_fold fold) {
  return fold_as(r, fold, r->x->dtype, NULL);
}

static lt_status fold_reals(reduction *r, lt_fold fold) {
  return fold_as(r, fold, lt_real_dtype(r->x->dtype), NULL);
}

// A second pass, whose centres are the results of the first.
static lt_status fold_about_results(reduction *r, lt_fold fold, lt_dtype dtype) {
  LT_SCOPED lt_cell *centres = NULL;
  LT_ALLOC(centres, r->count);
  for (int64_t i = 0; i < r->count; i++) centres[i] = r->results[i];
  return fold_as(r, fold, dtype, centres);
}

static lt_status reduce_sum(reduction *r) { return fold_exactly(r, LT_FOLD_sum); }
static lt_status reduce_prod(reduction *r) { return fold_exactly(r, LT_FOLD_prod); }
static lt_status reduce_count_nonzero(reduction *r) { return fold_exactly(r, LT_FOLD_nonzero); }
static lt_status reduce_any(reduction *r) { return reduce_count_nonzero(r); }

static lt_status reduce_all(reduction *r) {
  LT_TRY(reduce_count_nonzero(r));
  for (int64_t i = 0; i < r->count; i++) {
    const bool none_is_zero = (double)r->results[i].i == r->taken[i].f;
    r->results[i].i = none_is_zero;
  }
  return LT_OK;
}

static lt_status reduce_mean(reduction *r) {
  LT_TRY(fold_reals(r, LT_FOLD_sum));
  lt_kernels.map[LT_OP_div][LT_FLOAT64](r->results, (const void *[]){r->results, r->taken},
                                        r->count);
  return LT_OK;
}

// Two passes: the difference of two large sums would lose a small spread about a large mean.
static lt_status reduce_var(reduction *r) {
  LT_TRY(reduce_mean(r));
  LT_TRY(fold_about_results(r, LT_FOLD_squares, lt_real_dtype(r->x->dtype)));
  for (int64_t i = 0; i < r->count; i++) {
    double freedom = r->taken[i].f - r->options->correction;
    r->results[i].f /= freedom > 0 ? freedom : 0;
  }
  return LT_OK;
}

static lt_status reduce_std(reduction *r) {
  LT_TRY(reduce_var(r));
  for (int64_t i = 0; i < r->count; i++) r->results[i].f = sqrt(r->results[i].f);
  return LT_OK;
}

// A power of 2 that brings the squares into range, given what they add up to unscaled.
static double scale_for(double squares) {
  if (squares == INFINITY) return 0x1p-600;
  if (squares < 0x1p-900) return 0x1p600;
  return 1;
}

// Gives whether any result needs a scale other than 1.
static bool choose_scales(const reduction *r, lt_cell *scales) {
  bool is_needed = false;
  for (int64_t i = 0; i < r->count; i++) {
    scales[i].f = scale_for(r->results[i].f);
    if (scales[i].f != 1) is_needed = true;
  }
  return is_needed;
}

// Only the squares of doubles can leave a double's range, and then they are added again, scaled.
static lt_status reduce_norm(reduction *r) {
  const lt_dtype dtype = lt_real_dtype(r->x->dtype);
  LT_SCOPED lt_cell *scales = NULL;
  LT_ALLOC(scales, r->count);
  for (int64_t i = 0; i < r->count; i++) scales[i].f = 1;
  LT_TRY(fold_as(r, LT_FOLD_scaled, dtype, scales));
  if (r->x->dtype == LT_FLOAT64 && choose_scales(r, scales))
    LT_TRY(fold_as(r, LT_FOLD_scaled, dtype, scales));
  for (int64_t i = 0; i < r->count; i++) r->results[i].f = sqrt(r->results[i].f) / scales[i].f;
  return LT_OK;
}

static lt_status refuse_nothing(const reduction *r, int64_t result) {
  lt_phrase where = {""};
  if (r->count > 1 && lt_numel(r->x) > 0)
    lt_phrase_add(&where, " for result %" PRId64 " of %" PRId64, result + 1, r->count);
  return lt_fail(
      "there is nothing%s to reduce%s in shape %s; to give a result there, pass {empty = value}",
      lt_numel(r->x) ? " but NaN" : "", where.chars, lt_shape_text(r->x).chars);
}

static lt_status find_extreme(reduction *r, lt_fold fold) {
  if (!r->options->empty) {
    for (int64_t i = 0; i < r->count; i++)
      if (r->taken[i].f == 0) return refuse_nothing(r, i);
  }
  return fold_exactly(r, fold);
}

static lt_status find_position(reduction *r, lt_fold fold) {
  LT_TRY(find_extreme(r, fold));
  LT_TRY(fold_about_results(r, LT_FOLD_find, r->x->dtype));
  for (int64_t i = 0; i < r->count; i++) r->results[i].i++; // users count from 1
  return LT_OK;
}

static lt_status reduce_min(reduction *r) { return find_extreme(r, LT_FOLD_min); }
static lt_status reduce_max(reduction *r) { return find_extreme(r, LT_FOLD_max); }
static lt_status reduce_argmin(reduction *r) { return find_position(r, LT_FOLD_min); }
static lt_status reduce_argmax(reduction *r) { return find_position(r, LT_FOLD_max); }

// exp(x - shift), with a shift for each result.
static lt_status shifted_exponentials(const reduction *r, lt_array *terms, const lt_cell *shifts) {
  const lt_array *x = r->x;
  int64_t kept[LT_MAX_DIMS];
  for (int d = 0; d < x->ndim; d++) kept[d] = lt_has_dim(r->dims, d) ? 1 : x->shape[d];
  lt_array shift = lt_array_over(shifts, LT_FLOAT64, x->ndim, kept);
  lt_array operands[] = {*x, lt_broadcast(&shift, x->ndim, x->shape)};
  LT_TRY(lt_array_new(terms, lt_computed_as(lt_real_dtype(x->dtype)), x->ndim, x->shape));
  LT_TRY(lt_map(LT_OP_sub, terms->dtype, terms, operands));
  return lt_map(LT_OP_exp, terms->dtype, terms, terms);
}

static lt_status reduce_logsumexp(reduction *r) {
  LT_SCOPED lt_cell *shifts = NULL;
  LT_SCOPED_ARRAY lt_array terms = {0};
  LT_ALLOC(shifts, r->count);
  LT_TRY(fold_reals(r, LT_FOLD_max));
  for (int64_t i = 0; i < r->count; i++)
    shifts[i].f = isfinite(r->results[i].f) ? r->results[i].f : 0;
  LT_TRY(shifted_exponentials(r, &terms, shifts));
  reduction of_terms = *r;
  of_terms.x = &terms;
  LT_TRY(reduce_sum(&of_terms));
  for (int64_t i = 0; i < r->count; i++) r->results[i].f = shifts[i].f + log(r->results[i].f);
  return LT_OK;
}

#define ROW(name, result, ...) [LT_REDUCE_##name] = {reduce_##name, RESULT_##result},
static const struct {
  lt_status (*compute)(reduction *r);
  enum { RESULT_SAME, RESULT_WIDE, RESULT_REAL, RESULT_INDEX, RESULT_FLAG } result;
} reductions[] = {LT_REDUCTIONS(ROW)};

lt_dtype lt_reduced_dtype(lt_reduction reduction, lt_dtype dtype) {
  switch (reductions[reduction].result) {
  case RESULT_WIDE:
    if (lt_is_float(dtype)) return dtype;
    return lt_dtype_kind(dtype) == LT_KIND_UNSIGNED ? LT_UINT64 : LT_INT64;
  case RESULT_REAL: return lt_real_dtype(dtype);
  case RESULT_INDEX: return LT_INT64;
  case RESULT_FLAG: return LT_BOOL;
  default: return dtype;
  }
}

static lt_status store_results(const reduction *r, const lt_array *out) {
  lt_array results = lt_array_over(r->results, r->dtype, out->ndim, out->shape);
  LT_TRY(lt_copy(out, &results));
  if (!r->options->empty) return LT_OK;
  for (int64_t i = 0; i < r->count; i++)
    if (r->taken[i].f == 0)
      LT_TRY(lt_scalar_store(*r->options->empty, out->dtype, lt_element(out, i)));
  return LT_OK;
}

static void set_cells(lt_cell *cells, int64_t count, double value) {
  for (int64_t i = 0; i < count; i++) cells[i].f = value;
}

static lt_status count_taken(const reduction *r) {
  if (r->skips_nan) {
    LT_TRY(fold_into(r->taken, r, LT_FOLD_present, lt_scanned_as(r->x->dtype), NULL));
    for (int64_t i = 0; i < r->count; i++) r->taken[i].f = (double)r->taken[i].i;
  } else if (r->runs) {
    const int64_t width = r->runs->width;
    for (int64_t k = 0; k * width < r->count; k++)
      set_cells(r->taken + k * width, width, (double)lt_rows_in_run(r->runs, k));
  } else {
    const int64_t length = lt_numel(r->x) / r->count;
    set_cells(r->taken, r->count, (double)length);
  }
  return LT_OK;
}

static lt_status reduce(lt_reduction kind, const lt_array *out, reduction r) {
  r.count = lt_numel(out);
  if (r.count == 0) return LT_OK;
  LT_SCOPED lt_cell *cells = NULL;
  LT_ALLOC(cells, 2 * r.count);
  r.results = cells;
  r.taken = cells + r.count;
  r.skips_nan = r.options->skipnan && lt_is_float(r.x->dtype);
  LT_TRY(count_taken(&r));
  LT_TRY(reductions[kind].compute(&r));
  return store_results(&r, out);
}

lt_status lt_reduce(lt_reduction kind, const lt_array *out, const lt_array *x, lt_dim_set dims,
                    const lt_reduce_options *options) {
  return reduce(kind, out, (reduction){.x = x, .dims = dims, .options = options});
}

lt_status lt_reduce_runs(lt_reduction kind, const lt_array *out, const lt_array *x,
                         const lt_runs *runs, const lt_reduce_options *options) {
  return reduce(kind, out, (reduction){.x = x, .runs = runs, .options = options});
}
