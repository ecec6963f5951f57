// The layers of T.nn that are written in C, and cdist. lua/lutensor/operations/nn.lua has the
// others.
#include "layers/layers.h"

#include <math.h>
#include <string.h>

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"

enum { LARGEST_SETTING = INT32_MAX };

static const lt_tensor *optional_tensor(lt_call *call, int position) {
  return lt_has_arg(call, position) ? lt_arg_tensor(call, position) : NULL;
}

enum { RMS, LAYER };

static int normalise(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor_or_batch(call, 1);
  lt_norm_request request = {.centres = call->variant == LAYER};
  request.weights = optional_tensor(call, 2);
  request.biases = optional_tensor(call, 3);
  // lua/lutensor/grad/rules/layers.lua has the same defaults.
  request.eps = lt_option_number(call, "eps", request.centres ? 1e-5 : 1e-6);
  if (!(request.eps >= 0)) lt_refuse(call, "eps must be a number that is not negative");
  return lt_finish(call, lt_normalise(lt_push_result(call), x, request));
}

// A setting that differs between examples would make sizes dynamic, which is not worth the code.
static int64_t arg_setting(lt_call *call, int index, int64_t least) {
  const int64_t setting = lt_arg_integer(call, index);
  if (lt_arg_varies(call, index)) lt_refuse_value(call, index, "the same for every example");
  if (setting < least || setting > LARGEST_SETTING)
    lt_refuse_value(call, index, least == 0 ? "from 0 to 2^31 - 1" : "from 1 to 2^31 - 1");
  return setting;
}

// One number for both sides, or a list with one for each dim that the window slides along.
static void read_pair(lt_call *call, int index, int dims, int64_t least, int64_t *pair) {
  if (!lua_istable(call->L, index)) {
    pair[0] = pair[1] = arg_setting(call, index, least);
    return;
  }
  const char *wanted = dims == 1 ? "a number" : "a number, or a list of two";
  if (lt_list_length(call->L, index) != dims) lt_refuse_value(call, index, wanted);
  lt_begin_list(call, index, wanted, dims);
  for (int k = 0; k < dims; k++)
    pair[2 - dims + k] = arg_setting(call, lt_push_item(call->L, index, k + 1), least);
  lt_end_list(call);
}

static void read_option_pair(lt_call *call, const char *key, int dims, int64_t *pair) {
  const int index = lt_option(call, key);
  if (index) read_pair(call, index, dims, 1, pair);
}

static void read_padding(lt_call *call, lt_window *window) {
  const int index = lt_option(call, "padding");
  if (!index) return;
  if (lua_type(call->L, index) != LUA_TSTRING) {
    read_pair(call, index, window->dims, 0, window->padding);
  } else if (lt_option_is(call, "padding", "valid", "same")) {
    if (window->stride[0] != 1 || window->stride[1] != 1)
      lt_refuse(call, "padding \"same\" needs a stride of 1");
    window->padding[0] = window->padding[1] = LT_SAME_PADDING;
  }
}

// The variant is the count of dims that the window slides along.
static int convolve(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor_or_batch(call, 1);
  lt_convolution request = {
      .window = {.dims = call->variant, .stride = {1, 1}, .dilation = {1, 1}}};
  request.weights = lt_arg_tensor(call, 2);
  request.biases = optional_tensor(call, 3);
  read_option_pair(call, "stride", call->variant, request.window.stride);
  read_option_pair(call, "dilation", call->variant, request.window.dilation);
  read_padding(call, &request.window);
  const int groups = lt_option(call, "groups");
  request.groups = groups ? arg_setting(call, groups, 1) : 1;
  return lt_finish(call, lt_convolve(lt_push_result(call), x, request));
}

enum { AVERAGE, MAXIMUM };

static int pool(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor_or_batch(call, 1);
  lt_window window = {.dims = 2, .dilation = {1, 1}};
  read_pair(call, 2, 2, 1, window.taps);
  memcpy(window.stride, window.taps, sizeof window.stride);
  read_option_pair(call, "stride", 2, window.stride);
  return lt_finish(call, lt_pool_images(lt_push_result(call), x, window, call->variant == MAXIMUM));
}

static int attention(lt_call *call) {
  const lt_tensor *q = lt_arg_tensor_or_batch(call, 1);
  const lt_tensor *k = lt_arg_tensor_or_batch(call, 2);
  const lt_tensor *v = lt_arg_tensor_or_batch(call, 3);
  const int mask = lt_option(call, "mask");
  lt_attention_request request = {.mask = mask ? lt_arg_tensor_or_batch(call, mask) : NULL};
  request.is_causal = lt_option_flag(call, "causal", false);
  request.scale = lt_option_number(call, "scale", NAN);
  if (lt_option(call, "scale") && !isfinite(request.scale)) lt_refuse(call, "scale must be finite");
  return lt_finish(call, lt_attend(lt_push_result(call), q, k, v, request));
}

static int distances(lt_call *call) {
  const lt_tensor *a = lt_arg_tensor_or_batch(call, 1);
  const lt_tensor *b = lt_arg_tensor_or_batch(call, 2);
  return lt_finish(call, lt_distances(lt_push_result(call), a, b));
}

#define SLIDING "stride padding dilation groups"

const lt_function lt_layer_functions[] = {
    {"layer_norm", "x, [w], [b]", "eps", normalise, LT_INNER, LAYER},
    {"rms_norm", "x, [w]", "eps", normalise, LT_INNER, RMS},
    {"conv1d", "x, w, [b]", SLIDING, convolve, LT_INNER, 1},
    {"conv2d", "x, w, [b]", SLIDING, convolve, LT_INNER, 2},
    {"max_pool2d", "x, size", "stride", pool, LT_INNER, MAXIMUM},
    {"avg_pool2d", "x, size", "stride", pool, LT_INNER, AVERAGE},
    {"attention", "q, k, v", "mask causal scale", attention, LT_INNER, 0},
    {"cdist", "a, b", "", distances, LT_METHOD, 0},
    {0},
};
