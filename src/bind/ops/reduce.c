// Reductions.
#include "tensor/reduce.h"

#include "bind/args/options.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"

static lt_reduced_dims arg_reduced_dims(lt_call *call, int position, const lt_tensor *x) {
  lt_reduced_dims reduced = {.whole = !lt_has_arg(call, position)};
  reduced.dims = reduced.whole ? lt_all_dims(lt_ndim(x)) : lt_arg_dim_set(call, position, x);
  reduced.keepdim = lt_option_flag(call, "keepdim", false);
  return reduced;
}

// `empty` is room for the option of that name, which the result then points to.
static lt_reduce_options reduce_options(lt_call *call, lt_scalar *empty) {
  int given = lt_option(call, "empty");
  if (given) *empty = lt_arg_scalar(call, given);
  return (lt_reduce_options){.skipnan = lt_option_flag(call, "skipnan", false),
                             .empty = given ? empty : NULL,
                             .correction = lt_option_number(call, "correction", 0)};
}

static int reduce(lt_call *call) {
  const lt_tensor *x = lt_arg_deferred_operand(call, 1);
  lt_reduced_dims dims = arg_reduced_dims(call, 2, x);
  lt_scalar empty;
  lt_reduce_options options = reduce_options(call, &empty);
  const lt_timing timing = lt_timing_of(call);
  lt_tensor *result = lt_push_target(call);
  return lt_finish(call, lt_reduce_tensor(result, call->variant, x, dims, &options, timing));
}

static int push_quantile(lt_call *call, const lt_tensor *x, const lt_tensor *q,
                         lt_reduced_dims dims) {
  lt_scalar empty;
  lt_reduce_options options = reduce_options(call, &empty);
  return lt_finish(call, lt_quantile_tensor(lt_push_target(call), x, q, dims, &options));
}

static int median(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  lt_reduced_dims dims = arg_reduced_dims(call, 2, x);
  lua_pushnumber(call->L, 0.5);
  const lt_tensor *half = lt_arg_operand(call, lua_gettop(call->L));
  return push_quantile(call, x, half, dims);
}

static int quantile(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  lt_reduced_dims dims = arg_reduced_dims(call, 3, x);
  const lt_tensor *q = lt_arg_operand(call, 2);
  return push_quantile(call, x, q, dims);
}

#define OPTIONS "keepdim skipnan empty out"
#define ROW(name, result, options, help)                                                           \
  {#name, "x, [dims]", OPTIONS options, reduce, LT_METHOD, LT_REDUCE_##name},

const lt_function lt_reduce_functions[] = {
    // clang-format off
    LT_REDUCTIONS(ROW)
    // clang-format on
    {"median", "x, [dims]", OPTIONS, median, LT_METHOD, 0},
    {"quantile", "x, q, [dims]", OPTIONS, quantile, LT_METHOD, 0},
    {0},
};
