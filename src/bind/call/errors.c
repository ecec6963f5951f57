// Finds the user's line on the call stack, and puts an error's message together.
#include "bind/call/errors.h"

#include <string.h>

bool lt_is_library_source(lua_State *L, const lt_context *context, const char *source) {
  lt_push_stored(L, context, LT_LIBRARY_SOURCE);
  const char *library = lua_tostring(L, -1); // NULL until lua/lutensor has set it
  lua_pop(L, 1);
  return library && strncmp(source, library, strlen(library)) == 0;
}

// Whether this level of the call stack is a C function, or one of our own Lua files.
static bool is_inner_level(lua_State *L, const lt_context *context, int level) {
  lua_Debug frame;
  if (!lua_getstack(L, level, &frame) || !lua_getinfo(L, "Sl", &frame)) return false;
  return frame.currentline <= 0 || lt_is_library_source(L, context, frame.source);
}

void lt_push_callers_place(lua_State *L, const lt_context *context) {
  int level = 1;
  while (is_inner_level(L, context, level)) level++;
  luaL_where(L, level);
}

// Replaces "operation: ", on top of the stack, by the whole heading.
static void complete_heading(lua_State *L, const lt_context *context) {
  lt_push_callers_place(L, context);
  lua_insert(L, -2);
  lua_concat(L, 2);
}

void lt_record_heading(lua_State *L, lt_context *context) {
  complete_heading(L, context);
  lt_store(L, context, LT_LATEST_HEADING);
}

int lt_raise(lua_State *L, lt_context *context) {
  const int text = lua_gettop(L);
  lua_pushvalue(L, text - 1);
  lt_record_heading(L, context);
  lt_push_stored(L, context, LT_LATEST_HEADING);
  lua_pushvalue(L, text);
  lua_concat(L, 2);
  return lua_error(L);
}
