// Turning declarations into Lua functions.
#pragma once

#include "bind/call/call.h"

// Adds functions, up to one with no name, to the module table on top of the stack.
void lt_register(lua_State *L, lt_context *context, const lt_function *functions);

// Sets a field of the table on top of the stack to a function that bypasses the dispatcher.
// Its upvalue is the context.
void lt_register_direct(lua_State *L, lt_context *context, const char *key, lua_CFunction function);

// Adds these bindings to the functions of their names, which the module has already.
void lt_register_for_batches(lua_State *L, const lt_batch_function *functions);
