// Each function calls a private binding, so the dispatcher treats a host as it does any Lua code.
#include "bind/host/api.h"

#include <lutensor.h>

#include "array/overlap.h"
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/call/taping.h"
#include "io/exchange/dlpack.h"

_Static_assert(sizeof(lutensor_tensor) == sizeof(lt_dl_tensor), "both are DLPack's struct");

// What a function and its binding pass to each other, as a light userdata.
typedef struct {
  lt_dl_tensor tensor;
  unsigned access;
  lt_foreign source;
  bool is_adopted; // so the tensor's storage will release the source
} request;

static request *arg_request(lt_call *call, int index) {
  if (!lua_islightuserdata(call->L, index)) lt_refuse_value(call, index, "a host's request");
  return lua_touserdata(call->L, index);
}

static int adopt(lt_call *call) {
  request *r = arg_request(call, 1);
  lt_check(call, lt_dlpack_adopt(&lt_push_result(call)->array, &r->tensor, r->source));
  r->is_adopted = true;
  return 1;
}

static int describe(lt_call *call) {
  request *r = arg_request(call, 2);
  lt_box *box = lt_arg_box(call, 1);
  if (!box || lt_is_batch(&box->tensor))
    lt_refuse(call, "a batch has no one layout; pass its data, or its packed values");
  if (lt_is_tracked(call->context, box))
    lt_refuse(call, "it has no gradient; for a constant, pass the tensor through T.detach");
  lt_array *array = &box->tensor.array;
  if (r->access & LUTENSOR_CONTIGUOUS && !lt_is_contiguous(array))
    lt_refuse(call, "the tensor must be contiguous; use x:contiguous()");
  if (r->access & LUTENSOR_WRITE) lt_check(call, lt_check_writable(&lt_arg_target(call, 1)->array));
  r->tensor = lt_dlpack_describe(array);
  return 0;
}

const lt_function lt_api_functions[] = {
    {"adopt_for_host:host", "request", NULL, adopt, LT_PRIVATE, 0},
    {"describe_for_host:host", "x, request", NULL, describe, LT_PRIVATE, 0},
    {0},
};

// Pushes one of the module's tables.
static void push_table(lua_State *L, const char *key) {
  luaL_checkstack(L, 4, NULL);
  lua_getfield(L, LUA_REGISTRYINDEX, LT_MODULE_KEY);
  if (lua_isnil(L, -1)) luaL_error(L, "lutensor is not loaded in this state; call lutensor_open");
  lua_getfield(L, -1, key);
  lua_remove(L, -2);
}

static void push_binding(lua_State *L, const char *name) {
  push_table(L, "private");
  lua_getfield(L, -1, name);
  lua_remove(L, -2);
}

static int push_adopted(lua_State *L) {
  push_binding(L, "adopt_for_host");
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  return 1;
}

static void release_nothing(void *owner) { (void)owner; }

static void push(lua_State *L, const lutensor_tensor *tensor, unsigned access,
                 void (*release)(void *owner), void *owner) {
  request r = {.source = {.origin = access & LUTENSOR_WRITE ? LT_IMPORTED : LT_READ_ONLY,
                          .owner = owner,
                          .release = release ? release : release_nothing}};
  memcpy(&r.tensor, tensor, sizeof r.tensor);
  lua_pushcfunction(L, push_adopted);
  lua_pushlightuserdata(L, &r);
  if (lua_pcall(L, 1, 1, 0) == 0) return;
  if (!r.is_adopted) r.source.release(owner);
  lua_error(L);
}

static bool is_tensor_or_batch(lua_State *L, int index) {
  push_table(L, "metatable");
  const int top = lua_gettop(L);
  const bool is_ours = index < top && lua_getmetatable(L, index) && lua_rawequal(L, -1, -2);
  lua_settop(L, top - 1);
  return is_ours;
}

static lutensor_tensor check(lua_State *L, int index, unsigned access) {
  if (index < 0) index += lua_gettop(L) + 1;
  if (!is_tensor_or_batch(L, index))
    luaL_argerror(L, index, lua_pushfstring(L, "tensor expected, got %s", luaL_typename(L, index)));
  request r = {.access = access};
  push_binding(L, "describe_for_host");
  lua_pushvalue(L, index);
  lua_pushlightuserdata(L, &r);
  lua_call(L, 2, 0);
  lutensor_tensor tensor;
  memcpy(&tensor, &r.tensor, sizeof tensor);
  return tensor;
}

void lt_publish_api(lua_State *L) {
  static const lutensor_api api = {.version = LUTENSOR_API_VERSION, .push = push, .check = check};
  lua_pushlightuserdata(L, (void *)&api);
  lua_setfield(L, LUA_REGISTRYINDEX, LUTENSOR_API_KEY);
}
