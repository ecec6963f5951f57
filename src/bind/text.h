// Text columns, between Lua strings and a dictionary.
#pragma once

#include "bind/lua_api.h"
#include "frame/dictionary.h"

void lt_push_levels(lua_State *L, const lt_dictionary *dictionary);
