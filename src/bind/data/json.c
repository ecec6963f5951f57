// JSON for our own files. A table with a first entry is a list, and any other an object.
#include "io/stream/json.h"

#include <math.h>
#include <stdlib.h>

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "frame/utf8.h"

enum { DEEPEST = 16 };

// From Lua to JSON. Each function gives a new reference, or NULL for what JSON cannot hold. None
// makes a call that could raise, so nothing is leaked.

static json_t *to_json(lua_State *L, int index, int depth);

// A whole number is written without a point; but not -0, which would lose its sign.
static json_t *number_to_json(double number) {
  const bool is_minus_zero = number == 0 && signbit(number);
  if (is_minus_zero || !lt_scalar_fits(lt_number(number), LT_INT64)) return json_real(number);
  return json_integer((json_int_t)number);
}

static json_t *string_to_json(lua_State *L, int index) {
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  return json_stringn(text, length);
}

static json_t *list_to_json(lua_State *L, int list, int depth) {
  LT_SCOPED_JSON json_t *array = json_array();
  const int64_t count = lt_list_length(L, list);
  for (int64_t k = 1; k <= count; k++) {
    json_t *item = to_json(L, lt_push_item(L, list, k), depth + 1);
    lua_pop(L, 1);
    if (json_array_append_new(array, item) != 0) return NULL;
  }
  return json_incref(array);
}

// Adds the key and the value that lua_next has pushed, and gives whether it could.
static bool add_member(lua_State *L, json_t *object, int depth) {
  if (lua_type(L, -2) != LUA_TSTRING) return false;
  json_t *value = to_json(L, lua_gettop(L), depth + 1);
  return json_object_set_new(object, lua_tostring(L, -2), value) == 0;
}

static json_t *record_to_json(lua_State *L, int table, int depth) {
  LT_SCOPED_JSON json_t *object = json_object();
  lua_pushnil(L);
  while (lua_next(L, table)) {
    if (!add_member(L, object, depth)) {
      lua_pop(L, 2);
      return NULL;
    }
    lua_pop(L, 1);
  }
  return json_incref(object);
}

static json_t *to_json(lua_State *L, int index, int depth) {
  switch (lua_type(L, index)) {
  case LUA_TBOOLEAN: return json_boolean(lua_toboolean(L, index));
  case LUA_TNUMBER: return number_to_json(lua_tonumber(L, index));
  case LUA_TSTRING: return string_to_json(L, index);
  case LUA_TTABLE:
    if (depth == DEEPEST) return NULL;
    if (lt_list_length(L, index) > 0) return list_to_json(L, index, depth);
    return record_to_json(L, index, depth);
  default: return NULL;
  }
}

static void close_holder(void *holder) { json_decref(*(json_t **)holder); }

// A place for a value, whose reference is dropped when the call ends.
static json_t **new_holder(lt_call *call) {
  return lt_scratch_object(call, &(json_t *){NULL}, sizeof(json_t *), close_holder);
}

static void free_text(void *text) { free(*(char **)text); }

static int encode(lt_call *call) {
  json_t **value = new_holder(call);
  char **text = lt_scratch_object(call, &(char *){NULL}, sizeof(char *), free_text);
  *value = to_json(call->L, 1, 0);
  *text = *value ? json_dumps(*value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENSURE_ASCII) : NULL;
  if (!*text) lt_refuse(call, "a key is not UTF-8, or a value has no form in JSON");
  lua_pushstring(call->L, *text);
  return 1;
}

// From JSON to Lua.

static void push_json(lt_call *call, json_t *value, int depth);

static void push_object(lt_call *call, json_t *object, int depth) {
  lua_newtable(call->L);
  for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
    push_json(call, json_object_iter_value(at), depth + 1);
    lua_setfield(call->L, -2, json_object_iter_key(at));
  }
}

static void push_array(lt_call *call, const json_t *array, int depth) {
  const int list = lt_push_list(call->L, (int64_t)json_array_size(array));
  for (size_t k = 0; k < json_array_size(array); k++) {
    push_json(call, json_array_get(array, k), depth + 1);
    lt_set_item(call->L, list, (int64_t)k + 1);
  }
}

static void push_json(lt_call *call, json_t *value, int depth) {
  lua_State *L = call->L;
  if (depth == DEEPEST) lt_refuse(call, "the JSON is nested more than %d deep", DEEPEST);
  switch (json_typeof(value)) {
  case JSON_OBJECT: push_object(call, value, depth); break;
  case JSON_ARRAY: push_array(call, value, depth); break;
  case JSON_STRING: lua_pushlstring(L, json_string_value(value), json_string_length(value)); break;
  case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
  case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
  case JSON_NULL: lua_pushnil(L); break;
  default: lua_pushboolean(L, json_is_true(value));
  }
}

static _Noreturn void refuse_unreadable(lt_call *call, const json_error_t *error) {
  if (error->text[0] && error->line > 0)
    lt_refuse(call, "the JSON cannot be read at line %d, column %d: %s", error->line, error->column,
              error->text);
  lt_refuse(call, "the JSON cannot be read: %s", lt_json_fault(error));
}

static int decode(lt_call *call) {
  size_t length;
  const char *text = lt_arg_string(call, 1, &length);
  json_error_t error;
  json_t **value = new_holder(call);
  *value = json_loadb(text, length, JSON_ALLOW_NUL, &error);
  if (!*value) refuse_unreadable(call, &error);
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
