// Single values, between Lua and the core. A 64-bit integer is never rounded either way.
#pragma once

#include <math.h>

#include "bind/call/call.h"

// Gives false, unless the number is whole and so small that it cannot have been rounded.
static inline bool lt_to_whole(double number, int64_t *whole) {
  if (!(fabs(number) < 0x1p53)) return false;
  *whole = (int64_t)number;
  return (double)*whole == number;
}

// Reads a number, a boolean or a 64-bit cdata. Gives false for anything else.
bool lt_to_scalar(lt_call *call, int index, lt_scalar *value);

void lt_push_value(lt_call *call, lt_scalar value);

// The same, but gives false for an integer that needs a cdata.
bool lt_push_native(lua_State *L, lt_scalar value);

// Pushes a value as a result, in a form that keeps its dtype when the call is for one example.
int lt_return_value(lt_call *call, lt_scalar value);

// An array as nested lists, or as a value at rank 0.
void lt_push_nested(lt_call *call, const lt_array *array);

void lt_push_integers(lt_call *call, const int64_t *values, int count);
