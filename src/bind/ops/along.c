// Operations along a dim.
#include "tensor/along.h"

#include "bind/args/options.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"

static int along(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  int dim = lt_optional_dim(call, 2, x, -1);
  bool descending = lt_option_flag(call, "descending", false);
  return lt_finish(call, lt_along_tensor(lt_push_result(call), call->variant, x, dim, descending));
}

static int topk(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  lt_extent k = lt_arg_extent(call, 2);
  int dim = lt_optional_dim(call, 3, x, -1);
  bool largest = lt_option_flag(call, "largest", true);
  lt_tensor *values = lt_push_result(call);
  lt_tensor *positions = lt_push_result(call);
  lt_check(call, lt_topk(values, positions, x, k, dim, largest));
  return 2;
}

const lt_function lt_along_functions[] = {
    {"cumsum", "x, [dim]", "", along, LT_METHOD, LT_CUMSUM},
    {"cumprod", "x, [dim]", "", along, LT_METHOD, LT_CUMPROD},
    {"diff", "x, [dim]", "", along, LT_METHOD, LT_DIFF},
    {"softmax", "x, [dim]", "", along, LT_METHOD, LT_SOFTMAX},
    {"log_softmax", "x, [dim]", "", along, LT_METHOD, LT_LOG_SOFTMAX},
    {"sort", "x, [dim]", "descending", along, LT_METHOD, LT_SORT},
    {"argsort", "x, [dim]", "descending", along, LT_METHOD, LT_ARGSORT},
    {"topk", "x, k, [dim]", "largest", topk, LT_METHOD, 0},
    {0},
};
