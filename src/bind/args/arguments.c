// Reading tensors, lists and single values.
#include "bind/args/arguments.h"

#include <string.h>

#include "array/foreign.h"
#include "base/interrupt.h"
#include "bind/args/lists.h"
#include "bind/call/scope.h"
#include "bind/call/values.h"
#include "tensor/defer.h"
#include "tensor/index.h"

static lt_box *box_as_it_is(lt_call *call, int index) {
  lt_box *box = lt_to_box(call->L, call->context, index);
  if (box && box->freed)
    lt_refuse(call, box->abandoned
                        ? "this tensor was never stored, since its fused function did not return it"
                        : "this tensor was released by free()");
  return box && lt_is_batch(&box->tensor) ? lt_narrow_to_scope(call, index, box) : box;
}

lt_box *lt_arg_box(lt_call *call, int index) {
  lt_box *box = box_as_it_is(call, index);
  if (box && box->tensor.deferred) lt_check(call, lt_realise(&box->tensor));
  return box;
}

const lt_tensor *lt_arg_deferred(lt_call *call, int index) {
  const lt_box *box = box_as_it_is(call, index);
  return box ? &box->tensor : lt_arg_operand(call, index);
}

static const lt_tensor *convert(lt_call *call, int index, lt_dtype list_dtype) {
  lt_scalar value;
  bool is_value = lt_to_scalar(call, index, &value);
  if (!is_value && !lua_istable(call->L, index))
    lt_refuse_value(call, index, "a tensor, a number, a boolean or a list");
  lt_tensor *converted = lt_temporary(call);
  if (is_value)
    lt_check(call, lt_tensor_of_value(converted, value));
  else
    lt_read_nested(call, index, list_dtype, converted);
  return converted;
}

const lt_tensor *lt_arg_shareable(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  return box ? &box->tensor : convert(call, index, LT_NO_DTYPE);
}

const lt_tensor *lt_arg_tensor(lt_call *call, int index) {
  const lt_tensor *tensor = lt_arg_shareable(call, index);
  if (lt_is_batch(tensor)) lt_leave(call, LT_PER_EXAMPLE);
  return tensor;
}

const lt_tensor *lt_arg_source(lt_call *call, int index, lt_dtype dtype) {
  lt_box *box = lt_arg_box(call, index);
  if (box) return &box->tensor;
  lt_scalar value;
  if (call->values_used == LT_MAX_OPERANDS || !lt_to_scalar(call, index, &value))
    return convert(call, index, dtype);
  lt_tensor *tensor = &call->values[call->values_used].tensor;
  lt_cell *cell = &call->values[call->values_used++].cell;
  *cell = value.as;
  *tensor = (lt_tensor){.array = {.data = (char *)cell, .dtype = value.dtype}, .weak = true};
  return tensor;
}

const lt_tensor *lt_arg_operand(lt_call *call, int index) {
  return lt_arg_source(call, index, LT_NO_DTYPE);
}

const lt_tensor *lt_arg_keys(lt_call *call, int index, const lt_tensor *x) {
  return lt_arg_source(call, index, lt_is_float(lt_dtype_of(x)) ? lt_dtype_of(x) : LT_NO_DTYPE);
}

lt_tensor *lt_arg_target(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  if (!box) lt_refuse_value(call, index, "a tensor to write to");
  if (box->narrowed)
    lt_refuse(
        call,
        "a batch from outside cond, while_loop or scan cannot be written to; return a new value");
  lt_check(call, lt_prepare_write(&box->tensor.array));
  call->holds_interrupts = call->holds_interrupts || lt_hold_interrupts();
  return &box->tensor;
}

const lt_tensor *lt_arg_batch(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  if (!box || !lt_is_batch(&box->tensor)) lt_refuse_value(call, index, "a batch");
  return &box->tensor;
}

int64_t lt_begin_list(lt_call *call, int index, const char *wanted, int64_t most) {
  lua_State *L = call->L;
  if (!lua_istable(L, index)) lt_refuse_value(call, index, wanted);
  int64_t length = lt_list_length(L, index);
  if (length > most)
    lt_refuse(call, "%s has %" PRId64 " entries, and the limit is %" PRId64,
              lt_subject(call, index).chars, length, most);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
    if (lua_type(L, -2) != LUA_TNUMBER || lua_tonumber(L, -2) < 1 ||
        lua_tonumber(L, -2) > (double)length)
      lt_refuse(call, "%s must be %s, but it has the key %s", lt_subject(call, index).chars, wanted,
                lt_value_text(call, -2).chars);
  call->list = index;
  return length;
}

