// Converting values for each version of Lua.
#include "bind/values.h"

#include <string.h>

#include "array/walk.h"

#define EXACT_IN_A_DOUBLE ((int64_t)1 << 53)

static bool read_cdata(lt_call *call, int index, lt_scalar *value) {
  lua_State *L = call->L;
  lua_pushvalue(L, index);
  const void *payload = lua_topointer(L, -1);
  lt_push_stored(L, call->context, LT_HOOK_INTEGER_DTYPE);
  lua_insert(L, -2);
  lt_call_back(call, 1, 1);
  const char *dtype = lua_tostring(L, -1);
  if (dtype) {
    value->dtype = dtype[0] == 'u' ? LT_UINT64 : LT_INT64;
    memcpy(&value->as, payload, sizeof value->as);
  }
  lua_pop(L, 1);
  return dtype != NULL;
}

static lt_scalar read_number(lua_State *L, int index) {
#if LUA_VERSION_NUM >= 503
  if (lua_isinteger(L, index)) {
    lua_Integer integer = lua_tointeger(L, index);
    if (integer > EXACT_IN_A_DOUBLE || integer < -EXACT_IN_A_DOUBLE) return lt_integer(integer);
  }
#endif
  return lt_number(lua_tonumber(L, index));
}

bool lt_to_scalar(lt_call *call, int index, lt_scalar *value) {
  switch (lua_type(call->L, index)) {
  case LUA_TNUMBER: *value = read_number(call->L, index); return true;
  case LUA_TBOOLEAN: *value = lt_boolean(lua_toboolean(call->L, index)); return true;
  case LT_TYPE_CDATA: return read_cdata(call, index, value);
  default: return false;
  }
}

static bool is_native_integer(lt_scalar value) {
  if (value.dtype == LT_UINT64 && value.as.i < 0) return false;
  return LUA_VERSION_NUM >= 503 ||
         (value.as.i <= EXACT_IN_A_DOUBLE && value.as.i >= -EXACT_IN_A_DOUBLE);
}

bool lt_push_native(lua_State *L, lt_scalar value) {
  if (value.dtype == LT_FLOAT64)
    lua_pushnumber(L, value.as.f);
  else if (value.dtype == LT_BOOL)
    lua_pushboolean(L, value.as.flag);
  else if (is_native_integer(value))
    lua_pushinteger(L, value.as.i);
  else
    return false;
  return true;
}

void lt_push_value(lt_call *call, lt_scalar value) {
  lua_State *L = call->L;
  if (lt_push_native(L, value)) return;
  if (!lt_push_stored(L, call->context, LT_HOOK_BOX_INTEGER))
    lt_refuse(call, "this Lua cannot hold %s exactly; to round it, use to(\"float64\")",
              lt_scalar_text(value).chars);
  lua_pushlightuserdata(L, &value.as);
  lua_pushstring(L, lt_dtype_name(value.dtype));
  lt_call_back(call, 2, 1);
}

int lt_return_value(lt_call *call, lt_scalar value) {
  if (call->for_example) return lt_finish(call, lt_tensor_of_value(lt_push_result(call), value));
  lt_push_value(call, value);
  return 1;
}

// Hands out an array's values in row-major order.
typedef struct {
  lt_block block;
  const lt_array *array;
  lt_walk walk;
  int64_t next, count;
} value_stream;

static lt_scalar next_value(value_stream *s) {
  lt_dtype dtype = lt_widest(s->array->dtype);
  if (s->next % LT_BLOCK == 0)
    lt_walk_get(&s->walk, s->next, lt_min(LT_BLOCK, s->count - s->next), dtype, &s->block);
  lt_cell cell = s->block.cells[s->next++ % LT_BLOCK];
  return s->array->dtype == LT_BOOL ? lt_boolean(cell.i) : (lt_scalar){dtype, cell};
}

static void push_dim(lt_call *call, value_stream *s, int dim) {
  if (dim == s->array->ndim) {
    lt_push_value(call, next_value(s));
    return;
  }
  int list = lt_push_list(call->L, s->array->shape[dim]);
  for (int64_t i = 1; i <= s->array->shape[dim]; i++) {
    push_dim(call, s, dim + 1);
    lt_set_item(call->L, list, i);
  }
}

void lt_push_nested(lt_call *call, const lt_array *array) {
  for (int d = 1; d <= array->ndim; d++)
    if (lt_product(d, array->shape) > LT_LONGEST_LIST)
      lt_refuse(call, "shape %s is too large for Lua lists", lt_shape_text(array).chars);
  value_stream s;
  s.array = array;
  s.next = 0;
  s.count = lt_numel(array);
  lt_walk_init(&s.walk, array);
  push_dim(call, &s, 0);
}

void lt_push_integers(lt_call *call, const int64_t *values, int count) {
  lt_array vector = lt_array_over(values, LT_INT64, 1, &(int64_t){count});
  lt_push_nested(call, &vector);
}
