// Histograms. Short examples get all their edges first, and are then counted together.
#include <math.h>

#include "array/view.h"
#include "compute/count.h"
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
  return lt_fill_histograms(&job->counts->array, &x->array, &x->sizes->runs, &job->edges->array);
}

lt_status lt_histogram_batch(lt_tensor *counts, lt_tensor *edges, const lt_tensor *x,
                             const lt_tensor *given, lt_each bins, int64_t examples) {
  if (given) LT_TRY(lt_check_vector(given, "bins"));
  LT_SCOPED_NUMBERS lt_numbers even_count = {0}, bin_count = {0};
  LT_TRY(lt_numbers_new(&even_count, examples, bins.own));
  for (int64_t i = 0; i < even_count.count; i++)
    even_count.numbers[i] = lt_capped_add(lt_each_at(bins, i), 1);
  const lt_each edge_count = given ? lt_size_in_each(given, 0) : lt_each_of(&even_count);
  LT_TRY(lt_numbers_new(&bin_count, examples, edge_count.own));
  for (int64_t i = 0; i < bin_count.count; i++) {
    bin_count.numbers[i] = lt_each_at(edge_count, i) - 1;
    if (bin_count.numbers[i] < 1) return LT_PER_EXAMPLE;
  }
  lt_outline outline = {
      examples, 1, {edge_count}, {{.dynamic = given ? given->dynamic : bins.own != NULL}}};
  const lt_dtype edge_dtype = given ? lt_dtype_of(given) : lt_real_dtype(lt_dtype_of(x));
  LT_TRY(lt_batch_new(edges, edge_dtype, &outline, NULL));
  outline.sizes[0] = lt_each_of(&bin_count);
  LT_TRY(lt_batch_new(counts, LT_INT64, &outline, NULL));
  const histogram_job job = {counts, edges, x, given};
  const bool has_own_edges = given ? lt_is_batch(given) : bins.own != NULL;
  if (!has_own_edges && !lt_has_long_examples(x)) return histograms_of_short_examples(&job);
  const lt_runs *runs = lt_is_batch(x) ? &x->sizes->runs : &edges->sizes->runs;
  const lt_effort effort = {.per_element = 4, .per_run = LT_COST_OF_A_CALL};
  return lt_share_runs(runs, effort, histograms_of_examples, &job);
}
