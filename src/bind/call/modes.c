// A mode lasts for one protected call, so that no error can leave it set.
#include "bind/call/modes.h"

bool lt_call_in_mode(lua_State *L, lt_context *context, lt_mode mode) {
  const lt_mode outer = context->mode;
  context->mode = mode;
  const bool ok = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0) == 0;
  context->mode = outer;
  context->next_call = LT_UNSEEN; // in case the stack overflowed on the way to it
  return ok;
}

int lt_return_as_pcall(lua_State *L, bool ok) {
  luaL_checkstack(L, 2, NULL);
  lua_pushboolean(L, ok);
  lua_insert(L, 1);
  return lua_gettop(L);
}

// As the recorder knows it.
static const char *kind_of(const lt_entry *entry) {
  if (lt_has_flag(entry, LT_IN_PLACE)) return "write";
  if (lt_has_flag(entry, LT_PRIVATE | LT_EFFECTS)) return "effect";
  if (lt_has_flag(entry, LT_ELEMENTWISE)) return "elementwise";
  return "other";
}

static void push_running_function(lua_State *L) {
  lua_Debug frame;
  lua_getstack(L, 0, &frame);
  lua_getinfo(L, "f", &frame);
}

// The hook makes the call itself. T.fuse's runs as LT_DEFERRING, or that call would be diverted
// too.
int lt_divert(lua_State *L, const lt_entry *entry) {
  enum { BEFORE_ARGUMENTS = 4 };
  luaL_checkstack(L, BEFORE_ARGUMENTS, NULL);
  const bool is_taping = entry->context->mode == LT_TAPING;
  lt_push_stored(L, entry->context, is_taping ? LT_HOOK_TAPE : LT_HOOK_RECORD);
  push_running_function(L);
  lua_pushstring(L, entry->name);
  lua_pushstring(L, kind_of(entry));
  for (int k = 0; k < BEFORE_ARGUMENTS; k++) lua_insert(L, 1);
  if (is_taping)
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  else if (!lt_call_in_mode(L, entry->context, LT_DEFERRING))
    return lua_error(L);
  return lua_gettop(L);
}
