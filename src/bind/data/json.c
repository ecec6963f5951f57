// JSON for our own files. A table with a first entry is a list, and any other an object.
#include "io/stream/json.h"

#include "bind/args/arguments.h"
#include "bind/families.h"
#include "frame/utf8.h"

enum { DEEPEST = 16 };

// Gives NULL for what JSON cannot hold. It makes no call that could raise.
static json_t *to_json(lua_State *L, int index, int depth) {
  size_t length;
  if (lua_type(L, index) == LUA_TBOOLEAN) return json_boolean(lua_toboolean(L, index));
  if (lua_type(L, index) == LUA_TNUMBER) {
    lt_scalar number = lt_number(lua_tonumber(L, index));
    bool is_minus_zero = number.as.u == (uint64_t)1 << 63;
    return lt_scalar_fits(number, LT_INT64) && !is_minus_zero
               ? json_integer((json_int_t)number.as.f)
               : json_real(number.as.f);
  }
  if (lua_type(L, index) == LUA_TSTRING) {
    const char *text = lua_tolstring(L, index, &length);
    return json_stringn(text, length);
  }
  if (!lua_istable(L, index) || depth == DEEPEST) return NULL;
  const int64_t count = lt_list_length(L, index);
  LT_SCOPED_JSON json_t *whole = count ? json_array() : json_object();
  int failed = 0;
  for (int64_t k = 1; k <= count; k++, lua_pop(L, 1))
    failed |= json_array_append_new(whole, to_json(L, lt_push_item(L, index, k), depth + 1));
  for (count ? (void)0 : lua_pushnil(L); !count && lua_next(L, index); lua_pop(L, 1))
    failed |= lua_type(L, -2) != LUA_TSTRING ||
              json_object_set_new(whole, lua_tostring(L, -2), to_json(L, lua_gettop(L), depth + 1));
  return failed ? NULL : json_incref(whole);
}

static void close_holder(void *holder) { json_decref(*(json_t **)holder); }

static json_t **new_holder(lt_call *call) {
  return lt_scratch_object(call, &(json_t *){NULL}, sizeof(json_t *), close_holder);
}

static int encode(lt_call *call) {
  const size_t flags = JSON_COMPACT | JSON_SORT_KEYS | JSON_ENSURE_ASCII;
  json_t **value = new_holder(call);
  *value = to_json(call->L, 1, 0);
  size_t size = *value ? json_dumpb(*value, NULL, 0, flags) : 0;
  if (size == 0) lt_refuse(call, "a key is not UTF-8, or a value has no form in JSON");
  char *text = lt_scratch(call, (int64_t)size, 1);
  lua_pushlstring(call->L, text, json_dumpb(*value, text, size, flags));
  return 1;
}

static void push_json(lt_call *call, json_t *value, int depth) {
  lua_State *L = call->L;
  if (depth == DEEPEST) lt_refuse(call, "the JSON is nested more than %d deep", DEEPEST);
  switch (json_typeof(value)) {
  case JSON_OBJECT:
    lua_newtable(L);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
      push_json(call, json_object_iter_value(at), depth + 1);
      lua_setfield(L, -2, json_object_iter_key(at));
    }
    break;
  case JSON_ARRAY:
    lua_newtable(L);
    for (size_t k = 0; k < json_array_size(value); k++) {
      push_json(call, json_array_get(value, k), depth + 1);
      lua_rawseti(L, -2, (int)k + 1);
    }
    break;
  case JSON_STRING: lua_pushlstring(L, json_string_value(value), json_string_length(value)); break;
  case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
  case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
  case JSON_NULL: lua_pushnil(L); break;
  default: lua_pushboolean(L, json_is_true(value));
  }
}

static int decode(lt_call *call) {
  size_t length;
  const char *text = lt_arg_string(call, 1, &length);
  json_error_t error;
  json_t **value = new_holder(call);
  *value = json_loadb(text, length, JSON_ALLOW_NUL, &error);
  if (!*value && error.text[0] && error.line > 0)
    lt_refuse(call, "the JSON cannot be read at line %d, column %d: %s", error.line, error.column,
              error.text);
  if (!*value) lt_refuse(call, "the JSON cannot be read: %s", lt_json_fault(&error));
  push_json(call, *value, 0);
  return 1;
}

static int is_utf8(lt_call *call) {
  size_t length;
  const char *text = lt_arg_string(call, 1, &length);
  lua_pushboolean(call->L, lt_is_utf8(text, length));
  return 1;
}

const lt_function lt_json_functions[] = {
    {"is_utf8", "text", NULL, is_utf8, LT_PRIVATE, 0},
    {"to_json", "value", NULL, encode, LT_PRIVATE, 0},
    {"from_json", "text", NULL, decode, LT_PRIVATE, 0},
    {0},
};
