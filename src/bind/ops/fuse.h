// For T.fuse. These bypass the dispatcher, whose mode they deal with. Their upvalue is the context.
#pragma once

#include "bind/call/lua_api.h"

// run_fused(recorder or nil, fn, ...) is as pcall, and so fn cannot yield and leave the mode set.
int lt_run_fused(lua_State *L);

// can_fuse() is false inside another fused function, which takes over the calls, and in a callback.
int lt_can_fuse(lua_State *L);
