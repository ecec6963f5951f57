// max_pool2d and avg_pool2d. Each channel of each image is pooled by itself.
#include "base/pool.h"
#include "kernel/kernel.h"
#include "layers/blocks.h"
#include "layers/windows.h"
#include "tensor/measured.h"

typedef struct {
  lt_window window;
  bool takes_max;
} pool_args;

typedef struct {
  const pool_args *args;
  const lt_array *out, *x; // contiguous, in the dtype of the work
} pool_job;

static lt_status pool_channels(const void *argument, int64_t begin, int64_t end) {
  const pool_job *job = argument;
  const lt_slide down = lt_slide_over(&job->args->window, job->x, 0);
  const lt_slide across = lt_slide_over(&job->args->window, job->x, 1);
  LT_SCOPED double *scratch = NULL;
  LT_ALLOC(scratch, across.size);
  for (int64_t channel = begin; channel < end; channel++)
    lt_layers[job->x->dtype].pool(lt_element(job->out, channel * down.positions * across.positions),
                                  lt_element(job->x, channel * down.size * across.size), down,
                                  across, job->args->takes_max, scratch);
  return LT_OK;
}

static lt_status run_pool(const void *args, const lt_array *out, const lt_array *given) {
  const lt_dtype dtype = lt_computed_as(out->dtype);
  LT_SCOPED_ARRAY lt_array x = {0}, wide = {0};
  LT_TRY(lt_array_packed(&x, given, dtype));
  if (dtype != out->dtype) LT_TRY(lt_array_new(&wide, dtype, out->ndim, out->shape));
  const pool_job job = {args, dtype != out->dtype ? &wide : out, &x};
  const int64_t channels = lt_product(x.ndim - 2, x.shape);
  LT_TRY(lt_parallel_for(channels, lt_grain(lt_product(2, x.shape + x.ndim - 2)), pool_channels,
                         &job));
  return dtype != out->dtype ? lt_copy(out, &wide) : LT_OK;
}

static lt_status measure_pool(const void *args, lt_shape *shape, const lt_tensor *x) {
  if (lt_ndim(x) < 2)
    return lt_fail("x must have shape {..., height, width}, not %s", lt_describe(x).chars);
  return lt_measure_positions(shape, &((const pool_args *)args)->window, x);
}

lt_status lt_pool_images(lt_tensor *result, const lt_tensor *x, lt_window window, bool takes_max) {
  const pool_args args = {window, takes_max};
  return lt_run_measured(
      result, &(lt_measured){measure_pool, run_pool, &args, lt_real_dtype(lt_dtype_of(x)), 1}, x);
}
