// Finding, checking and reading options.
#include "bind/args/options.h"

#include <string.h>

#include "base/spelling.h"
#include "bind/args/shapes.h"
#include "tensor/labels.h"

static void check_keys(lt_call *call) {
  lua_State *L = call->L;
  const char *known = call->entry->function.options;
  for (lua_pushnil(L); lua_next(L, call->options); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      lt_refuse(call, "an option's key must be a string, not %s", lt_value_text(call, -2).chars);
    lt_check(call, lt_check_option(lua_tostring(L, -2), known));
  }
}

void lt_find_options(lt_call *call) {
  lua_State *L = call->L;
  const lt_entry *entry = call->entry;
  call->options = 0;
  call->count = call->given;
  while (call->count > 0 && lua_isnil(L, call->count)) call->count--;
  int last = call->count;
  if (!entry->function.options || last <= entry->required || !lua_istable(L, last) ||
      lua_rawlen(L, last) > 0)
    return;
  call->options = call->count--;
  while (call->count > 0 && lua_isnil(L, call->count)) call->count--;
  check_keys(call);
}

int lt_option(lt_call *call, const char *key) {
  if (!call->options) return 0;
  call->option = key;
  lua_pushstring(call->L, key);
  lua_rawget(call->L, call->options);
  if (!lua_isnil(call->L, -1)) return lua_gettop(call->L);
  lua_pop(call->L, 1);
  return 0;
}

bool lt_option_flag(lt_call *call, const char *key, bool otherwise) {
  int index = lt_option(call, key);
  return index ? lt_arg_flag(call, index) : otherwise;
}

double lt_option_number(lt_call *call, const char *key, double otherwise) {
  int index = lt_option(call, key);
  return index ? lt_arg_number(call, index) : otherwise;
}

lt_scalar lt_option_scalar(lt_call *call, const char *key, lt_scalar otherwise) {
  int index = lt_option(call, key);
  return index ? lt_arg_scalar(call, index) : otherwise;
}

lt_dtype lt_option_dtype(lt_call *call, lt_dtype otherwise) {
  int index = lt_option(call, "dtype");
  return index ? lt_arg_dtype(call, index) : otherwise;
}

int64_t lt_option_base(lt_call *call) {
  int index = lt_option(call, "base");
  int64_t base = index ? lt_arg_integer(call, index) : 1;
  if (base != 0 && base != 1) lt_refuse_value(call, index, "0 or 1");
  return base;
}

const char *lt_option_name(lt_call *call) {
  int index = lt_option(call, "name");
  return index ? lt_arg_name(call, index) : NULL;
}

bool lt_option_is(lt_call *call, const char *key, const char *usual, const char *other) {
  int index = lt_option(call, key);
  if (!index) return false;
  const char *text = lua_type(call->L, index) == LUA_TSTRING ? lua_tostring(call->L, index) : "";
  if (strcmp(text, usual) != 0 && strcmp(text, other) != 0)
    lt_refuse(call, "%s must be \"%s\" or \"%s\", not %s", key, usual, other,
              lt_value_text(call, index).chars);
  return strcmp(text, other) == 0;
}

void lt_option_names(lt_call *call, lt_label *labels, int ndim) {
  int index = lt_option(call, "names");
  if (index) lt_arg_names(call, index, labels, ndim);
}

void lt_apply_names_option(lt_call *call, lt_tensor *result) {
  if (!call->options) return;
  lt_shape shape = lt_shape_of(result);
  int top = lua_gettop(call->L);
  lt_option_names(call, shape.labels, shape.ndim);
  lt_check(call, lt_set_labels(result, shape.labels));
  lua_settop(call->L, top);
}
