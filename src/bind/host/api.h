// The functions that include/lutensor.h gives to hosts.
#pragma once

#include "bind/call/lua_api.h"

// Lets hosts find them, given the module on top of the stack.
void lt_publish_api(lua_State *L);
