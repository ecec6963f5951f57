// What each kind of feature makes of its values.
#include "encoder/feature.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "kernel/kernel.h"

#define UNKNOWN_ADVICE "; to accept it, give the step {unknown = \"zero\"} or \"slot\""

static lt_status refuse_missing(void) {
  return lt_fail("the value is missing, and so unknown: fitting met no gap" UNKNOWN_ADVICE);
}

static lt_status refuse_not_finite(const lt_feature *feature, double x) {
  return lt_fail("%s%s is not finite; keep it in range with the step's min and max",
                 feature->takes_log ? "log1p of " : "", lt_scalar_text(lt_number(x)).chars);
}

lt_status lt_scale_numbers(const lt_feature *feature, double *restrict out, const double *x,
                           int64_t n, int64_t *at) {
  const double low = feature->low, high = feature->high;
  for (int64_t i = 0; i < n; i++) {
    const double raised = low > x[i] ? low : x[i]; // which keeps a NaN
    out[i] = high < raised ? high : raised;
  }
  if (feature->takes_log) lt_kernels.portable_log1p(out, (const void *[]){out}, n);
  for (*at = lt_all_within(out, n, DBL_MAX) ? n : 0; *at < n; ++*at) {
    if (isfinite(out[*at])) continue;
    if (!isnan(x[*at])) return refuse_not_finite(feature, x[*at]);
    out[*at] = feature->fill;
  }
  const double centre = feature->centre, spread = feature->spread;
  for (int64_t i = 0; i < n; i++) out[i] = spread == 0 ? 0 : (out[i] - centre) / spread;
  return LT_OK;
}

lt_status lt_find_buckets(const lt_feature *feature, int64_t *slots, const double *x, int64_t n,
                          int64_t *at) {
  lt_kernels.rank[LT_FLOAT64](slots, x, n, feature->bounds, feature->bound_count, LT_TIE_MIDDLE);
  for (int64_t i = lt_all_within(x, n, INFINITY) ? n : 0; i < n; i++) {
    if (!isnan(x[i])) continue;
    *at = i;
    if (feature->missing_slot == LT_REFUSED) return refuse_missing();
    slots[i] = feature->missing_slot;
  }
  return LT_OK;
}

static int64_t slot_of(const lt_feature *feature, lt_string category) {
  if (category.length == 0) return feature->missing_slot;
  if (feature->kind == LT_FEATURE_HASHED) {
    lt_murmur hash = feature->prefix;
    lt_murmur_add(&hash, category.bytes, category.length);
    return lt_abs(lt_murmur_finish(hash)) % feature->width;
  }
  int32_t code = lt_dictionary_find(&feature->categories, category.bytes, category.length);
  return code ? lt_min(code - 1, feature->kept) : feature->unknown_slot;
}

typedef struct {
  const lt_feature *feature;
  int64_t *slots, count;
} slot_list;

static lt_status add_slot(void *visitor, lt_string category) {
  slot_list *list = visitor;
  const int64_t slot = list->slots ? slot_of(list->feature, category) : 0;
  if (slot == LT_REFUSED && category.length == 0) return refuse_missing();
  if (slot == LT_REFUSED)
    return lt_fail("%s is unknown: fitting did not meet it" UNKNOWN_ADVICE,
                   lt_quoted(category).chars);
  if (list->slots) list->slots[list->count] = slot;
  list->count += slot != LT_NO_SLOT;
  return LT_OK;
}

static int compare_slots(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

lt_status lt_find_slots(const lt_feature *feature, lt_field field, int64_t *slots, int64_t *count) {
  slot_list list = {feature, slots, 0};
  LT_TRY(lt_each_category(&feature->rules, &feature->categories, field, add_slot, &list));
  *count = list.count;
  if (!slots || list.count < 2) return LT_OK;
  qsort(slots, list.count, sizeof *slots, compare_slots);
  *count = 1;
  for (int64_t k = 1; k < list.count; k++)
    if (slots[k] != slots[k - 1]) slots[(*count)++] = slots[k];
  return LT_OK;
}

void lt_encoder_release(lt_encoder *encoder) {
  for (lt_feature *f = encoder->features; f < encoder->features + encoder->count; f++) {
    lt_release(f->bounds);
    lt_release((void *)f->rules.split.bytes);
    lt_dictionary_release(&f->categories);
  }
  lt_release(encoder->features);
  lt_missing_release(&encoder->missing);
  *encoder = (lt_encoder){0};
}
