// When to run Lua's collector, which cannot see the memory of tensors.
#pragma once

#include "bind/call/context.h"

// Runs it once tensors have taken enough memory to be worth its time.
void lt_pace_collector(lua_State *L, lt_context *context);

// Runs it now, unless the user has stopped it. Gives whether any memory was released.
bool lt_collect_garbage(lua_State *L, lt_context *context);

// Runs it if `ulimit` leaves no room for this many bytes. This is for work that cannot simply be
// done again after it has failed.
void lt_collect_unless_room(lua_State *L, lt_context *context, int64_t size);
