// Reading tensors, lists and single values.
#include "bind/args/arguments.h"

#include <string.h>

#include "bind/args/lists.h"
#include "bind/call/taping.h"
#include "bind/call/values.h"
#include "tensor/index.h"

// A Lua value or a nested list, as a temporary tensor.
static const lt_tensor *convert(lt_call *call, int index, lt_dtype list_dtype) {
  lt_scalar value;
  const bool is_value = lt_to_scalar(call, index, &value);
  if (!is_value && !lua_istable(call->L, index))
    lt_refuse_value(call, index, "a tensor, a number, a boolean or a list");
  lt_tensor *converted = lt_temporary(call);
  if (is_value)
    lt_check(call, lt_tensor_of_value(converted, value));
  else
    lt_read_nested(call, index, list_dtype, converted);
  return converted;
}

const lt_tensor *lt_arg_tensor_or_batch(lt_call *call, int index) {
  const lt_box *box = lt_arg_box(call, index);
  if (box) return &box->tensor;
  return convert(call, index, LT_NO_DTYPE);
}

const lt_tensor *lt_arg_tensor(lt_call *call, int index) {
  const lt_tensor *tensor = lt_arg_tensor_or_batch(call, index);
  if (lt_is_batch(tensor)) lt_leave(call, LT_PER_EXAMPLE);
  return tensor;
}

// A weak tensor whose one element is kept in the call itself.
static const lt_tensor *operand_of_value(lt_call *call, lt_scalar value) {
  lt_tensor *tensor = &call->values[call->values_used].tensor;
  lt_cell *cell = &call->values[call->values_used].cell;
  call->values_used++;
  *cell = value.as;
  lt_clear_tensor(tensor);
  tensor->array.data = (char *)cell;
  tensor->array.dtype = value.dtype;
  tensor->weak = true;
  return tensor;
}

const lt_tensor *lt_arg_operand_as(lt_call *call, int index, lt_dtype list_dtype) {
  const lt_box *box = lt_arg_box(call, index);
  if (box) return &box->tensor;
  lt_scalar value;
  const bool has_room = call->values_used < LT_MAX_OPERANDS;
  if (has_room && lt_to_scalar(call, index, &value)) return operand_of_value(call, value);
  return convert(call, index, list_dtype);
}

const lt_tensor *lt_arg_operand(lt_call *call, int index) {
  return lt_arg_operand_as(call, index, LT_NO_DTYPE);
}

const lt_tensor *lt_arg_deferred_operand(lt_call *call, int index) {
  const lt_box *box = lt_arg_deferred_box(call, index);
  if (box) return &box->tensor;
  return lt_arg_operand(call, index);
}

const lt_tensor *lt_arg_assigned(lt_call *call, int index, const lt_tensor *target) {
  const lt_box *box = lt_arg_deferred_box(call, index);
  if (box) return &box->tensor;
  return lt_arg_operand_as(call, index, lt_dtype_of(target));
}

bool lt_arg_is_batch(lt_call *call, int index) {
  const lt_box *box = lt_arg_box(call, index);
  return box && lt_is_batch(&box->tensor);
}

const lt_tensor *lt_arg_batch(lt_call *call, int index) {
  lt_box *box = lt_arg_box(call, index);
  if (!box || !lt_is_batch(&box->tensor)) lt_refuse_value(call, index, "a batch");
  return &box->tensor;
}

static bool is_position(lua_State *L, int key, int64_t length) {
  const double number = lt_number_or_zero(L, key);
  return number >= 1 && number <= (double)length;
}

int64_t lt_begin_list(lt_call *call, int index, const char *wanted, int64_t most) {
  lua_State *L = call->L;
  if (!lua_istable(L, index)) lt_refuse_value(call, index, wanted);
  int64_t length = lt_list_length(L, index);
  if (length > most)
    lt_refuse(call, "%s has %" PRId64 " entries, and the limit is %" PRId64,
              lt_subject(call, index).chars, length, most);
  lua_pushnil(L);
  while (lua_next(L, index)) {
    if (!is_position(L, -2, length))
      lt_refuse(call, "%s must be %s, but it has the key %s", lt_subject(call, index).chars, wanted,
                lt_value_text(call, -2).chars);
    lua_pop(L, 1);
  }
  call->list = index;
  return length;
}

const lt_tensor *const *lt_arg_list_of(lt_call *call, int index, lt_tensor_reader read,
                                       int64_t *count) {
  *count = lt_begin_list(call, index, "a list of tensors", LT_LONGEST_LIST);
  const lt_tensor **tensors = lt_scratch(call, *count, sizeof(const lt_tensor *));
  for (int64_t i = 0; i < *count; i++) {
    tensors[i] = read(call, lt_push_item(call->L, index, i + 1));
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  return tensors;
}

const lt_tensor *const *lt_arg_tensors(lt_call *call, int index, int64_t *count) {
  return lt_arg_list_of(call, index, lt_arg_tensor, count);
}

const int64_t *lt_arg_positions(lt_call *call, const lt_tensor *picks, int64_t size,
                                int64_t *count) {
  lt_check(call, lt_check_vector(picks, "what chooses examples"));
  lt_handle *holder = lt_temporary_handle(call);
  int64_t *positions = NULL;
  lt_status status = lt_resolve_picks(&positions, count, picks, size);
  holder->block = positions; // even after a failure
  lt_check(call, status);
  return positions;
}

// Reads a Lua value or a tensor of rank 0. Gives false for anything else.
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
  const bool is_batch = box && lt_is_batch(&box->tensor);
  if (box && lt_is_tracked(call->context, box))
    lt_refuse(call, "what fn returns has no gradient; use T.stack, or cut it off with T.detach");
  if (is_batch || !to_scalar(call, index, &value))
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
  int64_t integer;
  const bool is_number = lua_type(call->L, index) == LUA_TNUMBER;
  if (is_number && lt_to_whole(lua_tonumber(call->L, index), &integer)) return integer;
  lt_scalar value;
  if (!to_scalar(call, index, &value) || value.dtype == LT_BOOL || !lt_scalar_is_whole(value))
    lt_refuse_value(call, index, "a whole number");
  if (lt_scalar_store(value, LT_INT64, &integer) != LT_OK)
    lt_refuse_value(call, index, "a whole number within int64");
  return integer;
}

bool lt_arg_varies(lt_call *call, int index) {
  if (!call->for_example) return false;
  const lt_box *box = lt_to_box(call->L, call->context, index);
  return box && box->varies;
}

lt_extent lt_arg_extent(lt_call *call, int index) {
  int64_t size = lt_arg_integer(call, index);
  if (size < 0) lt_refuse_value(call, index, "0 or more");
  return (lt_extent){.size = size, .varies = lt_arg_varies(call, index)};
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
