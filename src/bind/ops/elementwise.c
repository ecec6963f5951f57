// Elementwise functions, their in-place forms, and the operators.
#include "tensor/elementwise.h"

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/call/binding.h"
#include "ragged/join.h"
#include "tensor/join.h"
#include "tensor/reduce.h"

static const lt_tensor *optional_operand(lt_call *call, int position) {
  return lt_has_arg(call, position) ? lt_arg_deferred_operand(call, position) : NULL;
}

static const lt_tensor *tolerance(lt_call *call, const char *key, double otherwise) {
  lua_pushnumber(call->L, lt_option_number(call, key, otherwise));
  return lt_arg_operand(call, lua_gettop(call->L));
}

static void read_isclose_operands(lt_call *call, const lt_tensor **operands) {
  operands[0] = lt_arg_deferred_operand(call, 1);
  operands[1] = lt_arg_deferred_operand(call, 2);
  operands[2] = tolerance(call, "rtol", 1e-5);
  operands[3] = tolerance(call, "atol", 1e-8);
}

static int clamp(lt_call *call) {
  const lt_tensor *x = optional_operand(call, 1);
  const lt_tensor *low = optional_operand(call, 2);
  const lt_tensor *high = optional_operand(call, 3);
  if (!x) x = lt_arg_deferred_operand(call, 1); // which refuses the nil
  return lt_finish(call, lt_clamp(lt_push_target(call), x, low, high, lt_timing_of(call)));
}

// For an unsigned x, x - x:mean() is usually a float. But if the mean happens to be whole, the
// result keeps the dtype of x and wraps around, which is easy to miss.
static void warn_of_wrapping(lt_call *call, const lt_tensor *const *operands) {
  bool wraps;
  lt_check(call, lt_difference_wraps(&wraps, operands));
  if (!wraps) return;
  const lt_tensor *x = operands[0]->weak ? operands[1] : operands[0];
  lt_warn(call,
          "a difference is below zero, so it wraps around in %s; convert to a float first, with "
          "x:to \"float64\"",
          lt_dtype_name(lt_dtype_of(x)));
}

static int elementwise(lt_call *call) {
  const lt_op op = call->variant;
  if (op == LT_OP_clamp) return clamp(call);
  const lt_tensor *operands[LT_MAX_OPERANDS] = {0};
  if (op == LT_OP_isclose)
    read_isclose_operands(call, operands);
  else
    for (int k = 0; k < lt_ops[op].operands; k++)
      operands[k] = lt_arg_deferred_operand(call, k + 1);
  if (op == LT_OP_sub) warn_of_wrapping(call, operands);
  const lt_timing timing = lt_timing_of(call);
  lt_tensor *replaced;
  lt_tensor *result = lt_push_whole_target(call, &replaced);
  const lt_status status = lt_elementwise(result, op, operands, timing);
  if (replaced && status == LT_OK) {
    const lt_tensor old = *replaced;
    *replaced = *result;
    *result = old;
  }
  return lt_finish(call, status);
}

static int allclose(lt_call *call) {
  const lt_tensor *operands[LT_MAX_OPERANDS];
  read_isclose_operands(call, operands);
  lt_tensor *close = lt_temporary(call);
  lt_check(call, lt_elementwise(close, LT_OP_isclose, operands, lt_timing_of(call)));
  lt_reduced_dims all = {.dims = lt_all_dims(lt_ndim(close)), .whole = true};
  return lt_finish(call, lt_reduce_tensor(lt_push_result(call), LT_REDUCE_all, close, all,
                                          &(lt_reduce_options){0}, LT_NOW));
}

static int equal(lt_call *call) {
  bool same = false;
  const lt_box *a = lt_arg_deferred_box(call, 1);
  const lt_box *b = a ? lt_arg_deferred_box(call, 2) : NULL;
  if (b) lt_check(call, lt_equal(&same, &a->tensor, &b->tensor));
  lua_pushboolean(call->L, same);
  return 1;
}

// For < and <=. Lua makes a boolean of whatever this gives, so there must be just one answer.
static int order(lt_call *call) {
  const lt_tensor *operands[] = {lt_arg_operand(call, 1), lt_arg_operand(call, 2)};
  if (lt_is_batch(operands[0]) || lt_is_batch(operands[1]))
    lt_refuse(call, "a batch has an answer for each example; use lt, le, gt or ge, and T.cond");
  for (int k = 0; k < 2; k++)
    if (lt_numel(&operands[k]->array) != 1)
      lt_refuse(call,
                "needs one element on each side, not %s; to compare elementwise, use lt, le, "
                "gt or ge",
                lt_value_text(call, k + 1).chars);
  lt_tensor *answer = lt_temporary(call);
  lt_check(call, lt_elementwise(answer, call->variant, operands, LT_NOW));
  lua_pushboolean(call->L, *answer->array.data);
  return 1;
}

