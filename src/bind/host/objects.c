// Userdata for the classes that are written in Lua. A table would not do: on LuaJIT and Lua 5.1,
// only a userdata can answer the # operator.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"

#if LUA_VERSION_NUM == 501
#define lua_setuservalue lua_setfenv
#define lua_getuservalue lua_getfenv
#endif

// A new userdata with this metatable, which carries the table of its state.
static int wrap(lt_call *call) {
  lua_State *L = call->L;
  for (int k = 1; k <= 2; k++)
    if (!lua_istable(L, k)) lt_refuse_value(call, k, "a table");
  lua_newuserdata(L, 0);
  lua_pushvalue(L, 1);
  lua_setmetatable(L, -2);
  lua_pushvalue(L, 2);
  lua_setuservalue(L, -2);
  return 1;
}

// Gives the state; or nothing, for a value that is not of this class.
static int unwrap(lt_call *call) {
  lua_State *L = call->L;
  if (!lt_has_arg(call, 2) || lua_type(L, 2) != LUA_TUSERDATA) return 0;
  if (!lua_getmetatable(L, 2) || !lua_rawequal(L, 1, -1)) return 0;
  lua_getuservalue(L, 2);
  return 1;
}

const lt_function lt_object_functions[] = {
    {"wrap", "metatable, state", NULL, wrap, LT_PRIVATE, 0},
    {"unwrap", "metatable, [value]", NULL, unwrap, LT_PRIVATE, 0},
    {0},
};
