// Memory and C objects that Lua's collector owns: a call's scratch space, and the objects, such as
// open files, that lua/lutensor holds between calls.
//
// Each is a block from lt_alloc, and its handle is a userdata with one reference to that block. C
// code may take more with lt_retain. An object's `close` runs on the last release.
#pragma once

#include "bind/call/call.h"

typedef struct lt_handle {
  void *block; // NULL until it is filled, and once it is released
  const lt_context *owner;
  bool freed;             // Lua may no longer use it
  bool is_result;         // it outlives the call that made it, unless that call fails
  struct lt_handle *next; // among those that one call has made
} lt_handle;

// Memory that lasts until the call ends. The stack is left as it was.
void *lt_scratch(lt_call *call, int64_t count, int64_t item_size);

// A copy of `initial` that is closed when the call ends, however it ends.
void *lt_scratch_object(lt_call *call, const void *initial, size_t size, void (*close)(void *));

// An empty handle, for a block that the core allocates. That block is released when the call ends.
lt_handle *lt_temporary_handle(lt_call *call);

// Pushes a handle on a copy of `initial` as a result, and gives the copy. The handle releases it on
// handle:free(), when it is collected, or at once if this call fails.
void *lt_push_handle(lt_call *call, const void *initial, size_t size, void (*close)(void *));

// The object of a handle that was not freed. `close` tells which kind of object is wanted.
void *lt_arg_handle(lt_call *call, int index, void (*close)(void *));

// Pushes an empty handle that belongs to no call.
lt_handle *lt_push_empty_handle(lua_State *L, const lt_context *context);

// The handle at this index, or NULL if the value is something else.
lt_handle *lt_to_handle(lua_State *L, const lt_context *context, int index);

// Drops the handle's reference, if it still has it.
void lt_release_handle(lt_handle *handle);

// For the dispatcher, when a call ends.
void lt_release_handles(lt_call *call, bool keeps_results);
