// Converting values for each version of Lua.
#include "bind/call/values.h"

#include <math.h>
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
  int64_t loaded, loaded_end; // the values that `block` has
} value_stream;

static lt_scalar next_value(value_stream *s) {
  lt_dtype dtype = lt_widest(s->array->dtype);
  if (s->next >= s->loaded_end) {
    s->loaded = s->next;
    s->loaded_end = lt_min(s->next + LT_BLOCK, s->count);
    lt_walk_get(&s->walk, s->next, s->loaded_end - s->next, dtype, &s->block);
  }
  lt_cell cell = s->block.cells[s->next++ - s->loaded];
  return s->array->dtype == LT_BOOL ? lt_boolean(cell.i) : (lt_scalar){dtype, cell};
}

// The quick way through an innermost list, while doubles hold its values. Gives how many it set.
static int64_t set_numbers(lt_call *call, value_stream *s, int list, int64_t length) {
  lua_State *L = call->L;
  double numbers[LT_BLOCK];
  int64_t done = 0;
  for (int64_t n; done < length && lt_push_stored(L, call->context, LT_HOOK_SET_NUMBERS);
       done += n, s->next += n) {
    n = lt_min(LT_BLOCK, length - done);
    lt_walk_get(&s->walk, s->next, n, LT_FLOAT64, numbers);
    bool is_exact = true;
    for (int64_t i = 0; i < n && lt_is_integer(s->array->dtype); i++)
      is_exact &= fabs(numbers[i]) < 0x1p53;
    if (!is_exact) break;
    // LuaJIT keeps its other values in the bits of NaNs, so only the plain one may reach it.
    for (int64_t i = 0; i < n; i++) numbers[i] = isnan(numbers[i]) ? NAN : numbers[i];
    lua_pushvalue(L, list);
    lua_pushinteger(L, done + 1);
    lua_pushinteger(L, n);
    lua_pushlightuserdata(L, numbers);
    lt_call_back(call, 4, 0);
  }
  lua_settop(L, list);
  return done;
}

static void push_dim(lt_call *call, value_stream *s, int dim) {
  if (dim == s->array->ndim) {
    lt_push_value(call, next_value(s));
    return;
  }
  const int64_t length = s->array->shape[dim];
  const int list = lt_push_list(call->L, length);
  const bool is_quick =
      dim + 1 == s->array->ndim && length >= LT_WORTH_A_HOOK && s->array->dtype != LT_BOOL;
  for (int64_t i = is_quick ? set_numbers(call, s, list, length) + 1 : 1; i <= length; i++) {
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
  s.next = s.loaded_end = 0;
  s.count = lt_numel(array);
  lt_walk_init(&s.walk, array);
  push_dim(call, &s, 0);
}

void lt_push_integers(lt_call *call, const int64_t *values, int count) {
  lt_array vector = lt_array_over(values, LT_INT64, 1, &(int64_t){count});
  lt_push_nested(call, &vector);
}
