// The parts of the metatables that bypass the dispatcher: finalisers, and quick indexing.
#pragma once

#include "bind/call/context.h"

// Call it once the families have been registered, since it wraps their __index.
void lt_finish_tensor_metatable(lua_State *L, lt_context *context);

void lt_make_handle_metatable(lua_State *L, lt_context *context);
