// The dispatcher: everything that happens before a binding runs, and after.
#pragma once

#include "bind/call/call.h"

// The body of every closure. Its first upvalue is the function's lt_entry.
int lt_dispatch(lua_State *L);