static int concatenate_text(lt_call *call) {
  lua_State *L = call->L;
  for (int k = 1; k <= 2; k++) {
    const bool pushed_tostring = lt_arg_box(call, k) && luaL_getmetafield(L, k, "__tostring");
    lua_pushvalue(L, k);
    if (pushed_tostring) lt_call_back(call, 1, 1);
  }
  lua_concat(L, 2);
  return 1;
}

static int concatenate(lt_call *call) {
  if (lua_type(call->L, 1) == LUA_TSTRING || lua_type(call->L, 2) == LUA_TSTRING)
    return concatenate_text(call);
  const lt_tensor *parts[] = {lt_arg_tensor(call, 1), lt_arg_tensor(call, 2)};
  if (parts[0]->array.ndim == 0 || parts[1]->array.ndim == 0)
    lt_refuse(call, "a scalar has no dim to join along; put it in a list, as in x .. {3}");
  return lt_finish(call, lt_cat(lt_push_result(call), parts, 2, 0));
}

// Each row of the op table gives a function, and a form that writes to its first argument.
#define OP_FUNCTIONS(name, operands, parameters, options, ...)                                     \
  {#name, parameters, options "out", elementwise, LT_METHOD | LT_ELEMENTWISE, LT_OP_##name},       \
      {#name "_", parameters, options, elementwise, LT_METHOD | LT_IN_PLACE, LT_OP_##name},
// The extra step lets LT_FORM_... expand into several arguments before they are counted.
#define EXPANDED_ROW(...) OP_FUNCTIONS(__VA_ARGS__)
#define ROW(name, form, ...) EXPANDED_ROW(name, LT_FORM_##form, 0)

#define ACTIVATION(name, op)                                                                       \
  { name, "x", NULL, elementwise, LT_INNER | LT_ELEMENTWISE, LT_OP_##op }

#define OPERATOR(event, name)                                                                      \
  { "__" #event ":" #name, "a, b", NULL, elementwise, LT_METAMETHOD | LT_ELEMENTWISE, LT_OP_##name }

const lt_function lt_elementwise_functions[] = {
    // clang-format off
    LT_PUBLIC_OPS(ROW)
    // clang-format on
    ACTIVATION("gelu", gelu),
    ACTIVATION("gelu_tanh:gelu", gelu_tanh),
    ACTIVATION("silu", silu),
    {"allclose", "a, b", "rtol atol", allclose, LT_METHOD, 0},
    OPERATOR(add, add),
    OPERATOR(sub, sub),
    OPERATOR(mul, mul),
    OPERATOR(div, div),
    OPERATOR(mod, mod),
    OPERATOR(pow, pow),
    OPERATOR(idiv, idiv),
    OPERATOR(band, bitwise_and),
    OPERATOR(bor, bitwise_or),
    OPERATOR(bxor, bitwise_xor),
    OPERATOR(shl, shift_left),
    OPERATOR(shr, shift_right),
    // Lua passes the operand of a unary operator twice.
    {"__unm:neg", "x, [x]", NULL, elementwise, LT_METAMETHOD | LT_ELEMENTWISE, LT_OP_neg},
    {"__bnot:bitwise_not", "x, [x]", NULL, elementwise, LT_METAMETHOD | LT_ELEMENTWISE,
     LT_OP_bitwise_not},
    {"__eq:==", "a, b", NULL, equal, LT_METAMETHOD, 0},
    {"__lt:<", "a, b", NULL, order, LT_METAMETHOD, LT_OP_lt},
    {"__le:<=", "a, b", NULL, order, LT_METAMETHOD, LT_OP_le},
    {"__concat:cat", "a, b", NULL, concatenate, LT_METAMETHOD, 0},
    {0},
};

static int concatenate_batches(lt_call *call) {
  const lt_tensor *parts[] = {lt_arg_ragged(call, 1), lt_arg_ragged(call, 2)};
  if (lt_ndim(parts[0]) == 0) lt_leave(call, LT_PER_EXAMPLE);
  const int64_t examples = lt_example_count(call);
  return lt_finish(call, lt_cat_batches(lt_push_result(call), parts, 2, 0, examples));
}

const lt_batch_function lt_elementwise_batch_functions[] = {
    {"__concat", concatenate_batches},
    {0},
};
