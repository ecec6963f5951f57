// A batch is measured once for each shape of example, and run on stacks of those.
#include "tensor/measured.h"

static lt_status run_on_batch(lt_tensor *result, const lt_measured *how, const lt_tensor *x) {
  if (x->sizes->count == 0) return LT_PER_EXAMPLE;
  LT_TRY(lt_batch_measured(result, how->dtype, how->measure, how->args, &x, 1));
  const lt_tensor *output = result;
  const lt_stacking stacking = {.run = how->run,
                                .args = how->args,
                                .cost = how->cost,
                                .inputs = &x,
                                .input_count = 1,
                                .outputs = &output,
                                .output_count = 1};
  return lt_run_on_stacks(&stacking) == LT_OK ? LT_OK : LT_PER_EXAMPLE;
}

lt_status lt_run_measured(lt_tensor *result, const lt_measured *how, const lt_tensor *x) {
  if (lt_is_batch(x)) return run_on_batch(result, how, x);
  lt_shape shape;
  LT_TRY(how->measure(how->args, &shape, x));
  LT_TRY(lt_tensor_new(result, how->dtype, &shape));
  return how->run(how->args, &result->array, &x->array);
}
