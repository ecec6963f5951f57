// What each kind of feature computes. A new computation is a function and a row of the table below.
#include <float.h>
#include <math.h>
#include <string.h>

#include "encoder/feature.h"
#include "kernel/kernel.h"

// A NaN fails both comparisons, and so is kept.
static void clamp(double *restrict out, const double *x, int64_t n, double low, double high) {
  for (int64_t i = 0; i < n; i++) {
    const double raised = low > x[i] ? low : x[i];
    out[i] = high < raised ? high : raised;
  }
}

// Both are read whatever the choice, which lets the compiler use vectors and no branch.
static inline double either(bool takes_first, double first, double second) {
  return takes_first ? first : second;
}

// Fills in the values whose number in `x` was missing, and refuses any other that is not finite.
static lt_status impute(const lt_feature *feature, double *values, const double *x, int64_t n,
                        int64_t *refused) {
  if (lt_all_within(values, n, DBL_MAX)) return LT_OK;
  const double fill = feature->fill;
  if (feature->kind->takes_fill)
    for (int64_t i = 0; i < n; i++) values[i] = either(isnan(x[i]), values[i - n], values[i]);
  else
    for (int64_t i = 0; i < n; i++) values[i] = either(isnan(x[i]), fill, values[i]);
  if (lt_all_within(values, n, DBL_MAX)) return LT_OK;
  for (int64_t i = 0; i < n; i++) {
    if (isfinite(values[i]) || isnan(x[i])) continue;
    *refused = i;
    return lt_fail("%s%s is not finite; keep it in range with the step's min and max",
                   feature->takes_log ? "log1p of " : "", lt_scalar_text(lt_number(x[i])).chars);
  }
  return LT_OK;
}

static lt_status scale_numbers(const lt_feature *feature, lt_cell *cells, const double *x,
                               int64_t n, int64_t *refused) {
  double *values = &cells->f;
  clamp(values, x, n, feature->low, feature->high);
  if (feature->takes_log) lt_kernels.portable[LT_OP_log1p](values, (const void *[]){values}, n);
  LT_TRY(impute(feature, values, x, n, refused));
  const double centre = feature->centre;
  const double spread = feature->spread;
  for (int64_t i = 0; i < n; i++) values[i] = spread == 0 ? 0 : (values[i] - centre) / spread;
  return LT_OK;
}

static lt_status flag_gaps(const lt_feature *feature, lt_cell *cells, const double *x, int64_t n,
                           int64_t *refused) {
  (void)feature, (void)refused;
  for (int64_t i = 0; i < n; i++) cells[i].f = isnan(x[i]) ? 1 : 0;
  return LT_OK;
}

// Whole turns are taken off first, so that a large number keeps the digits that matter.
static lt_status find_wave(const lt_feature *feature, lt_op wave, double *values, const double *x,
                           int64_t n, int64_t *refused) {
  const double period = feature->period;
  for (int64_t i = 0; i < n; i++) values[i] = x[i] / period;
  const bool may_have_infinities = !lt_all_within(values, n, DBL_MAX);
  for (int64_t i = 0; may_have_infinities && i < n; i++) {
    *refused = i;
    if (isinf(values[i]))
      return lt_fail("%s is not finite, when it is counted in periods",
                     lt_scalar_text(lt_number(x[i])).chars);
  }
  lt_kernels.portable[LT_OP_trunc](values, (const void *[]){values}, n);
  for (int64_t i = 0; i < n; i++) values[i] = 2 * M_PI * ((x[i] - values[i] * period) / period);
  lt_kernels.portable[wave](values, (const void *[]){values}, n);
  for (int64_t i = 0; i < n; i++) values[i] = either(isnan(x[i]), 0, values[i]);
  return LT_OK;
}

static lt_status find_sines(const lt_feature *feature, lt_cell *cells, const double *x, int64_t n,
                            int64_t *refused) {
  return find_wave(feature, LT_OP_sin, &cells->f, x, n, refused);
}

static lt_status find_cosines(const lt_feature *feature, lt_cell *cells, const double *x, int64_t n,
                              int64_t *refused) {
  return find_wave(feature, LT_OP_cos, &cells->f, x, n, refused);
}

static lt_status find_buckets(const lt_feature *feature, lt_cell *cells, const double *x, int64_t n,
                              int64_t *refused) {
  int64_t *slots = &cells->i;
  lt_kernels.rank[LT_FLOAT64](slots, x, n, feature->bounds, feature->bound_count, LT_TIE_MIDDLE);
  const bool has_gaps = !lt_all_within(x, n, INFINITY);
  if (!has_gaps) return LT_OK;
  for (int64_t i = 0; i < n; i++) {
    if (!isnan(x[i])) continue;
    if (feature->missing_slot == LT_REFUSED) {
      *refused = i;
      return lt_refuse_gap();
    }
    slots[i] = feature->missing_slot;
  }
  return LT_OK;
}

static int64_t listed_slot(const lt_feature *feature, lt_string category) {
  const int32_t code = lt_index_find(&feature->categories, category);
  if (code == 0) return feature->unknown_slot;
  return lt_min(code - 1, feature->kept); // the rare ones share a slot
}

static int64_t hashed_slot(const lt_feature *feature, lt_string category) {
  lt_murmur hash = feature->prefix;
  lt_murmur_add(&hash, category.bytes, category.length);
  return lt_abs(lt_murmur_finish(hash)) % feature->width;
}

// With a base of 1, LT_NO_SLOT becomes the id 0.
static void slots_to_ids(const lt_feature *feature, lt_cell *cells, int64_t n) {
  const int64_t base = feature->base;
  for (int64_t i = 0; i < n; i++) cells[i].f = (double)(cells[i].i + base);
}

static void look_up_values(const lt_feature *feature, lt_cell *cells, int64_t n) {
  const double *values = (const double *)feature->values.data;
  for (int64_t i = 0; i < n; i++) cells[i].f = values[cells[i].i];
}

static const lt_feature_kind kinds[] = {
    {"group_fill", LT_GIVES_FILL, .slot_of = listed_slot, .slots_to_values = look_up_values,
     .may_be_empty = true, .has_values = true},
    {"filled_number", LT_GIVES_VALUE, .from_numbers = scale_numbers, .takes_fill = true},
    {"gap_flag", LT_GIVES_VALUE, .from_numbers = flag_gaps},
    {"sine", LT_GIVES_VALUE, .from_numbers = find_sines},
    {"cosine", LT_GIVES_VALUE, .from_numbers = find_cosines},
    {"category_value", LT_GIVES_VALUE, .slot_of = listed_slot, .slots_to_values = look_up_values,
     .has_values = true},
    {"term_weights", LT_GIVES_WEIGHTS, .slot_of = listed_slot, .has_values = true},
    {"scaled_number", LT_GIVES_VALUE, .from_numbers = scale_numbers},
    {"bucket_slot", LT_GIVES_SLOT, .from_numbers = find_buckets},
    {"category_id", LT_GIVES_VALUE, .slot_of = listed_slot, .slots_to_values = slots_to_ids},
    {"category_slot", LT_GIVES_SLOT, .slot_of = listed_slot, .may_be_empty = true},
    {"category_slots", LT_GIVES_SLOTS, .slot_of = listed_slot, .may_be_empty = true},
    {"hashed_count", LT_GIVES_COUNT, .slot_of = hashed_slot},
};

const lt_feature_kind *lt_feature_kind_named(const char *name) {
  for (int k = 0; k < LT_COUNT_OF(kinds); k++)
    if (strcmp(name, kinds[k].name) == 0) return &kinds[k];
  return NULL;
}
