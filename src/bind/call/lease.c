// A state's leases are a table from a handle on each lease to its value.
#include "bind/call/lease.h"

#include <stdatomic.h>

struct lt_lease {
  atomic_bool is_held;
};

static atomic_uint leases_ended;

lt_lease *lt_lease_value(lt_call *call, int index) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_LEASES);
  lt_array *handle = &lt_push_box(L, call->context)->tensor.array;
  lt_check(call, lt_vector_new(handle, LT_UINT8, sizeof(lt_lease)));
  lt_lease *lease = handle->storage;
  lease->is_held = false;
  lua_pushvalue(L, index);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  leases_ended++; // in case it never begins
  return lease;
}

void lt_begin_lease(lt_lease *lease) { ((lt_lease *)lt_retain(lease))->is_held = true; }

void lt_end_lease(void *lease) {
  ((lt_lease *)lease)->is_held = false;
  leases_ended++;
  lt_release(lease);
}

void lt_sweep_leases(lua_State *L, lt_context *context) {
  if (context->leases_swept == leases_ended) return;
  context->leases_swept = leases_ended;
  lt_push_stored(L, context, LT_LEASES);
  for (lua_pushnil(L); lua_next(L, -2);) {
    lt_box *handle = lua_touserdata(L, -2);
    const lt_lease *lease = handle->tensor.array.storage;
    lua_pop(L, 1);
    if (lease && lease->is_held) continue;
    lt_tensor_release(&handle->tensor);
    lua_pushvalue(L, -1);
    lua_pushnil(L);
    lua_rawset(L, -4);
  }
  lua_pop(L, 1);
}
