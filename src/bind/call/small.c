// These calls need no plan, no lt_call and no sigsetjmp: the operands go straight to their loop.
#include "bind/call/small.h"

#include <math.h>

#include "array/overlap.h"
#include "bind/call/collector.h"
#include "compute/map.h"
#include "tensor/small_write.h"

enum {
  MOST_OPERANDS = 3,
  REPEATS = 256, // of a Lua number, which the loop takes as a vector
};

typedef struct {
  lt_op op;
  int count;                             // of operands
  const lt_array *arrays[MOST_OPERANDS]; // NULL for a Lua number
  const lt_array *model;                 // the first that has the dtype of the loop
  bool has_numbers;
  lt_cell numbers[MOST_OPERANDS]; // in that dtype
} small_call;

static bool is_small(const lt_array *array) {
  return lt_numel(array) < LT_SMALL_BELOW && lt_is_contiguous(array);
}

static bool is_simple(const lt_box *box) {
  const lt_tensor *t = &box->tensor;
  const bool is_bare = !t->names && !t->sizes && !t->weak;
  return !box->freed && is_bare && !lt_is_deferred(t) && is_small(&t->array);
}

static bool is_condition(lt_op op, int operand) {
  return lt_operand_dtype(op, operand, LT_FLOAT64) == LT_BOOL;
}

static bool find_tensors(small_call *call, lua_State *L, const lt_context *context) {
  call->model = NULL;
  for (int k = 0; k < call->count; k++) {
    const lt_box *box = lt_to_box(L, context, k + 1);
    if (box && !is_simple(box)) return false;
    call->arrays[k] = box ? &box->tensor.array : NULL;
    if (!call->model && !is_condition(call->op, k)) call->model = call->arrays[k];
  }
  return call->model != NULL;
}

// Whether the operation works in its operands' own dtype, and cannot fail.
static bool is_direct(lt_op op, lt_dtype dtype) {
  return lt_kernels.map[op][dtype] && !lt_map_can_fail(op, dtype);
}

// Reads a Lua number, if it simply takes the dtype of the tensors.
static bool read_number(small_call *call, lua_State *L, int operand, lt_dtype dtype) {
  if (dtype == LT_BOOL || lua_type(L, operand + 1) != LUA_TNUMBER) return false;
  const bool may_warn = call->op == LT_OP_sub && lt_dtype_kind(dtype) == LT_KIND_UNSIGNED;
  const double number = lua_tonumber(L, operand + 1);
  const bool is_exact = fabs(number) < 0x1p53 || isinf(number); // an integer may have been rounded
  if (may_warn || !is_exact) return false;
  call->has_numbers = true;
  call->numbers[operand].u = 0;
  return lt_scalar_store(lt_number(number), dtype, &call->numbers[operand]) == LT_OK;
}

static bool fit_operands(small_call *call, lua_State *L) {
  const lt_array *model = call->model;
  call->has_numbers = false;
  for (int k = 0; k < call->count; k++) {
    const lt_array *array = call->arrays[k];
    const lt_dtype dtype = lt_operand_dtype(call->op, k, model->dtype);
    if (!array && !read_number(call, L, k, dtype)) return false;
    if (array && array->dtype != dtype) return false;
    if (array && array != model && !lt_has_shape(array, model->ndim, model->shape)) return false;
  }
  return true;
}

static void run(const small_call *call, const lt_array *out) {
  const lt_dtype dtype = call->model->dtype;
  const int64_t count = lt_numel(out);
  const int64_t step = call->has_numbers ? lt_min(REPEATS, count) : count;
  lt_cell repeated[MOST_OPERANDS][REPEATS];
  for (int k = 0; k < call->count; k++)
    if (!call->arrays[k]) lt_fill_run(repeated[k], dtype, call->numbers[k], step);
  for (int64_t at = 0; at < count; at += step) {
    const void *in[MOST_OPERANDS];
    for (int k = 0; k < call->count; k++)
      in[k] = call->arrays[k] ? lt_element(call->arrays[k], at) : (char *)repeated[k];
    lt_kernels.map[call->op][dtype](lt_element(out, at), in, lt_min(step, count - at));
  }
}

static bool run_to_new(const small_call *call, lua_State *L, lt_context *context) {
  context->busy = true; // a finaliser that frees an operand must leave its memory for now
  lt_pace_collector(L, context);
  lt_box *box = lt_push_box(L, context);
  context->busy = false;
  if (!box) return false;
  const lt_array *model = call->model;
  const lt_dtype dtype = lt_result_dtype(call->op, model->dtype);
  if (lt_array_new(&box->tensor.array, dtype, model->ndim, model->shape) != LT_OK) {
    lua_pop(L, 1);
    return false;
  }
  run(call, &box->tensor.array);
  return true;
}

// `index` is that of the target.
static bool run_into(const small_call *call, lua_State *L, const lt_context *context, int index) {
  const lt_box *box = lt_to_box(L, context, index);
  if (!box || !is_simple(box) || context->mode == LT_TAPING) return false;
  const lt_array *target = &box->tensor.array;
  const lt_array *model = call->model;
  if (target->dtype != lt_result_dtype(call->op, model->dtype)) return false;
  if (!lt_has_shape(target, model->ndim, model->shape)) return false;
  if (lt_has_mark(target->storage, LT_GUARDED | LT_AWAITED)) return false;
  for (int k = 0; k < call->count; k++) {
    const lt_array *operand = call->arrays[k];
    if (!operand || lt_same_elements(target, operand)) continue;
    if (lt_may_overlap(target, operand)) return false;
  }
  run(call, target);
  lua_pushvalue(L, index);
  return true;
}

// For a call whose last argument may be {out = target}.
static bool run_into_out(const small_call *call, lua_State *L, const lt_context *context) {
  const int options = lua_gettop(L);
  if (!lua_istable(L, options)) return false;
  lua_pushnil(L);
  if (lua_next(L, options) && lt_equals_string(L, -2, "out")) {
    const int target = lua_gettop(L);
    lua_pushvalue(L, -2);
    const bool has_other_keys = lua_next(L, options);
    if (!has_other_keys && run_into(call, L, context, target)) return true;
  }
  lua_settop(L, options);
  return false;
}

// As on the general route, a float's power of 2 is its square.
static void simplify_power(small_call *call, lua_State *L) {
  if (call->op != LT_OP_pow || lt_number_or_zero(L, 2) != 2) return;
  call->op = LT_OP_square;
  call->count = 1;
}

bool lt_try_small(lua_State *L, const lt_entry *entry) {
  small_call call;
  call.op = entry->function.variant;
  call.count = lt_ops[call.op].operands;
  // Lua passes a unary metamethod its operand twice.
  const int extra = lt_has_flag(entry, LT_METAMETHOD) ? 0 : lua_gettop(L) - call.count;
  const bool may_have_out = extra == 1 && !lt_has_flag(entry, LT_IN_PLACE);
  if (call.count > MOST_OPERANDS || (extra != 0 && !may_have_out)) return false;
  if (!find_tensors(&call, L, entry->context)) return false;
  if (!is_direct(call.op, call.model->dtype) || !fit_operands(&call, L)) return false;
  simplify_power(&call, L);
  if (may_have_out) return run_into_out(&call, L, entry->context);
  if (lt_has_flag(entry, LT_IN_PLACE)) return run_into(&call, L, entry->context, 1);
  return run_to_new(&call, L, entry->context);
}
