// Converting values for each version of Lua.
#include "bind/call/values.h"

#include <math.h>
#include <string.h>

#include "array/walk.h"
#include "bind/call/holdings.h"

#define EXACT_IN_A_DOUBLE ((int64_t)1 << 53)

static bool is_exact_in_a_double(int64_t integer) {
  return integer >= -EXACT_IN_A_DOUBLE && integer <= EXACT_IN_A_DOUBLE;
}

// Only the FFI knows the type of a cdata, but its payload can be read from here.
static bool read_cdata(lt_call *call, int index, lt_scalar *value) {
  lua_State *L = call->L;
  lua_pushvalue(L, index);
  const void *payload = lua_topointer(L, -1);
  lt_push_stored(L, call->context, LT_HOOK_INTEGER_DTYPE);
  lua_insert(L, -2);
  lt_call_back(call, 1, 1);
  const char *dtype = lua_tostring(L, -1);
  if (dtype) {
    value->dtype = strcmp(dtype, "uint64") == 0 ? LT_UINT64 : LT_INT64;
    memcpy(&value->as, payload, sizeof value->as);
  }
  lua_pop(L, 1);
  return dtype != NULL;
}

static lt_scalar read_number(lua_State *L, int index) {
#if LUA_VERSION_NUM >= 503
  if (lua_isinteger(L, index)) {
    lua_Integer integer = lua_tointeger(L, index);
    if (!is_exact_in_a_double(integer)) return lt_integer(integer);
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
  if (value.dtype == LT_UINT64 && value.as.u > INT64_MAX) return false;
  return LUA_VERSION_NUM >= 503 || is_exact_in_a_double(value.as.i);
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
  lt_block block; // some of the values, widened
  const lt_array *array;
  lt_walk walk;
  int64_t count;       // of all the values
  int64_t next;        // the position of the one to hand out next
  int64_t block_start; // the position of the first value in `block`
  int64_t block_end;   // and of the one after its last
} value_stream;

static lt_scalar next_value(value_stream *stream) {
  const lt_dtype dtype = lt_widest(stream->array->dtype);
  if (stream->next >= stream->block_end) {
    const int64_t count = lt_min(LT_BLOCK, stream->count - stream->next);
    lt_walk_get(&stream->walk, stream->next, count, dtype, &stream->block);
    stream->block_start = stream->next;
    stream->block_end = stream->next + count;
  }
  const lt_cell cell = stream->block.cells[stream->next - stream->block_start];
  stream->next++;
  if (stream->array->dtype == LT_BOOL) return lt_boolean(cell.i);
  return (lt_scalar){.dtype = dtype, .as = cell};
}

// Whether integers were too small to be rounded on their way to these doubles. The loop has no
// early exit, so that it can be vectorised.
static bool are_exact(const double *numbers, int64_t count) {
  bool exact = true;
  for (int64_t i = 0; i < count; i++) exact &= fabs(numbers[i]) < EXACT_IN_A_DOUBLE;
  return exact;
}

// LuaJIT keeps its other values in the bits of NaNs, so only the plain NaN may reach it.
static void make_nans_plain(double *numbers, int64_t count) {
  for (int64_t i = 0; i < count; i++) numbers[i] = isnan(numbers[i]) ? NAN : numbers[i];
}

// The quick way to fill an innermost list, which is on top of the stack: compiled Lua sets a block
// of entries at a time, for as long as doubles hold the values. Gives how many it set.
static int64_t set_numbers(lt_call *call, value_stream *stream, int list, int64_t length) {
  lua_State *L = call->L;
  double numbers[LT_BLOCK];
  int64_t done = 0;
  while (done < length) {
    if (!lt_push_stored(L, call->context, LT_HOOK_SET_NUMBERS)) break;
    const int64_t count = lt_min(LT_BLOCK, length - done);
    lt_walk_get(&stream->walk, stream->next, count, LT_FLOAT64, numbers);
    if (lt_is_integer(stream->array->dtype) && !are_exact(numbers, count)) break;
    make_nans_plain(numbers, count);
    lua_pushvalue(L, list);
    lua_pushinteger(L, done + 1);
    lua_pushinteger(L, count);
    lua_pushlightuserdata(L, numbers);
    lt_call_back(call, 4, 0);
    done += count;
    stream->next += count;
  }
  lua_settop(L, list);
  return done;
}

static void push_dim(lt_call *call, value_stream *stream, int dim) {
  const lt_array *array = stream->array;
  if (dim == array->ndim) {
    lt_push_value(call, next_value(stream));
    return;
  }
  const int64_t length = array->shape[dim];
  const int list = lt_push_list(call->L, length);
  const bool is_innermost = dim + 1 == array->ndim;
  int64_t done = 0;
  if (is_innermost && length >= LT_WORTH_A_HOOK && array->dtype != LT_BOOL)
    done = set_numbers(call, stream, list, length);
  for (int64_t i = done; i < length; i++) {
    push_dim(call, stream, dim + 1);
    lt_set_item(call->L, list, i + 1);
  }
}

void lt_push_nested(lt_call *call, const lt_array *array) {
  for (int d = 1; d <= array->ndim; d++)
    if (lt_product(d, array->shape) > LT_LONGEST_LIST)
      lt_refuse(call, "shape %s is too large for Lua lists", lt_shape_text(array).chars);
  value_stream stream; // no initialiser, which would clear the whole block
  stream.array = array;
  stream.count = lt_numel(array);
  stream.next = 0;
  stream.block_start = 0;
  stream.block_end = 0;
  lt_walk_init(&stream.walk, array);
  push_dim(call, &stream, 0);
}

void lt_push_integers(lt_call *call, const int64_t *values, int count) {
  const int64_t length = count;
  const lt_array vector = lt_array_over(values, LT_INT64, 1, &length);
  lt_push_nested(call, &vector);
}
