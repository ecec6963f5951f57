// Counts, made from ids, masks and ranks.
#include "compute/count/count.h"

#include <math.h>
#include <string.h>

#include "array/view.h"
#include "array/walk.h"
#include "compute/count/binning.h"
#include "compute/count/bucket.h"
#include "compute/map.h"
#include "compute/pick/mask.h"
#include "compute/reduce/reduce.h"
#include "compute/sequence.h"

static lt_status bins_of_ids(const void *reader, int64_t at, int64_t n, int64_t *bins) {
  return lt_read_id_block(reader, at, n, 1, bins);
}

lt_status lt_bincount(lt_array *counts, const lt_array *ids, const lt_id_rule *rule) {
  lt_id_reader reader;
  LT_TRY(lt_id_reader_start(&reader, ids, rule));
  const lt_binning binning = {
      .find = bins_of_ids, .source = &reader, .count = lt_numel(ids), .bins = rule->count};
  return lt_count_bins(counts, binning);
}

lt_status lt_nonzero(lt_array *positions, const lt_array *x) {
  LT_SCOPED_MASK lt_mask mask = {0};
  LT_TRY(lt_mask_of(&mask, x));
  LT_TRY(lt_array_new(positions, LT_INT64, 2, (int64_t[]){mask.count, x->ndim}));
  lt_mask_locate(&mask, x->ndim, x->shape, (int64_t *)positions->data);
  return LT_OK;
}

static lt_status list_positions(lt_array *positions, const lt_mask *mask) {
  LT_TRY(lt_vector_new(positions, LT_INT64, mask->count));
  lt_mask_list(mask, 1, (int64_t *)positions->data);
  return LT_OK;
}

lt_status lt_partition(lt_array *trues, lt_array *falses, const lt_array *flags) {
  LT_SCOPED_MASK lt_mask mask = {0};
  LT_TRY(lt_mask_of(&mask, flags));
  LT_TRY(list_positions(trues, &mask));
  lt_mask_invert(&mask);
  return list_positions(falses, &mask);
}

// Sets `*value` to the minimum or maximum of x, or leaves it as it is if x is empty.
static lt_status extreme(double *value, lt_reduction which, const lt_array *x) {
  const lt_array out = lt_array_over(value, LT_FLOAT64, 0, NULL);
  if (lt_numel(x) > 0)
    LT_TRY(lt_reduce(which, &out, x, lt_all_dims(x->ndim), &(lt_reduce_options){0}));
  if (isfinite(*value)) return LT_OK;
  return lt_fail(
      "x holds %s, so it has no range to cut up; pass x[x:isfinite()], or a list of edges",
      lt_scalar_text(lt_number(*value)).chars);
}

lt_status lt_fill_edges_between(const lt_array *edges, double low, double high) {
  const double margin = low == high ? 0.5 : 0;
  return lt_fill_evenly(edges, low - margin, high + margin);
}

lt_status lt_fill_even_edges(const lt_array *edges, const lt_array *x) {
  double low = 0;
  double high = 1;
  LT_TRY(extreme(&low, LT_REDUCE_min, x));
  LT_TRY(extreme(&high, LT_REDUCE_max, x));
  return lt_fill_edges_between(edges, low, high);
}

// The source of a histogram's bins.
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

lt_status lt_fill_histogram(const lt_array *counts, const lt_array *x, const lt_array *edges) {
  LT_SCOPED_ARRAY lt_array bounds = {0}, with_spares = {0};
  LT_TRY(lt_prepare_unrounded(&bounds, edges, x->dtype));
  LT_TRY(lt_check_bounds(&bounds));
  const int64_t bins = bounds.shape[0] - 1;
  const lt_array left_edges = lt_narrowed(&bounds, 0, 0, bins);
  histogram h = {.edges = &bounds, .rank = lt_rank_loop_for(&left_edges, lt_numel(x))};
  lt_walk_init(&h.values, x);
  // There is a spare bin at each end.
  const lt_binning binning = {
      .find = bins_of_values, .source = &h, .count = lt_numel(x), .bins = bins + 2};
  LT_TRY(lt_count_bins(&with_spares, binning));
  const lt_array wanted = lt_narrowed(&with_spares, 0, 1, bins);
  return lt_copy(counts, &wanted);
}

typedef struct {
  const lt_array *x;
  const lt_runs *runs;
  const lt_array *edges; // prepared
  int64_t bins;          // for each run
  bool shares_edges;     // so the bins of many runs can be found together
  int64_t *counts;
} histograms_job;

static lt_status count_in_runs(const void *argument, int64_t begin, int64_t end) {
  const histograms_job job = *(const histograms_job *)argument;
  memset(job.counts + begin * job.bins, 0, (end - begin) * job.bins * sizeof *job.counts);
  lt_array edges = lt_narrowed(job.edges, 0, 0, job.bins + 1);
  histogram h = {.edges = &edges, .rank = lt_kernels.rank[edges.dtype]};
  lt_walk_init(&h.values, job.x);
  _Alignas(64) int64_t found[LT_BLOCK];
  int64_t at = lt_run_start(job.runs, begin);
  int64_t found_from = at, found_to = at; // the values whose bins are in `found`
  for (int64_t run = begin; run < end; run++) {
    if (!job.shares_edges) edges.data = lt_element(job.edges, run * (job.bins + 1));
    int64_t *counts = job.counts + run * job.bins;
    for (const int64_t last = lt_run_start(job.runs, run + 1); at < last; at++) {
      if (at == found_to) {
        found_from = at;
        found_to = lt_min(at + LT_BLOCK, job.shares_edges ? lt_run_start(job.runs, end) : last);
        LT_TRY(bins_of_values(&h, at, found_to - at, found));
      }
      const int64_t bin = found[at - found_from];
      if (bin >= 1 && bin <= job.bins) counts[bin - 1]++;
    }
  }
  return LT_OK;
}

lt_status lt_fill_histograms(const lt_array *counts, const lt_array *x, const lt_runs *runs,
                             const lt_array *edges) {
  enum { COST_OF_A_RUN = 64 };
  LT_SCOPED_ARRAY lt_array bounds = {0};
  LT_TRY(lt_prepare_unrounded(&bounds, edges, x->dtype));
  const int64_t bins = counts->shape[0] / runs->count;
  const histograms_job job = {
      x, runs, &bounds, bins, bounds.shape[0] == bins + 1, (int64_t *)counts->data};
  const lt_effort effort = {.per_element = 4, .per_run = COST_OF_A_RUN + bins};
  return lt_share_runs(runs, effort, count_in_runs, &job);
}
