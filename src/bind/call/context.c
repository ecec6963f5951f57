// The stored values are references in Lua's registry.
#include "bind/call/context.h"

bool lt_push_stored(lua_State *L, const lt_context *context, lt_stored which) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[which]);
  return !lua_isnil(L, -1);
}

void lt_store(lua_State *L, lt_context *context, lt_stored which) {
  luaL_unref(L, LUA_REGISTRYINDEX, context->stored[which]);
  context->stored[which] = luaL_ref(L, LUA_REGISTRYINDEX);
}

void lt_push_weak_table(lua_State *L, const char *mode) {
  lua_newtable(L);
  lua_newtable(L);
  lua_pushstring(L, mode);
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
}
