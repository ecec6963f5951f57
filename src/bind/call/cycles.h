// Sweeps the ledger after each cycle of Lua's collector, and empties it when the state closes.
#pragma once

#include "bind/call/context.h"

// Has the context's userdata, which is on top of the stack, empty the ledger when it is finalised.
void lt_watch_closing(lua_State *L, lt_context *context);

// Asks for a sweep after the next cycle, unless one is due already. Each sweep asks for the next.
void lt_watch_cycles(lua_State *L, lt_context *context);
