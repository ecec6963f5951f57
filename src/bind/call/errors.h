// Raising the library's errors. Each reads "file:line: operation: text", where the line is the
// nearest one outside the library. What stands before the text is the error's heading.
//
// The latest heading is recorded, so that a function written in Lua which catches the error can
// raise the text again under its own name; see check.blame in lua/lutensor/base/check.lua.
#pragma once

#include "bind/call/context.h"

// Whether a chunk is one of our own Lua files.
bool lt_is_library_source(lua_State *L, const lt_context *context, const char *source);

// Pushes the nearest line outside the library, as "file:line: ", or "" if there is none.
void lt_push_callers_place(lua_State *L, const lt_context *context);

// Pops "operation: ", and stores it, after the caller's place, as LT_LATEST_HEADING.
void lt_record_heading(lua_State *L, lt_context *context);

// Raises the two strings on top of the stack: "operation: ", and then the text.
int lt_raise(lua_State *L, lt_context *context);
