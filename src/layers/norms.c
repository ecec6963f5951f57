// layer_norm and rms_norm. A row is read from memory once.
#include "base/pool.h"
#include "kernel/kernel.h"
#include "kernel/layers.h"
#include "layers/blocks.h"
#include "layers/layers.h"
#include "tensor/plan.h"

enum { NORM_COST = 2 }; // simple operations for each element

typedef struct {
  const lt_norm_request *request;
  lt_array weights, biases; // contiguous, in the dtype of the work; or with no data
} norm_args;

typedef struct {
  const norm_args *args;
  const lt_array *out, *x; // matrices
} norm_job;

static lt_status normalise_rows(const void *argument, int64_t begin, int64_t end) {
  const norm_job *job = argument;
  const lt_dtype dtype = lt_computed_as(job->out->dtype);
  const lt_array given = lt_narrowed(job->x, 0, begin, end - begin);
  const lt_array out = lt_narrowed(job->out, 0, begin, end - begin);
  LT_SCOPED_ARRAY lt_array x = {0}, wide = {0};
  LT_TRY(lt_array_packed(&x, &given, dtype));
  if (dtype != out.dtype) LT_TRY(lt_array_new(&wide, dtype, 2, out.shape));
  lt_layers[dtype].normalise(&(lt_norm_rows){.in = x.data,
                                             .out = wide.data ? wide.data : out.data,
                                             .count = end - begin,
                                             .length = out.shape[1],
                                             .weights = job->args->weights.data,
                                             .biases = job->args->biases.data,
                                             .eps = job->args->request->eps,
                                             .centres = job->args->request->centres});
  return wide.data ? lt_copy(&out, &wide) : LT_OK;
}

static lt_status check_vector(const lt_tensor *vector, const char *name, int64_t length,
                              const lt_tensor *x) {
  if (!vector || lt_has_shape(&vector->array, 1, &length)) return LT_OK;
  return lt_fail("x has shape %s and %s has %s, but they must be {..., width} and {width}",
                 lt_describe(x).chars, name, lt_describe(vector).chars);
}

static lt_status run_norm(const void *argument, const lt_array *out, const lt_array *x) {
  const norm_args *args = argument;
  const int64_t shape[] = {lt_product(x->ndim - 1, x->shape), x->shape[x->ndim - 1]};
  const lt_tensor shown = {.array = *x};
  LT_TRY(check_vector(args->request->weights, "w", shape[1], &shown));
  LT_TRY(check_vector(args->request->biases, "b", shape[1], &shown));
  if (lt_numel(out) == 0) return LT_OK;
  LT_SCOPED_ARRAY lt_array rows = {0};
  LT_TRY(lt_array_reshaped(&rows, x, 2, shape));
  const lt_array out_rows = lt_array_over(out->data, out->dtype, 2, shape);
  return lt_parallel_for(shape[0], lt_grain(NORM_COST * shape[1]), normalise_rows,
                         &(norm_job){args, &out_rows, &rows});
}

static void release_args(norm_args *args) {
  lt_array_release(&args->weights);
  lt_array_release(&args->biases);
}

static lt_status take_vector(lt_array *packed, const lt_tensor *vector, lt_plan *plan) {
  if (!vector) return LT_OK;
  if (lt_ndim(vector) == 1)
    LT_TRY(lt_pair_names(&plan->labels[plan->ndim - 1], plan->operands[0], vector, 0));
  return lt_array_packed(packed, &vector->array, lt_computed_as(plan->dtype));
}

lt_status lt_normalise(lt_tensor *result, const lt_tensor *x, lt_norm_request request) {
  if (lt_ndim(x) == 0) return lt_fail("x must have shape {..., width}, not {}");
  lt_dtype dtype = lt_dtype_of(x);
  if (request.weights) dtype = lt_promote(dtype, lt_dtype_of(request.weights));
  if (request.biases) dtype = lt_promote(dtype, lt_dtype_of(request.biases));
  __attribute__((cleanup(release_args))) norm_args args = {.request = &request};
  lt_plan plan;
  lt_plan_start(&plan, run_norm, &args, lt_real_dtype(dtype));
  plan.cost = NORM_COST;
  lt_plan_operand(&plan, x, 1);
  LT_TRY(lt_plan_loop(&plan));
  LT_TRY(lt_plan_keep(&plan, 0, lt_ndim(x) - 1));
  LT_TRY(take_vector(&args.weights, request.weights, &plan));
  LT_TRY(take_vector(&args.biases, request.biases, &plan));
  return lt_plan_execute(&plan, result);
}
