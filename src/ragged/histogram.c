// Histograms. Short examples get all their edges first, and are then counted together.
#include <math.h>

#include "array/view.h"
#include "compute/count/count.h"
#include "compute/map.h"
#include "ragged/count.h"
#include "tensor/reduce.h"
#include "tensor/search.h"

typedef struct {
  const lt_tensor *counts, *edges, *x;
  const lt_tensor *given; // or NULL
} histogram_job;

static lt_status histogram_of_example(const histogram_job *job, int64_t example) {
  const lt_array x = lt_example(job->x, example);
  const lt_array counts = lt_example(job->counts, example);
  const lt_array edges = lt_example(job->edges, example);
  if (job->given) {
    const lt_array given = lt_example(job->given, example);
    LT_TRY(lt_copy(&edges, &given));
  } else {
    LT_TRY(lt_fill_even_edges(&edges, &x));
  }
  return lt_fill_histogram(&counts, &x, &edges);
}

static lt_status histograms_of_examples(const void *job, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; i++) LT_TRY(histogram_of_example(job, i));
  return LT_OK;
}

static lt_status repeat_given_edges(const histogram_job *job) {
  LT_TRY(histogram_of_example(job, 0)); // which checks them
  const lt_array *given = &job->given->array;
  const int64_t shape[] = {job->x->sizes->count, given->shape[0]};
  const lt_array edges = lt_array_over(job->edges->array.data, given->dtype, 2, shape);
  lt_array repeated;
  lt_start_view(&repeated, given);
  lt_add_dim(&repeated, shape[0], 0);
  lt_add_dim(&repeated, shape[1], given->strides[0]);
  return lt_copy(&edges, &repeated);
}

// The minimum or maximum of each example, as a vector of float64.
static lt_status find_extremes(lt_array *extremes, lt_reduction which, const lt_tensor *x) {
  const lt_scalar of_nothing = lt_number(which == LT_REDUCE_min ? 0 : 1);
  const lt_reduced_dims dims = {.dims = lt_all_dims(lt_ndim(x))};
  LT_SCOPED_TENSOR lt_tensor found = {0};
  LT_TRY(
      lt_reduce_tensor(&found, which, x, dims, &(lt_reduce_options){.empty = &of_nothing}, LT_NOW));
  return lt_packed_vector(extremes, &found.array, LT_FLOAT64);
}

typedef struct {
  const lt_tensor *edges;
  const double *lows, *highs;
} edges_job;

static lt_status fill_some_edges(const void *argument, int64_t begin, int64_t end) {
  const edges_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    if (!isfinite(job->lows[i]) || !isfinite(job->highs[i])) return LT_PER_EXAMPLE;
    const lt_array edges = lt_example(job->edges, i);
    LT_TRY(lt_fill_edges_between(&edges, job->lows[i], job->highs[i]));
  }
  return LT_OK;
}

static lt_status fill_even_edges(const lt_tensor *edges, const lt_tensor *x) {
  LT_SCOPED_ARRAY lt_array lows = {0}, highs = {0};
  LT_TRY(find_extremes(&lows, LT_REDUCE_min, x));
  LT_TRY(find_extremes(&highs, LT_REDUCE_max, x));
  const edges_job job = {edges, (const double *)lows.data, (const double *)highs.data};
  const lt_effort effort = {.per_element = 4, .per_run = LT_COST_OF_A_CALL};
  return lt_share_runs(&edges->sizes->runs, effort, fill_some_edges, &job);
}

static lt_status histograms_of_short_examples(const histogram_job *job) {
  const lt_tensor *x = job->x;
  LT_TRY(job->given ? repeat_given_edges(job) : fill_even_edges(job->edges, x));
  const lt_tensor *edges = job->given ? job->given : job->edges;
  return lt_fill_histograms(&job->counts->array, &x->array, &x->sizes->runs, &edges->array);
}

// `numbers` is left with each size plus `change`. Fewer than `least` fail.
static lt_status changed_sizes(lt_numbers *numbers, lt_each sizes, int64_t change, int64_t least,
                               int64_t examples) {
  LT_TRY(lt_numbers_new(numbers, examples, sizes.own));
  for (int64_t i = 0; i < numbers->count; i++) {
    numbers->numbers[i] = lt_capped_add(lt_each_at(sizes, i), change);
    if (numbers->numbers[i] < least) return LT_PER_EXAMPLE;
  }
  return LT_OK;
}

static lt_status new_vectors(lt_tensor *result, lt_dtype dtype, lt_each length, bool is_dynamic,
                             int64_t examples) {
  const lt_outline outline = {examples, 1, {length}, {{.dynamic = is_dynamic}}};
  return lt_batch_new(result, dtype, &outline, NULL);
}

static lt_status new_for_given_edges(lt_tensor *counts, lt_tensor *edges, const lt_tensor *given,
                                     int64_t examples) {
  LT_TRY(lt_check_vector(given, "bins"));
  LT_SCOPED_NUMBERS lt_numbers bins = {0};
  const lt_each edge_count = lt_size_in_each(given, 0);
  LT_TRY(changed_sizes(&bins, edge_count, -1, 1, examples));
  LT_TRY(new_vectors(edges, lt_dtype_of(given), edge_count, given->dynamic, examples));
  return new_vectors(counts, LT_INT64, lt_each_of(&bins), given->dynamic, examples);
}

static lt_status new_for_even_bins(lt_tensor *counts, lt_tensor *edges, lt_dtype dtype,
                                   lt_each bins, int64_t examples) {
  LT_SCOPED_NUMBERS lt_numbers edge_count = {0};
  LT_TRY(changed_sizes(&edge_count, bins, 1, 2, examples));
  LT_TRY(new_vectors(edges, lt_real_dtype(dtype), lt_each_of(&edge_count), bins.own, examples));
  return new_vectors(counts, LT_INT64, bins, bins.own, examples);
}

lt_status lt_histogram_batch(lt_tensor *counts, lt_tensor *edges, const lt_tensor *x,
                             const lt_tensor *given, lt_each bins, int64_t examples) {
  if (given)
    LT_TRY(new_for_given_edges(counts, edges, given, examples));
  else
    LT_TRY(new_for_even_bins(counts, edges, lt_dtype_of(x), bins, examples));
  const histogram_job job = {counts, edges, x, given};
  const bool has_own_edges = given ? lt_is_batch(given) : bins.own != NULL;
  if (!has_own_edges && !lt_has_long_examples(x)) return histograms_of_short_examples(&job);
  const lt_runs *runs = lt_is_batch(x) ? &x->sizes->runs : &edges->sizes->runs;
  const lt_effort effort = {.per_element = 4, .per_run = LT_COST_OF_A_CALL};
  return lt_share_runs(runs, effort, histograms_of_examples, &job);
}
