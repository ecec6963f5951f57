// These calls need no plan, no lt_call and no sigsetjmp: the operands go straight to their loop.
#include "bind/call/small.h"

#include <math.h>

#include "bind/call/collector.h"
#include "compute/map.h"

enum { MOST_ELEMENTS = 256, MOST_OPERANDS = 2 };

// Whether the operation works in its operands' own dtype, and cannot fail.
static bool is_direct(lt_op op, lt_dtype dtype) {
  if (op == LT_OP_pow || dtype == LT_BOOL || !lt_kernels.map[op][dtype]) return false;
  return lt_ops[op].rule != LT_RULE_LOGIC && !lt_map_can_fail(op, dtype);
}

// Whether it is plain and contiguous, and has the dtype and shape of `model`, unless that is NULL.
static bool is_simple(const lt_box *box, const lt_array *model) {
  const lt_tensor *t = &box->tensor;
  if (box->freed || t->names || t->sizes || lt_is_deferred(t)) return false;
  if (model && t->array.dtype != model->dtype) return false;
  if (model && !lt_has_shape(&t->array, model->ndim, model->shape)) return false;
  return lt_is_contiguous(&t->array);
}

// Fills `values` with a Lua number, once for each element of `model`, if its dtype holds that.
static bool repeat_number(lua_State *L, int index, const lt_array *model, lt_cell *values) {
  const lt_scalar number = lt_number(lua_tonumber(L, index));
  const bool is_exact = fabs(number.as.f) < 0x1p53; // a larger integer may have been rounded
  if (!is_exact || !lt_scalar_fits(number, model->dtype)) return false;
  lt_cell cell = {.u = 0};
  lt_kernels.cast[LT_FLOAT64][model->dtype](&cell, &number.as, 1);
  lt_fill_run(values, model->dtype, cell, lt_numel(model));
  return true;
}

static bool push_result(lua_State *L, lt_context *context, lt_op op, const lt_array *model,
                        const void **operands) {
  context->busy = true; // a finaliser that frees an operand must leave its memory for now
  lt_pace_collector(L, context);
  lt_box *box = lt_push_box(L, context);
  context->busy = false;
  if (!box) return false;
  lt_array *result = &box->tensor.array;
  const lt_dtype dtype = lt_result_dtype(op, model->dtype);
  if (lt_array_new(result, dtype, model->ndim, model->shape) != LT_OK) {
    lua_pop(L, 1);
    return false;
  }
  lt_kernels.map[op][model->dtype](result->data, operands, lt_numel(model));
  return true;
}

bool lt_try_small(lua_State *L, const lt_entry *entry) {
  const lt_op op = entry->function.variant;
  const int count = lt_ops[op].operands;
  if (count > MOST_OPERANDS) return false;
  // Lua passes a unary metamethod its operand twice.
  if (lua_gettop(L) != count && !lt_has_flag(entry, LT_METAMETHOD)) return false;

  const void *operands[MOST_OPERANDS];
  const lt_array *model = NULL; // a tensor among the operands
  int number = 0;               // the index of the one operand that is a Lua number, or 0
  for (int index = 1; index <= count; index++) {
    const lt_box *box = lt_to_box(L, entry->context, index);
    if (box) {
      if (!is_simple(box, model)) return false;
      model = &box->tensor.array;
      operands[index - 1] = model->data;
    } else {
      if (number || lua_type(L, index) != LUA_TNUMBER) return false;
      number = index;
    }
  }
  if (!model || lt_numel(model) > MOST_ELEMENTS || !is_direct(op, model->dtype)) return false;

  lt_cell repeated[MOST_ELEMENTS];
  if (number) {
    const bool may_warn = op == LT_OP_sub && lt_dtype_kind(model->dtype) == LT_KIND_UNSIGNED;
    if (may_warn || !repeat_number(L, number, model, repeated)) return false;
    operands[number - 1] = repeated;
  }
  return push_result(L, entry->context, op, model, operands);
}
