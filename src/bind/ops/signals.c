// Fourier transforms.
#include "tensor/signals.h"

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"

static lt_extent arg_positive(lt_call *call, int index) {
  const lt_extent extent = lt_arg_extent(call, index);
  if (extent.size == 0) lt_refuse_value(call, index, "at least 1");
  return extent;
}

static int transform(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor_or_batch(call, 1);
  lt_signal_request request = {.kind = call->variant, .n.size = LT_USUAL_LENGTH};
  if (lt_has_arg(call, 2)) request.n = arg_positive(call, 2);
  return lt_finish(call, lt_transform_tensor(lt_push_result(call), x, request));
}

static const lt_array *option_window(lt_call *call, int64_t n) {
  const int index = lt_option(call, "window");
  if (!index) return NULL;
  const lt_tensor *window = lt_arg_tensor(call, index);
  if (!lt_has_shape(&window->array, 1, &n))
    lt_refuse(call, "window must have shape {%" PRId64 "}, as a frame has, not %s", n,
              lt_describe(window).chars);
  return &window->array;
}

static int stft(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor_or_batch(call, 1);
  lt_signal_request request = {.kind = LT_FFT_OF_REALS, .n = arg_positive(call, 2)};
  const int hop = lt_option(call, "hop");
  request.hop = hop ? arg_positive(call, hop) : (lt_extent){lt_max(1, request.n.size / 4), false};
  request.window = option_window(call, request.n.size);
  return lt_finish(call, lt_transform_tensor(lt_push_result(call), x, request));
}

const lt_function lt_signal_functions[] = {
    {"fft", "z", "", transform, LT_METHOD, LT_FFT_FORWARD},
    {"ifft", "z", "", transform, LT_METHOD, LT_FFT_INVERSE},
    {"rfft", "x, [n]", "", transform, LT_METHOD, LT_FFT_OF_REALS},
    {"irfft", "z, [n]", "", transform, LT_METHOD, LT_FFT_TO_REALS},
    {"stft", "x, n", "hop window", stft, LT_METHOD, 0},
    {0},
};
