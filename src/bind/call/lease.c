// LT_LEASES is a table whose keys are handles on the leases, and whose values are what they keep.
#include "bind/call/lease.h"

#include <stdatomic.h>

#include "base/memory.h"
#include "bind/call/handles.h"

struct lt_lease {
  atomic_bool is_held;
};

// In all states. While it stays the same, there is nothing to sweep.
static atomic_uint leases_ended;

lt_lease *lt_lease_value(lt_call *call, int index) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_LEASES);
  lt_handle *handle = lt_push_empty_handle(L, call->context);
  lt_lease *lease = lt_alloc(1, sizeof *lease);
  if (!lease) lt_leave(call, LT_ERROR);
  handle->block = lease;
  lease->is_held = false;
  lua_pushvalue(L, index);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  leases_ended++; // in case it never begins
  return lease;
}

void lt_begin_lease(lt_lease *lease) {
  lt_retain(lease);
  lease->is_held = true;
}

void lt_end_lease(void *lease) {
  ((lt_lease *)lease)->is_held = false;
  leases_ended++;
  lt_release(lease);
}

void lt_sweep_leases(lua_State *L, lt_context *context) {
  if (context->leases_swept == leases_ended) return;
  context->leases_swept = leases_ended;
  lt_push_stored(L, context, LT_LEASES);
  const int leases = lua_gettop(L);
  lua_pushnil(L);
  while (lua_next(L, leases)) {
    lua_pop(L, 1); // the leased value
    lt_handle *handle = lua_touserdata(L, -1);
    const lt_lease *lease = handle->block;
    if (lease && lease->is_held) continue;
    lt_release_handle(handle);
    lua_pushvalue(L, -1);
    lua_pushnil(L);
    lua_rawset(L, leases);
  }
  lua_pop(L, 1);
}
