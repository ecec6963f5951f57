// Counts, made from sorts, ranks and ids.
#include "compute/count.h"

#include <math.h>
#include <string.h>

#include "array/view.h"
#include "array/walk.h"
#include "base/interrupt.h"
#include "base/pool.h"
#include "compute/bucket.h"
#include "compute/map.h"
#include "compute/mask.h"
#include "compute/reduce.h"
#include "compute/sequence.h"
#include "compute/sort.h"
#include "compute/tally.h"

enum {
  WAYS = 4, // tables that neighbouring values are counted in
  MOST_BINS_IN_WAYS = 4096,
  VALUES_PER_BIN = 4,      // that pay for clearing and adding up another table
  LEAST_SHARE = 16 * 1024, // values that are worth another thread
  LEAST_TO_MEASURE = 256,  // integers, whose range it pays to find
};

// Counts values into bins. Each thread has a share of the values, and tables of its own.
typedef struct {
  // Writes the bin of each of up to LT_BLOCK values, from `at`.
  lt_status (*find_bins)(const void *source, int64_t at, int64_t n, int64_t *bins);
  const void *source;
  int64_t count; // of values
  int64_t bins;
  // count_bins sets the rest.
  int64_t share;   // values for each thread
  int64_t ways;    // tables for each thread: 1 or WAYS
  int64_t *totals; // the first table
  int64_t *spare;  // the others
  int64_t pitch;   // from one of those to the next
} bin_job;

static int64_t *table_of(const bin_job *job, int64_t k) {
  return k == 0 ? job->totals : job->spare + (k - 1) * job->pitch;
}

// In one table, each count of a common value would have to wait for the one before.
static void add_to_tables(int64_t *const tables[WAYS], const int64_t *bins, int64_t n) {
  int64_t i = 0;
  for (; i + WAYS <= n; i += WAYS)
    for (int way = 0; way < WAYS; way++) tables[way][bins[i + way]]++;
  for (; i < n; i++) tables[0][bins[i]]++;
}

static lt_status count_share(const void *argument, int64_t begin, int64_t end) {
  const bin_job *job = argument;
  const int64_t first = begin / job->share * job->ways;
  int64_t *tables[WAYS];
  for (int way = 0; way < WAYS; way++) tables[way] = table_of(job, first + (way & (job->ways - 1)));
  for (int way = 0; way < job->ways; way++)
    if (tables[way] != job->totals) memset(tables[way], 0, job->bins * sizeof(int64_t));
  _Alignas(64) int64_t bins[LT_BLOCK];
  for (int64_t at = begin; at < end; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, end - at);
    LT_TRY(lt_check_interrupt());
    LT_TRY(job->find_bins(job->source, at, n, bins));
    add_to_tables(tables, bins, n);
  }
  return LT_OK;
}

// Allocates `counts`, with one for each bin.
static lt_status count_bins(lt_array *counts, bin_job *job) {
  LT_TRY(lt_vector_new(counts, LT_INT64, job->bins));
  lt_zero_new(counts);
  if (job->count == 0) return LT_OK;
  const int64_t worth_a_thread = lt_max(LEAST_SHARE, job->bins);
  const int64_t threads = lt_max(1, lt_min(lt_threads(), job->count / worth_a_thread));
  job->share = lt_ceil_div(job->count, threads);
  const bool has_ways =
      job->bins <= MOST_BINS_IN_WAYS && job->share >= LT_BLOCK + WAYS * VALUES_PER_BIN * job->bins;
  job->ways = has_ways ? WAYS : 1;
  job->pitch = job->bins + LT_CACHE_LINE / (int64_t)sizeof(int64_t); // threads share no cache line
  const int64_t tables = lt_ceil_div(job->count, job->share) * job->ways;
  LT_SCOPED int64_t *spare = NULL;
  if (tables > 1) LT_ALLOC(spare, (tables - 1) * job->pitch);
  job->totals = (int64_t *)counts->data;
  job->spare = spare;
  LT_TRY(lt_parallel_for(job->count, job->share, count_share, job));
  for (int64_t k = 1; k < tables; k++) {
    const void *terms[] = {job->totals, table_of(job, k)};
    lt_kernels.map[LT_OP_add][LT_INT64](job->totals, terms, job->bins);
  }
  return LT_OK;
}

static lt_status bins_of_ids(const void *reader, int64_t at, int64_t n, int64_t *bins) {
  return lt_read_id_block(reader, at, n, 1, bins);
}

