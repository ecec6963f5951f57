// Operations along a dim.
#include "tensor/along.h"

#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "compute/series/series.h"
#include "ragged/index.h"
#include "ragged/series.h"

static int push_along(lt_call *call, const lt_tensor *x, int dim_position, lt_along how) {
  const int dim = lt_optional_dim(call, dim_position, x, -1);
  return lt_finish(call, lt_along_tensor(lt_push_result(call), how, x, dim));
}

static int along(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  const bool descending = lt_option_flag(call, "descending", false);
  return push_along(call, x, 2, (lt_along){.op = call->variant, .descending = descending});
}

static int ranks(lt_call *call) {
  static const char *const ties[] = {
      [LT_TIES_AVERAGE] = "average", [LT_TIES_MIN] = "min",     [LT_TIES_MAX] = "max",
      [LT_TIES_DENSE] = "dense",     [LT_TIES_FIRST] = "first", NULL};
  const lt_tensor *x = lt_arg_operand(call, 1);
  const int given = lt_option(call, "ties");
  const lt_along how = {LT_RANKS,
                        .ties = given ? lt_arg_choice(call, given, ties) : LT_TIES_AVERAGE};
  return push_along(call, x, 2, how);
}

static const char *const statistics[] = {
    [LT_ROLLING_SUM] = "sum", [LT_ROLLING_MEAN] = "mean", [LT_ROLLING_MIN] = "min",
    [LT_ROLLING_MAX] = "max", [LT_ROLLING_STD] = "std",   NULL};

static int rolling(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  lt_rolling how = {.statistic = lt_arg_choice(call, 2, statistics)};
  how.window = lt_arg_integer(call, 3);
  if (how.window < 1) lt_refuse_value(call, 3, "at least 1");
  const int given = lt_option(call, "min_count");
  how.min_count = given ? lt_arg_extent(call, given).size : how.window;
  if (how.min_count > how.window) lt_refuse_value(call, given, "no more than the window");
  return push_along(call, x, 4, (lt_along){LT_ROLLING, .rolling = how});
}

static int ewm(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  const double alpha = lt_arg_number(call, 2);
  if (!lt_is_valid_alpha(alpha)) lt_refuse_value(call, 2, "above 0 and at most 1");
  return push_along(call, x, 3, (lt_along){LT_EWM, .alpha = alpha});
}

static int topk(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  lt_extent k = lt_arg_extent(call, 2);
  int dim = lt_optional_dim(call, 3, x, -1);
  bool largest = lt_option_flag(call, "largest", true);
  lt_tensor *values = lt_push_result(call);
  lt_tensor *positions = lt_push_result(call);
  lt_check(call, lt_top_positions(positions, x, k, dim, largest));
  lt_check(call, lt_gather_any(values, x, dim, positions));
  return 2;
}

const lt_function lt_along_functions[] = {
    {"cumsum", "x, [dim]", "", along, LT_METHOD, LT_CUMSUM},
    {"cumprod", "x, [dim]", "", along, LT_METHOD, LT_CUMPROD},
    {"cummax", "x, [dim]", "", along, LT_METHOD, LT_CUMMAX},
    {"cummin", "x, [dim]", "", along, LT_METHOD, LT_CUMMIN},
    {"diff", "x, [dim]", "", along, LT_METHOD, LT_DIFF},
    {"softmax", "x, [dim]", "", along, LT_METHOD, LT_SOFTMAX},
    {"log_softmax", "x, [dim]", "", along, LT_METHOD, LT_LOG_SOFTMAX},
    {"sort", "x, [dim]", "descending", along, LT_METHOD, LT_SORT},
    {"argsort", "x, [dim]", "descending", along, LT_METHOD, LT_ARGSORT},
    {"topk", "x, k, [dim]", "largest", topk, LT_METHOD, 0},
    {"ranks", "x, [dim]", "ties", ranks, LT_METHOD, 0},
    {"fill_forward", "x, [dim]", "", along, LT_METHOD, LT_FILL_FORWARD},
    {"rolling", "x, op, window, [dim]", "min_count", rolling, LT_METHOD, 0},
    {"ewm", "x, alpha, [dim]", "", ewm, LT_METHOD, 0},
    {0},
};

// For a k that differs between the examples: the start of each one's whole order.
static int topk_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const lt_each k = lt_arg_each_size(call, 2);
  const int dim = lt_optional_dim(call, 3, x, -1);
  const lt_along how = {LT_ARGSORT, .descending = lt_option_flag(call, "largest", true)};
  const int64_t examples = lt_example_count(call);
  lt_tensor *order = lt_temporary(call);
  lt_tensor *values = lt_push_result(call);
  lt_tensor *positions = lt_push_result(call);
  lt_check(call, lt_along_tensor(order, how, x, dim));
  lt_check(call, lt_narrow_batch(positions, order, dim, lt_same_for_each(1), k, examples));
  lt_check(call, lt_gather_any(values, x, dim, positions));
  return 2;
}

static int rolling_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  lt_each_rolling how = {.statistic = lt_arg_choice(call, 2, statistics)};
  how.window = lt_arg_each(call, 3);
  const int given = lt_option(call, "min_count");
  how.min_count = given ? lt_arg_each_size(call, given) : how.window;
  const int dim = lt_optional_dim(call, 4, x, -1);
  const int64_t examples = lt_example_count(call);
  return lt_finish(call, lt_rolling_batch(lt_push_result(call), x, dim, how, examples));
}

static int ewm_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const lt_tensor *alphas = lt_arg_each_scalar(call, 2);
  const int dim = lt_optional_dim(call, 3, x, -1);
  return lt_finish(call, lt_ewm_batch(lt_push_result(call), x, dim, alphas));
}

const lt_batch_function lt_along_batch_functions[] = {
    {"rolling", rolling_of_batches},
    {"ewm", ewm_of_batches},
    {"topk", topk_of_batches},
    {0},
};
