// The quick route for elementwise calls on small contiguous tensors of one shape and dtype.
#pragma once

#include "bind/call/call.h"

// Makes the call, and pushes its result. For any other operands it gives false, having changed
// nothing. The general route then computes the result, or explains the error.
bool lt_try_small(lua_State *L, const lt_entry *entry);
