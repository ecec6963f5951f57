// Counts, made from sorts, ranks and ids.
#include "compute/count.h"

#include <math.h>
#include <string.h>

#include "array/view.h"
#include "array/walk.h"
#include "compute/bucket.h"
#include "compute/gather.h"
#include "compute/map.h"
#include "compute/reduce.h"
#include "compute/sequence.h"
#include "compute/sort.h"
#include "compute/tally.h"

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

static lt_status unique_by_sorting(lt_array *values, lt_array *counts, const lt_array *x) {
  LT_SCOPED_ARRAY lt_array sorted = {0}, firsts = {0};
  LT_SCOPED_SELECTION lt_selection starts = {0};
  LT_TRY(sort_flat(&sorted, x));
  LT_TRY(mark_firsts(&firsts, &sorted));
  LT_TRY(lt_select_masked(&starts, &sorted, &firsts));
  LT_TRY(lt_vector_new(values, x->dtype, starts.count));
  LT_TRY(lt_vector_new(counts, LT_INT64, starts.count));
  lt_gather(values, &starts);
  for (int64_t k = 0; k < starts.count; k++) {
    int64_t end = k + 1 < starts.count ? starts.offsets[k + 1] : sorted.shape[0];
    ((int64_t *)counts->data)[k] = end - starts.offsets[k];
  }
  return LT_OK;
}

lt_status lt_unique(lt_array *values, lt_array *counts, const lt_array *x) {
  LT_SCOPED_TALLY lt_tally tally = {0};
  LT_SCOPED_ARRAY lt_array distinct = {0};
  LT_TRY(lt_tally_few(&tally, &distinct, x));
  if (!distinct.storage) return unique_by_sorting(values, counts, x);
  LT_TRY(sort_flat(values, &distinct));
  LT_TRY(lt_vector_new(counts, LT_INT64, values->shape[0]));
  for (int64_t k = 0; k < values->shape[0]; k++)
    ((int64_t *)counts->data)[k] = lt_tally_count(&tally, lt_value_at(values, k));
  return LT_OK;
}

lt_status lt_nonzero(lt_array *positions, const lt_array *x) {
  LT_SCOPED int64_t *indices = NULL;
  int64_t count;
  LT_TRY(lt_find_nonzero(&indices, &count, x));
  LT_TRY(lt_array_new(positions, LT_INT64, 2, (int64_t[]){count, x->ndim}));
  if (x->ndim == 0) return LT_OK;
  for (int64_t k = 0; k < count; k++) {
    int64_t *position = (int64_t *)positions->data + k * x->ndim;
    int64_t index = indices[k];
    for (int d = x->ndim - 1; d > 0; d--) {
      position[d] = index % x->shape[d] + 1;
      index /= x->shape[d];
    }
    position[0] = index + 1;
  }
  return LT_OK;
}

lt_status lt_bincount(lt_array *counts, const lt_array *ids, const lt_id_rule *rule) {
  LT_SCOPED int64_t *bins = NULL;
  LT_TRY(lt_read_ids(&bins, ids, rule));
  LT_TRY(lt_vector_new(counts, LT_INT64, rule->count));
  lt_zero_new(counts);
  const int64_t count = lt_numel(ids);
  for (int64_t i = 0; i < count; i++) ((int64_t *)counts->data)[bins[i]]++;
  return LT_OK;
}

// Sets `*value` to the minimum or maximum of x, or leaves it as it is if x is empty.
static lt_status extreme(double *value, lt_reduction which, const lt_array *x) {
  lt_scalar otherwise = lt_number(*value);
  lt_array out = lt_array_over(value, LT_FLOAT64, 0, NULL);
  const lt_reduce_options options = {.empty = &otherwise};
  LT_TRY(lt_reduce(which, &out, x, lt_all_dims(x->ndim), &options));
  if (isfinite(*value)) return LT_OK;
  return lt_fail(
      "x holds %s, so it has no range to cut up; pass x[x:isfinite()], or a list of edges",
      lt_scalar_text(lt_number(*value)).chars);
}

lt_status lt_even_edges(lt_array *edges, const lt_array *x, int64_t bins) {
  double low = 0;
  double high = 1;
  LT_TRY(extreme(&low, LT_REDUCE_min, x));
  LT_TRY(extreme(&high, LT_REDUCE_max, x));
  double margin = low == high ? 0.5 : 0;
  LT_TRY(lt_vector_new(edges, lt_real_dtype(x->dtype), lt_capped_add(bins, 1)));
  return lt_fill_evenly(edges, low - margin, high + margin);
}

static void add_ranks(int64_t *counts, const lt_array *edges, const void *values, int64_t n) {
  const int64_t bins = edges->shape[0] - 1;
  int64_t bin[LT_BLOCK];      // counted from 1, or 0 for a value below the first edge
  int64_t past_end[LT_BLOCK]; // 1 for a value above the last edge, or NaN
  lt_rank_loop rank = lt_kernels.rank[edges->dtype];
  rank(bin, values, n, edges->data, bins, LT_TIE_HIGH);
  rank(past_end, values, n, lt_element(edges, bins), 1, LT_TIE_LOW);
  for (int64_t i = 0; i < n; i++)
    if (bin[i] > 0 && !past_end[i]) counts[bin[i] - 1]++;
}

lt_status lt_histogram(lt_array *counts, const lt_array *x, const lt_array *edges) {
  LT_SCOPED_ARRAY lt_array bounds = {0};
  LT_TRY(lt_prepare_unrounded(&bounds, edges, x->dtype));
  LT_TRY(lt_check_bounds(&bounds));
  LT_TRY(lt_vector_new(counts, LT_INT64, bounds.shape[0] - 1));
  lt_zero_new(counts);
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, x);
  const int64_t count = lt_numel(x);
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, count - at);
    add_ranks(counts->storage, &bounds, lt_walk_read(&walk, at, n, bounds.dtype, &block), n);
  }
  return LT_OK;
}
