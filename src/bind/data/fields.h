// What the bindings of CSV and JSON lines share. lua/lutensor/io/text_file.lua has Lua's side.
#pragma once

#include "bind/call/call.h"
#include "io/fields/splitter.h"

// Pushes a handle on a format's splitter, of `size` bytes, and gives it the option `missing`.
void *lt_push_splitter(lt_call *call, const lt_splitter *initial, size_t size);

lt_splitter *lt_arg_splitter(lt_call *call, int index);

// `type` is "auto", "text" or a dtype.
void lt_set_column_type(lt_call *call, lt_field_column *column, const char *type);

const char *lt_option_text(lt_call *call, const char *key, const char *otherwise);

// Sets a field in the table on top of the stack, unless the count is 0.
void lt_set_count(lua_State *L, const char *key, int64_t count);
