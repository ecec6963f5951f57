// The quick route for elementwise calls on small tensors of one shape and dtype.
#pragma once

#include "bind/call/call.h"

// Makes the call and pushes its result, if it is such a call. Otherwise it gives false and leaves
// the stack as it was, for the general route to compute the result or to explain the error.
bool lt_try_small(lua_State *L, const lt_entry *entry);
