// Boxes, and where errors are raised.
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

// The sizes and strides are most of a box, and are not read until there are dims.
lt_box *lt_push_box(lua_State *L, const lt_context *context) {
  lt_box *box = lua_newuserdata(L, sizeof *box);
  const size_t head = offsetof(lt_box, tensor.array.shape), tail = offsetof(lt_box, tensor.names);
  memset(box, 0, head);
  memset((char *)box + tail, 0, sizeof *box - tail);
  box->owner = context;
  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[LT_TENSOR_METATABLE]);
  lua_setmetatable(L, -2);
  return box;
}

bool lt_is_library_source(lua_State *L, const lt_context *context, const char *source) {
  const char *library = lt_push_stored(L, context, LT_LIBRARY_SOURCE) ? lua_tostring(L, -1) : NULL;
  lua_pop(L, 1);
  return library && !strncmp(source, library, strlen(library));
}

void lt_push_callers_place(lua_State *L, const lt_context *context) {
  lua_Debug frame;
  int level = 1;
  while (lua_getstack(L, level, &frame) && lua_getinfo(L, "Sl", &frame) &&
         (frame.currentline <= 0 || lt_is_library_source(L, context, frame.source)))
    level++;
  luaL_where(L, level);
}

int lt_raise(lua_State *L, const lt_context *context) {
  lt_push_callers_place(L, context);
  lua_insert(L, -2);
  lua_concat(L, 2);
  return lua_error(L);
}
