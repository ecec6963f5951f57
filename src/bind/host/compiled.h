// What lua/lutensor/ffi needs from C, so that LuaJIT can compile indexing into the caller's loop.
#pragma once

#include "bind/call/context.h"

// Adds the functions ffi_layout and make_blanks to the table on top of the stack.
void lt_register_for_ffi(lua_State *L, lt_context *context);
