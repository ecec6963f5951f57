// The threads share the examples, and run the plain series on each.
#include "ragged/series.h"

#include "compute/series/series.h"

typedef struct {
  const lt_tensor *result, *x;
  int dim;
  lt_each_rolling rolling;
  const double *alphas;
} series_job;

static lt_status roll_examples(const void *argument, int64_t begin, int64_t end) {
  const series_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    const lt_rolling how = {.statistic = job->rolling.statistic,
                            .window = lt_each_at(job->rolling.window, i),
                            .min_count = lt_each_at(job->rolling.min_count, i)};
    if (how.window < 1 || how.min_count > how.window) return LT_PER_EXAMPLE;
    const lt_array out = lt_example(job->result, i);
    const lt_array x = lt_example(job->x, i);
    LT_TRY(lt_roll_along((lt_lines_of){.out = &out, .x = &x, .dim = job->dim}, how));
  }
  return LT_OK;
}

static lt_status weigh_examples(const void *argument, int64_t begin, int64_t end) {
  const series_job *job = argument;
  for (int64_t i = begin; i < end; i++) {
    if (!lt_is_valid_alpha(job->alphas[i])) return LT_PER_EXAMPLE;
    const lt_array out = lt_example(job->result, i);
    const lt_array x = lt_example(job->x, i);
    LT_TRY(lt_weighted_mean((lt_lines_of){.out = &out, .x = &x, .dim = job->dim}, job->alphas[i]));
  }
  return LT_OK;
}

static lt_status run_series(lt_tensor *result, lt_task task, series_job job, int64_t examples) {
  const lt_outline outline = lt_outline_of(job.x, examples);
  LT_TRY(lt_batch_new(result, lt_real_dtype(lt_dtype_of(job.x)), &outline, job.x));
  job.result = result;
  const lt_effort effort = {.per_element = 4, .per_run = LT_COST_OF_A_CALL};
  return lt_share_runs(&result->sizes->runs, effort, task, &job);
}

lt_status lt_rolling_batch(lt_tensor *result, const lt_tensor *x, int dim, lt_each_rolling how,
                           int64_t examples) {
  return run_series(result, roll_examples, (series_job){.x = x, .dim = dim, .rolling = how},
                    examples);
}

lt_status lt_ewm_batch(lt_tensor *result, const lt_tensor *x, int dim, const lt_tensor *alphas) {
  if (!lt_is_batch(alphas) || lt_dtype_of(alphas) == LT_BOOL) return LT_PER_EXAMPLE;
  LT_SCOPED_ARRAY lt_array numbers = {0};
  LT_TRY(lt_packed_vector(&numbers, &alphas->array, LT_FLOAT64));
  const series_job job = {.x = x, .dim = dim, .alphas = (const double *)numbers.data};
  return run_series(result, weigh_examples, job, alphas->sizes->count);
}
