// The signal's dim keeps its name, and gives it to the frames if there are any.
#include "tensor/signals.h"

#include "tensor/measured.h"

enum { FFT_COST = 16 }; // simple operations for each element

static int signal_dim(const lt_signal_request *request, int ndim) {
  return ndim - (lt_takes_complex(request->kind) ? 2 : 1);
}

static int64_t length_for(const lt_signal_request *request, const lt_array *x) {
  if (request->n.size != LT_USUAL_LENGTH) return request->n.size;
  const int64_t given = x->shape[signal_dim(request, x->ndim)];
  return request->kind == LT_FFT_TO_REALS ? 2 * (given - 1) : given;
}

static lt_status check_signal(const lt_signal_request *request, const lt_tensor *x) {
  const int ndim = lt_ndim(x);
  if (!lt_takes_complex(request->kind))
    return ndim > 0 ? LT_OK : lt_fail("needs a signal of shape {..., samples}, not {}");
  if (ndim >= 2 && x->array.shape[ndim - 1] == 2) return LT_OK;
  return lt_fail("needs complex numbers, of shape {..., n, 2}, not %s; for a real signal, use rfft",
                 lt_describe(x).chars);
}

static lt_status add_dim(lt_shape *shape, int64_t size, bool is_dynamic) {
  LT_TRY(lt_check_rank(shape->ndim + 1));
  shape->sizes[shape->ndim] = size;
  shape->labels[shape->ndim++] = (lt_label){.dynamic = is_dynamic};
  return LT_OK;
}

static lt_status measure_frames(const lt_signal_request *request, lt_shape *shape,
                                const lt_tensor *x) {
  const int dim = shape->ndim - 1;
  const lt_extent n = request->n;
  if (shape->sizes[dim] < n.size)
    return lt_fail("a frame of %" PRId64
                   " does not fit in a signal of shape %s, which is {..., samples}",
                   n.size, lt_describe(x).chars);
  shape->sizes[dim] = (shape->sizes[dim] - n.size) / request->hop.size + 1;
  shape->labels[dim].dynamic |= n.varies || request->hop.varies;
  LT_TRY(add_dim(shape, n.size / 2 + 1, n.varies));
  return add_dim(shape, 2, false);
}

static lt_status measure(const void *args, lt_shape *shape, const lt_tensor *x) {
  const lt_signal_request *request = args;
  LT_TRY(check_signal(request, x));
  const int64_t n = length_for(request, &x->array);
  if (n < 1)
    return lt_fail("the signal needs at least one sample, and shape %s gives none",
                   lt_describe(x).chars);
  *shape = lt_shape_of(x);
  if (request->hop.size > 0) return measure_frames(request, shape, x);
  const int dim = signal_dim(request, shape->ndim);
  if (request->n.size != LT_USUAL_LENGTH) shape->labels[dim].dynamic = request->n.varies;
  shape->sizes[dim] = request->kind == LT_FFT_OF_REALS ? n / 2 + 1 : n;
  if (request->kind == LT_FFT_TO_REALS) shape->ndim--;
  return request->kind == LT_FFT_OF_REALS ? add_dim(shape, 2, false) : LT_OK;
}

static lt_status run(const void *args, const lt_array *out, const lt_array *x) {
  const lt_signal_request *request = args;
  return lt_transform(
      out, x,
      (lt_fourier){request->kind, length_for(request, x), request->hop.size, request->window});
}

lt_status lt_transform_tensor(lt_tensor *result, const lt_tensor *x, lt_signal_request request) {
  const lt_measured how = {measure, run, &request, lt_real_dtype(lt_dtype_of(x)), FFT_COST};
  return lt_run_measured(result, &how, x);
}
