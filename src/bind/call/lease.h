// Keeps a Lua value alive for as long as some storage needs it. That storage may be released on any
// thread, so ending a lease only sets a flag, and the value's own state lets go of it later.
#pragma once

#include "bind/call/call.h"

typedef struct lt_lease lt_lease;

// A lease lapses unless it is begun before Lua next allocates.
lt_lease *lt_lease_value(lt_call *call, int index);
void lt_begin_lease(lt_lease *lease);
void lt_end_lease(void *lease);

// Lets go of the values whose leases have ended. It is quick when none has.
void lt_sweep_leases(lua_State *L, lt_context *context);
