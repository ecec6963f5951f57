// Elementwise calls on small tensors of one shape and dtype, which need no plan.
#include <math.h>

#include "bind/call/call.h"
#include "bind/call/collector.h"
#include "compute/map.h"

enum { MOST_ELEMENTS = 256 };

// The operations of one or two operands that work in their operands' dtype.
static bool is_direct(lt_op op, lt_dtype dtype) {
  const lt_op_rule rule = lt_ops[op].rule;
  if (op == LT_OP_pow || dtype == LT_BOOL || !lt_kernels.map[op][dtype]) return false;
  return rule != LT_RULE_LOGIC && !lt_map_can_fail(op, dtype);
}

// `like` is the first tensor among the operands, if there has been one.
static const lt_array *simple_array(const lt_box *box, const lt_array *like) {
  const lt_tensor *t = &box->tensor;
  if (box->freed || t->names || t->sizes || t->deferred) return NULL;
  if (like && (t->array.dtype != like->dtype || !lt_has_shape(&t->array, like->ndim, like->shape)))
    return NULL;
  return lt_is_contiguous(&t->array) ? &t->array : NULL;
}

static bool repeat_number(lua_State *L, int index, const lt_array *like, lt_cell *values) {
  const lt_scalar number = lt_number(lua_tonumber(L, index));
  lt_cell cell = {.u = 0};
  if (!(fabs(number.as.f) < 0x1p53) || !lt_scalar_fits(number, like->dtype)) return false;
  lt_kernels.cast[LT_FLOAT64][like->dtype](&cell, &number.as, 1);
  lt_fill_run(values, like->dtype, cell, lt_numel(like));
  return true;
}

bool lt_try_small(lua_State *L, const lt_entry *entry) {
  const lt_op op = entry->function.variant;
  const int count = lt_ops[op].operands;
  if (count > 2 || (lua_gettop(L) != count && !(entry->function.flags & LT_METAMETHOD)))
    return false;
  const lt_array *like = NULL;
  const void *operands[2];
  int number = 0;
  for (int k = 1; k <= count; k++) {
    const lt_box *box = lt_to_box(L, entry->context, k);
    if (!box && (number || lua_type(L, k) != LUA_TNUMBER)) return false;
    if (box && !(like = simple_array(box, like))) return false;
    if (box)
      operands[k - 1] = like->data;
    else
      number = k;
  }
  if (!like || lt_numel(like) > MOST_ELEMENTS || !is_direct(op, like->dtype)) return false;
  const bool may_warn = number && op == LT_OP_sub && lt_dtype_kind(like->dtype) == LT_KIND_UNSIGNED;
  if (may_warn) return false;
  lt_cell repeated[MOST_ELEMENTS];
  if (number && !repeat_number(L, number, like, repeated)) return false;
  if (number) operands[number - 1] = repeated;

  lt_context *context = entry->context;
  context->busy = true; // a finaliser that frees an operand must leave its memory for now
  lt_pace_collector(L, context);
  lt_array *result = &lt_push_box(L, context)->tensor.array;
  context->busy = false;
  if (lt_array_new(result, lt_result_dtype(op, like->dtype), like->ndim, like->shape) != LT_OK)
    return lua_pop(L, 1), false;
  lt_kernels.map[op][like->dtype](result->data, operands, lt_numel(like));
  return true;
}