lt_status lt_bincount(lt_array *counts, const lt_array *ids, const lt_id_rule *rule) {
  lt_id_reader reader;
  LT_TRY(lt_id_reader_start(&reader, ids, rule));
  bin_job job = {
      .find_bins = bins_of_ids, .source = &reader, .count = lt_numel(ids), .bins = rule->count};
  return count_bins(counts, &job);
}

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

// The lengths of the runs that start at the set bits. The first bit is set.
static lt_status measure_runs(lt_array *lengths, const lt_mask *starts) {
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
  return counts ? measure_runs(counts, &starts) : LT_OK;
}

// `counts` comes with the length of each run of equal patterns in sorted order, and leaves with the
// sum of their totals.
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
  if (!patterns.storage) return unique_by_sorting(values, counts, x);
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
    range->bins = 256;
    return LT_OK;
  }
  lt_cell lowest, highest;
  LT_TRY(reduce_all(&lowest, lt_widest(x->dtype), LT_REDUCE_min, x));
  LT_TRY(reduce_all(&highest, lt_widest(x->dtype), LT_REDUCE_max, x));
  range->lowest = lowest.i;
  if (highest.u - lowest.u < (uint64_t)(2 * count))
    range->bins = (int64_t)(highest.u - lowest.u) + 1;
  return LT_OK;
}

static lt_status unique_by_counting(lt_array *values, lt_array *counts, const lt_array *x,
                                    const integer_range *range) {
  LT_SCOPED_ARRAY lt_array all_counts = {0}, present = {0};
  LT_SCOPED_MASK lt_mask is_present = {0};
  bin_job job = {
      .find_bins = bins_of_integers, .source = range, .count = lt_numel(x), .bins = range->bins};
  LT_TRY(count_bins(&all_counts, &job));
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

lt_status lt_nonzero(lt_array *positions, const lt_array *x) {
  LT_SCOPED_MASK lt_mask mask = {0};
  LT_TRY(lt_mask_of(&mask, x));
  LT_TRY(lt_array_new(positions, LT_INT64, 2, (int64_t[]){mask.count, x->ndim}));
  lt_mask_locate(&mask, x->ndim, x->shape, (int64_t *)positions->data);
  return LT_OK;
}

// Sets `*value` to the minimum or maximum of x, or leaves it as it is if x is empty.
static lt_status extreme(double *value, lt_reduction which, const lt_array *x) {
  if (lt_numel(x) > 0) LT_TRY(reduce_all(value, LT_FLOAT64, which, x));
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

typedef struct {
  lt_walk values;
  const lt_array *edges; // prepared
  lt_rank_loop rank;     // among all the edges but the last
} histogram;

// Bins count from 1. Bin 0 is for values below the first edge, and a spare one at the end is for
// those above the last, and for NaN.
static lt_status bins_of_values(const void *source, int64_t at, int64_t n, int64_t *bins) {
  const histogram *h = source;
  const lt_array *edges = h->edges;
  const int64_t last = edges->shape[0] - 1;
  lt_block block;
  _Alignas(64) int64_t is_past_end[LT_BLOCK];
  const void *values = lt_walk_read(&h->values, at, n, edges->dtype, &block);
  h->rank(bins, values, n, edges->data, last, LT_TIE_HIGH);
  lt_kernels.rank[edges->dtype](is_past_end, values, n, lt_element(edges, last), 1, LT_TIE_LOW);
  lt_kernels.map[LT_OP_add][LT_INT64](bins, (const void *[]){bins, is_past_end}, n);
  return LT_OK;
}

lt_status lt_histogram(lt_array *counts, const lt_array *x, const lt_array *edges) {
  LT_SCOPED_ARRAY lt_array bounds = {0}, with_spares = {0};
  LT_TRY(lt_prepare_unrounded(&bounds, edges, x->dtype));
  LT_TRY(lt_check_bounds(&bounds));
  const int64_t bins = bounds.shape[0] - 1;
  const lt_array left_edges = lt_narrowed(&bounds, 0, 0, bins);
  histogram h = {.edges = &bounds, .rank = lt_rank_loop_for(&left_edges, lt_numel(x))};
  lt_walk_init(&h.values, x);
  bin_job job = {.find_bins = bins_of_values, .source = &h, .count = lt_numel(x), .bins = bins + 2};
  LT_TRY(count_bins(&with_spares, &job));
  const lt_array wanted = lt_narrowed(&with_spares, 0, 1, bins);
  return lt_array_clone(counts, &wanted, LT_INT64);
}
