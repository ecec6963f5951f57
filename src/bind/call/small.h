// Quick routes for small contiguous tensors. Each gives false, having changed nothing, for anything
// else. The general route then computes the result, or explains the error.
#pragma once

#include "bind/call/call.h"

enum { LT_SMALL_BELOW = 4096 }; // elements

// Makes an elementwise call on tensors of one shape and dtype, and pushes its result.
bool lt_try_small(lua_State *L, const lt_entry *entry);

bool lt_try_small_fill(const lt_array *target, lt_scalar value);
bool lt_try_small_copy(const lt_array *target, const lt_array *source);
