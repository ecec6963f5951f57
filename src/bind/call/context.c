// The stored values are references in Lua's registry.
#include "bind/call/context.h"

#include <stddef.h>
#include <string.h>

bool lt_push_stored(lua_State *L, const lt_context *context, lt_stored which) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[which]);
  return !lua_isnil(L, -1);
}

void lt_store(lua_State *L, lt_context *context, lt_stored which) {
  luaL_unref(L, LUA_REGISTRYINDEX, context->stored[which]);
  context->stored[which] = luaL_ref(L, LUA_REGISTRYINDEX);
}

// The sizes and strides are most of a box, and are not read until there are dims. So only what lies
// before them and after them is cleared.
lt_box *lt_push_box(lua_State *L, const lt_context *context) {
  lt_box *box = lua_newuserdata(L, sizeof *box);
  const size_t dims_start = offsetof(lt_box, tensor.array.shape);
  const size_t dims_end = offsetof(lt_box, tensor.names);
  memset(box, 0, dims_start);
  memset((char *)box + dims_end, 0, sizeof *box - dims_end);
  box->owner = context;
  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[LT_TENSOR_METATABLE]);
  lua_setmetatable(L, -2);
  return box;
}
