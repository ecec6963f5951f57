// The Lua C API, the same on LuaJIT and on Lua 5.1 to 5.4.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <string.h>

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#endif

// A module built for Lua 5.1 may be loaded into LuaJIT, so these are not taken from its headers.
enum { LT_TYPE_CDATA = 10, LT_GC_IS_RUNNING = 9 };

// Lua indexes a list with an int on 5.1.
#define LT_LONGEST_LIST 0x7fffffff

// Whether the value is this string. It converts no number, so it is safe on the key of lua_next.
static inline bool lt_equals_string(lua_State *L, int index, const char *word) {
  return lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), word) == 0;
}

// The value if it is a number, and otherwise 0, even for a string of digits.
static inline double lt_number_or_zero(lua_State *L, int index) {
  return lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : 0;
}

// Gives the index of the value.
static inline int lt_push_item(lua_State *L, int list, long long position) {
  lua_rawgeti(L, list, (int)position);
  return lua_gettop(L);
}

// Pops the value.
static inline void lt_set_item(lua_State *L, int list, long long position) {
  lua_rawseti(L, list, (int)position);
}

static inline long long lt_list_length(lua_State *L, int list) {
  return (long long)lua_rawlen(L, list);
}

// Gives the index of the list.
static inline int lt_push_list(lua_State *L, long long length) {
  lua_createtable(L, (int)length, 0);
  return lua_gettop(L);
}
