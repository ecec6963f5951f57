// Running Lua code with the dispatcher in another lt_mode, for T.fuse and T.grad.
#pragma once

#include "bind/call/call.h"

// Calls the function at the bottom of the stack with the values above it, and leaves its results or
// its error. Gives whether it returned.
bool lt_call_in_mode(lua_State *L, lt_context *context, lt_mode mode);

// Puts `ok` before what that left, and gives the count of it all.
int lt_return_as_pcall(lua_State *L, bool ok);

// In place of the dispatcher: hands the call to lua/lutensor/fuse or lua/lutensor/grad.
int lt_divert(lua_State *L, const lt_entry *entry);