const lt_tensor *const *lt_arg_tensors(lt_call *call, int index, int64_t *count) {
  *count = lt_begin_list(call, index, "a list of tensors", LT_LONGEST_LIST);
  const lt_tensor **tensors = lt_scratch(call, *count, sizeof(const lt_tensor *));
  for (int64_t i = 0; i < *count; i++) {
    tensors[i] = lt_arg_tensor(call, lt_push_item(call->L, index, i + 1));
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  return tensors;
}

const int64_t *lt_arg_positions(lt_call *call, const lt_tensor *picks, int64_t size,
                                int64_t *count) {
  lt_check(call, lt_check_vector(picks, "what chooses examples"));
  lt_tensor *holder = lt_temporary(call);
  int64_t *positions = NULL;
  lt_status status = lt_resolve_picks(&positions, count, picks, size);
  holder->array.storage = positions;
  lt_check(call, status);
  return positions;
}

static bool to_scalar(lt_call *call, int index, lt_scalar *value) {
  const lt_box *box = lt_arg_box(call, index);
  if (!box) return lt_to_scalar(call, index, value);
  if (lt_ndim(&box->tensor) > 0) return false;
  if (lt_is_batch(&box->tensor)) lt_leave(call, LT_PER_EXAMPLE);
  *value = lt_value_at(&box->tensor.array, 0);
  return true;
}

lt_scalar lt_arg_scalar(lt_call *call, int index) {
  lt_scalar value;
  if (!to_scalar(call, index, &value)) lt_refuse_value(call, index, "a number or a boolean");
  return value;
}

lt_scalar lt_pop_returned_value(lt_call *call) {
  lt_scalar value;
  int index = lua_gettop(call->L);
  const lt_box *box = lt_arg_box(call, index);
  if ((box && lt_is_batch(&box->tensor)) || !to_scalar(call, index, &value))
    lt_refuse(call, "fn must return a number or a boolean, not %s",
              lt_value_text(call, index).chars);
  lua_pop(call->L, 1);
  return value;
}

double lt_arg_number(lt_call *call, int index) {
  lt_scalar value;
  if (!to_scalar(call, index, &value) || value.dtype == LT_BOOL)
    lt_refuse_value(call, index, "a number");
  return lt_scalar_double(value);
}

int64_t lt_arg_integer(lt_call *call, int index) {
  lt_scalar value;
  int64_t integer;
  if (!to_scalar(call, index, &value) || value.dtype == LT_BOOL || !lt_scalar_is_whole(value))
    lt_refuse_value(call, index, "a whole number");
  if (lt_scalar_store(value, LT_INT64, &integer) != LT_OK)
    lt_refuse_value(call, index, "a whole number within int64");
  return integer;
}

bool lt_arg_varies(lt_call *call, int index) {
  const lt_box *box = call->for_example ? lt_to_box(call->L, call->context, index) : NULL;
  return box && box->varies;
}

lt_extent lt_arg_extent(lt_call *call, int index) {
  int64_t size = lt_arg_integer(call, index);
  if (size < 0) lt_refuse_value(call, index, "0 or more");
  return (lt_extent){size, lt_arg_varies(call, index)};
}

bool lt_arg_flag(lt_call *call, int index) {
  lt_scalar value;
  if (!to_scalar(call, index, &value) || value.dtype != LT_BOOL)
    lt_refuse_value(call, index, "true or false");
  return value.as.flag;
}

const char *lt_arg_string(lt_call *call, int index, size_t *length) {
  if (lua_type(call->L, index) != LUA_TSTRING) lt_refuse_value(call, index, "a string");
  const char *text = lua_tolstring(call->L, index, length);
  if (!length && strlen(text) != lua_rawlen(call->L, index))
    lt_refuse(call, "%s has a zero byte in it", lt_subject(call, index).chars);
  return text;
}

lt_dtype lt_arg_dtype(lt_call *call, int index) {
  lt_dtype dtype;
  lt_check(call, lt_dtype_parse(lt_arg_string(call, index, NULL), &dtype));
  return dtype;
}
