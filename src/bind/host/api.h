// The functions that include/lutensor.h gives to hosts.
#pragma once

#include "bind/call/lua_api.h"

// Where the registry holds the module, once it is loaded.
#define LT_MODULE_KEY "lutensor.core"

// Lets hosts find them.
void lt_publish_api(lua_State *L);
