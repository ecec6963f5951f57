// The dispatcher: everything that happens before a binding runs, and after.
#pragma once

#include "bind/call/call.h"

// The body of every closure. Its first upvalue is the function's lt_entry. A second that is true
// marks the closure as one that is called for a single example of a batch.
int lt_dispatch(lua_State *L);
