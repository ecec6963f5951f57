// Releasing a handle may end a lease, so its finaliser sweeps the leases too.
#include "bind/host/metatables.h"

#include "bind/call/dispatch.h"
#include "bind/call/handles.h"
#include "bind/call/lease.h"
#include "bind/call/values.h"
#include "bind/host/declarations.h"

static bool is_ready_vector(const lt_box *box) {
  const lt_tensor *t = &box->tensor;
  return !box->freed && !lt_is_deferred(t) && !lt_is_batch(t) && t->array.ndim == 1;
}

// For x[i] on a vector, which loops use far more than any other index. Gives false for the rest.
static bool push_element(lua_State *L) {
  if (lua_type(L, 2) != LUA_TNUMBER) return false;
  const lt_entry *entry = lua_touserdata(L, lua_upvalueindex(1));
  const lt_box *box = lt_to_box(L, entry->context, 1);
  if (!box || !is_ready_vector(box) || entry->context->mode != LT_EAGER) return false;
  const lt_array *x = &box->tensor.array;
  const double position = lua_tonumber(L, 2);
  const bool is_in_range = position >= 1 && position <= (double)x->shape[0];
  if (!is_in_range || position != (double)(int64_t)position) return false;
  return lt_push_native(L, lt_value_at(x, (int64_t)position - 1));
}

// Finds a method or an element without the cost of a full call. The upvalues are the one that
// lt_dispatch reads, and the table of methods.
static int look_up(lua_State *L) {
  lua_settop(L, 2);
  if (push_element(L)) return 1;
  lua_pushvalue(L, 2);
  lua_rawget(L, lua_upvalueindex(2));
  if (!lua_isnil(L, -1)) return 1;
  lua_pop(L, 1);
  return lt_dispatch(L);
}

void lt_finish_tensor_metatable(lua_State *L, lt_context *context) {
  lt_push_stored(L, context, LT_TENSOR_METATABLE);
  const int metatable = lua_gettop(L);
  lua_getfield(L, metatable, "__index");
  lua_getupvalue(L, -1, 1); // its entry
  lt_push_stored(L, context, LT_METHODS);
  lua_pushcclosure(L, look_up, 2);
  lua_setfield(L, metatable, "__index");
  lua_settop(L, metatable - 1);
}

static int collect_handle(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  lt_handle *handle = lt_to_handle(L, context, 1);
  if (!handle) return 0;
  lt_release_handle(handle);
  lt_sweep_leases(L, context);
  return 0;
}

// From a callback or a finaliser, an enclosing call may still be using the object. The handle is
// then unusable at once, but the object is left to the collector.
static int free_handle(lua_State *L) {
  const lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  lt_handle *handle = lt_to_handle(L, context, 1);
  luaL_argcheck(L, handle != NULL, 1, "it is not a handle");
  handle->freed = true;
  if (context->busy) return 0;
  return collect_handle(L);
}

void lt_make_handle_metatable(lua_State *L, lt_context *context) {
  lua_newtable(L);
  lua_pushliteral(L, "handle");
  lua_setfield(L, -2, "__name");
  lt_register_direct(L, context, "__gc", collect_handle);
  lua_newtable(L);
  lt_register_direct(L, context, "free", free_handle);
  lua_setfield(L, -2, "__index");
  lt_store(L, context, LT_HANDLE_METATABLE);
}
