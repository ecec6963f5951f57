// Integers that lie close together are counted, a few distinct values are hashed, and any others
// are sorted.
#include "compute/order/unique.h"

#include <math.h>
#include <string.h>

#include "array/view.h"
#include "array/walk.h"
#include "compute/count/binning.h"
#include "compute/count/tally.h"
#include "compute/map.h"
#include "compute/order/sort.h"
#include "compute/pick/mask.h"
#include "compute/reduce/reduce.h"

enum {
  LEAST_TO_MEASURE = 256, // integers, whose range it pays to find
  BINS_PER_VALUE = 2,     // at most, for counting to pay
};

static lt_status sort_flat(lt_array *sorted, const lt_array *x) {
  LT_SCOPED_ARRAY lt_array flat = {0};
  LT_TRY(lt_vector_new(sorted, x->dtype, lt_numel(x)));
  LT_TRY(lt_array_reshaped(&flat, x, 1, sorted->shape));
  return lt_sort(sorted, &flat, 0, false, false);
}

// Where the NaNs start in a sorted vector, or its length if it has none.
static int64_t first_nan(const lt_array *sorted) {
  int64_t low = 0;
  int64_t high = sorted->shape[0];
  while (low < high) {
    const int64_t middle = low + (high - low) / 2;
    if (isnan(lt_scalar_double(lt_value_at(sorted, middle))))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

// True where a sorted value differs from the one before it, unless that one is NaN already.
static lt_status mark_firsts(lt_array *firsts, const lt_array *sorted) {
  const int64_t count = sorted->shape[0];
  LT_TRY(lt_vector_new(firsts, LT_BOOL, count));
  if (count == 0) return LT_OK;
  lt_array rest = lt_narrowed(firsts, 0, 1, count - 1);
  lt_array pairs[] = {lt_narrowed(sorted, 0, 1, count - 1), lt_narrowed(sorted, 0, 0, count - 1)};
  firsts->data[0] = true;
  LT_TRY(lt_map(LT_OP_ne, sorted->dtype, &rest, pairs));
  const int64_t repeats_from = first_nan(sorted) + 1;
  if (repeats_from < count) memset(firsts->data + repeats_from, false, count - repeats_from);
  return LT_OK;
}

lt_status lt_measure_runs(lt_array *lengths, const lt_mask *starts) {
  LT_TRY(lt_vector_new(lengths, LT_INT64, starts->count));
  if (starts->count == 0) return LT_OK;
  int64_t *runs = (int64_t *)lengths->data;
  const int64_t last = starts->count - 1;
  lt_mask_list(starts, 0, runs);
  for (int64_t k = 0; k < last; k++) runs[k] = runs[k + 1] - runs[k];
  runs[last] = starts->length - runs[last];
  return LT_OK;
}

static lt_status take_masked(lt_array *taken, const lt_array *x, const lt_mask *mask) {
  LT_TRY(lt_vector_new(taken, x->dtype, mask->count));
  lt_mask_take(taken, x, mask);
  return LT_OK;
}

static lt_status unique_by_sorting(lt_array *values, lt_array *counts, const lt_array *x) {
  LT_SCOPED_ARRAY lt_array sorted = {0}, firsts = {0};
  LT_SCOPED_MASK lt_mask starts = {0};
  LT_TRY(sort_flat(&sorted, x));
  LT_TRY(mark_firsts(&firsts, &sorted));
  LT_TRY(lt_mask_of(&starts, &firsts));
  if (starts.count == starts.length)
    lt_array_share(values, &sorted);
  else
    LT_TRY(take_masked(values, &sorted, &starts));
  return counts ? lt_measure_runs(counts, &starts) : LT_OK;
}

// On entry, `counts` has how many of the patterns stand for each distinct value, in sorted order.
// Each is replaced by the sum of those patterns' totals.
static lt_status add_up_runs(const lt_array *counts, const lt_array *patterns,
                             const lt_array *totals) {
  LT_SCOPED_ARRAY lt_array order = {0};
  LT_TRY(lt_vector_new(&order, LT_INT64, patterns->shape[0]));
  LT_TRY(lt_sort(&order, patterns, 0, false, true));
  const int64_t *position = (const int64_t *)order.data;
  int64_t *runs = (int64_t *)counts->data;
  for (int64_t k = 0; k < counts->shape[0]; k++) {
    int64_t sum = 0;
    for (int64_t i = 0; i < runs[k]; i++) sum += ((const int64_t *)totals->data)[position[i] - 1];
    position += runs[k];
    runs[k] = sum;
  }
  return LT_OK;
}

// Some patterns of bits are one value: the two zeros, and all the NaNs. The sort merges them.
static lt_status unique_by_hashing(lt_array *values, lt_array *counts, const lt_array *x) {
  LT_SCOPED_ARRAY lt_array patterns = {0}, totals = {0};
  LT_TRY(lt_tally_few(&patterns, counts ? &totals : NULL, x));
  if (!patterns.storage) return unique_by_sorting(values, counts, x); // there were too many
  LT_TRY(unique_by_sorting(values, counts, &patterns));
  return counts ? add_up_runs(counts, &patterns, &totals) : LT_OK;
}

// Integers, each of which has the bin of its distance from the lowest.
typedef struct {
  lt_walk walk;
  int64_t lowest;
  int64_t bins; // or 0, if there would be too many
} integer_range;

static lt_status bins_of_integers(const void *source, int64_t at, int64_t n, int64_t *bins) {
  const integer_range *range = source;
  const int64_t lowest = range->lowest;
  const int64_t *values = lt_walk_read(&range->walk, at, n, LT_INT64, bins);
  if (values == bins && lowest == 0) return LT_OK;
  for (int64_t i = 0; i < n; i++) bins[i] = values[i] - lowest;
  return LT_OK;
}

static lt_status reduce_all(void *result, lt_dtype dtype, lt_reduction which, const lt_array *x) {
  const lt_array out = lt_array_over(result, dtype, 0, NULL);
  return lt_reduce(which, &out, x, lt_all_dims(x->ndim), &(lt_reduce_options){0});
}

static lt_status find_range(integer_range *range, const lt_array *x) {
  const int64_t count = lt_numel(x);
  range->bins = 0;
  if (lt_is_float(x->dtype) || count < LEAST_TO_MEASURE) return LT_OK;
  lt_walk_init(&range->walk, x);
  if (lt_dtype_size(x->dtype) == 1) {
    range->lowest = x->dtype == LT_INT8 ? INT8_MIN : 0;
    range->bins = UINT8_MAX + 1;
    return LT_OK;
  }
  lt_cell lowest = {0}, highest = {0};
  LT_TRY(reduce_all(&lowest, lt_widest(x->dtype), LT_REDUCE_min, x));
  LT_TRY(reduce_all(&highest, lt_widest(x->dtype), LT_REDUCE_max, x));
  range->lowest = lowest.i;
  const uint64_t distance = highest.u - lowest.u;
  if (distance < (uint64_t)(BINS_PER_VALUE * count)) range->bins = (int64_t)distance + 1;
  return LT_OK;
}

static lt_status unique_by_counting(lt_array *values, lt_array *counts, const lt_array *x,
                                    const integer_range *range) {
  LT_SCOPED_ARRAY lt_array all_counts = {0}, present = {0};
  LT_SCOPED_MASK lt_mask is_present = {0};
  const lt_binning binning = {
      .find = bins_of_integers, .source = range, .count = lt_numel(x), .bins = range->bins};
  LT_TRY(lt_count_bins(&all_counts, binning));
  LT_TRY(lt_mask_of(&is_present, &all_counts));
  LT_TRY(lt_vector_new(&present, LT_INT64, is_present.count));
  lt_mask_list(&is_present, range->lowest, (int64_t *)present.data);
  LT_TRY(lt_array_packed(values, &present, x->dtype));
  return counts ? take_masked(counts, &all_counts, &is_present) : LT_OK;
}

lt_status lt_unique(lt_array *values, lt_array *counts, const lt_array *x) {
  integer_range range;
  LT_TRY(find_range(&range, x));
  if (range.bins > 0) return unique_by_counting(values, counts, x, &range);
  return unique_by_hashing(values, counts, x);
}
