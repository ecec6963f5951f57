// A handle is made before its block, so that a failure of either allocation leaks nothing.
#include "bind/call/handles.h"

#include <string.h>

#include "base/memory.h"
#include "bind/call/holdings.h"
#include "bind/call/refusals.h"

lt_handle *lt_push_empty_handle(lua_State *L, const lt_context *context) {
  lt_handle *handle = lua_newuserdata(L, sizeof *handle);
  *handle = (lt_handle){.owner = context};
  lt_push_stored(L, context, LT_HANDLE_METATABLE);
  lua_setmetatable(L, -2);
  return handle;
}

lt_handle *lt_to_handle(lua_State *L, const lt_context *context, int index) {
  lt_handle *handle = lua_touserdata(L, index);
  if (!handle || lua_rawlen(L, index) != sizeof *handle) return NULL;
  return handle->owner == context ? handle : NULL;
}

void lt_release_handle(lt_handle *handle) {
  handle->freed = true;
  lt_release(handle->block);
  handle->block = NULL;
}

void lt_release_handles(lt_call *call, bool keeps_results) {
  for (lt_handle *handle = call->handles; handle; handle = handle->next) {
    const bool is_kept = handle->is_result && keeps_results;
    if (!is_kept) lt_release_handle(handle);
  }
  call->handles = NULL;
}

// A result is anchored too, since the call's list is followed even if the binding pops it.
static lt_handle *push_handle_of_call(lt_call *call) {
  lt_handle *handle = lt_push_empty_handle(call->L, call->context);
  lt_anchor(call);
  handle->next = call->handles;
  call->handles = handle;
  return handle;
}

lt_handle *lt_temporary_handle(lt_call *call) {
  lt_handle *handle = push_handle_of_call(call);
  lua_pop(call->L, 1);
  return handle;
}

static void *hold_object(lt_call *call, lt_handle *handle, const void *initial, size_t size,
                         void (*close)(void *)) {
  void *object = lt_alloc(1, (int64_t)size);
  if (!object) lt_leave(call, LT_ERROR);
  handle->block = object;
  memcpy(object, initial, size);
  lt_on_release(object, close);
  return object;
}

// A tensor holds it, which unlike a handle needs no finaliser.
void *lt_scratch(lt_call *call, int64_t count, int64_t item_size) {
  lt_array *holder = &lt_temporary(call)->array;
  holder->storage = lt_alloc(count, item_size);
  if (!holder->storage) lt_leave(call, LT_ERROR);
  return holder->storage;
}

void *lt_scratch_object(lt_call *call, const void *initial, size_t size, void (*close)(void *)) {
  return hold_object(call, lt_temporary_handle(call), initial, size, close);
}

void *lt_push_handle(lt_call *call, const void *initial, size_t size, void (*close)(void *)) {
  lt_handle *handle = push_handle_of_call(call);
  handle->is_result = true;
  return hold_object(call, handle, initial, size, close);
}

void *lt_arg_handle(lt_call *call, int index, void (*close)(void *)) {
  const lt_handle *handle = lt_to_handle(call->L, call->context, index);
  if (handle && handle->freed) lt_refuse(call, "this handle was released by free()");
  if (!handle || !handle->block || !lt_closes_with(handle->block, close))
    lt_refuse_value(call, index, "a handle of the right kind");
  return handle->block;
}
