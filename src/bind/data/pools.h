// The strings of text columns, between Lua and C. lua/lutensor/frame/columns/pool.lua has Lua's
// side.
#pragma once

#include "bind/call/call.h"
#include "frame/pool.h"

// Pushes a table of the pool's `count` and `are_levels`, and a `handle` that shares its strings.
void lt_push_pool(lt_call *call, const lt_pool *pool);

// Reads such a table, which keeps the result alive.
const lt_pool *lt_arg_pool(lt_call *call, int index);

// The string at a place, from 0, of a Lua list.
lt_string lt_string_at(lt_call *call, int list, int64_t place);

// Adds the strings of a Lua list of at most `most`.
void lt_add_listed_strings(lt_call *call, int list, int64_t most, lt_dictionary *dictionary);

// Pushes a vector as a result, and gives its elements, which are not yet written.
void *lt_push_vector(lt_call *call, lt_dtype dtype, int64_t count);
