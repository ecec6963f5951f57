// require "lutensor.core": gives the tables public, private, methods and metatable.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "bind/call/lease.h"
#include "bind/call/values.h"
#include "bind/families.h"
#include "compute/openblas.h"
#include "kernel/kernel.h"

static const char module_key[] = "lutensor.core";
static const char *bad_setting; // found by the one-time set-up, which cannot raise

// A request beyond the processor gets the best that it has, so one setting suits a mixed fleet.
static lt_isa chosen_isa(void) {
  const char *name = getenv("LUTENSOR_ISA");
  for (lt_isa isa = 0; name && isa < LT_ISA_COUNT; isa++)
    if (strcmp(name, lt_isa_names[isa]) == 0) return (lt_isa)lt_min(isa, lt_cpu_best_isa());
  if (name && *name) bad_setting = "LUTENSOR_ISA must be baseline, avx2 or avx512";
  return lt_cpu_best_isa();
}

static int chosen_threads(void) {
  const char *text = getenv("LUTENSOR_THREADS");
  if (!text || !*text) return lt_cpu_cores();
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < 1) bad_setting = "LUTENSOR_THREADS must be a whole number, at least 1";
  return (int)lt_max(1, lt_min(count, LT_MAX_THREADS));
}

static void set_up_process(void) {
  lt_kernels_load(chosen_isa());
  lt_set_threads(chosen_threads());
  lt_openblas_locate();
}

static int collect(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  lt_box *box = lt_to_box(L, context, 1);
  if (!box) return 0;
  box->freed = true; // another finaliser may still reach it
  lt_tensor_release(&box->tensor);
  lt_sweep_leases(L, context);
  return 0;
}

// For x[i] on a vector, which loops use far more than any other index.
static bool push_element(lua_State *L) {
  const lt_entry *entry = lua_touserdata(L, lua_upvalueindex(1));
  const lt_box *box = lua_type(L, 2) == LUA_TNUMBER ? lt_to_box(L, entry->context, 1) : NULL;
  if (!box || box->freed || entry->context->mode != LT_EAGER || box->tensor.deferred) return false;
  if (lt_is_batch(&box->tensor) || box->tensor.array.ndim != 1) return false;
  const lt_array *x = &box->tensor.array;
  double position = lua_tonumber(L, 2);
  if (!(position >= 1 && position <= (double)x->shape[0]) || position != (double)(int64_t)position)
    return false;
  return lt_push_native(L, lt_value_at(x, (int64_t)position - 1));
}

// Finds a method or an element without the cost of a full call. The upvalues are the two that
// lt_dispatch reads, and the table of methods.
static int look_up(lua_State *L) {
  lua_settop(L, 2);
  if (push_element(L)) return 1;
  lua_pushvalue(L, 2);
  lua_rawget(L, lua_upvalueindex(3));
  if (!lua_isnil(L, -1)) return 1;
  lua_pop(L, 1);
  return lt_dispatch(L);
}

static int raise_at_caller(lua_State *L) {
  luaL_checkstring(L, 1);
  lua_settop(L, 1);
  return lt_raise(L, lua_touserdata(L, lua_upvalueindex(1)));
}

static int callers_place(lua_State *L) {
  lt_push_callers_place(L, lua_touserdata(L, lua_upvalueindex(1)));
  return 1;
}

static lt_context *new_context(lua_State *L) {
  lt_context *context = lua_newuserdata(L, sizeof *context);
  *context = (lt_context){.mode = LT_EAGER};
  for (lt_stored which = 0; which < LT_STORED_COUNT; which++) context->stored[which] = LUA_NOREF;
  luaL_ref(L, LUA_REGISTRYINDEX); // for as long as the state lives
  return context;
}

static void add_tables(lua_State *L, lt_context *context) {
  static const char *const tables[] = {"public", "private", "methods", "metatable"};
  for (int k = 0; k < LT_COUNT_OF(tables); k++) {
    lua_newtable(L);
    lua_setfield(L, -2, tables[k]);
  }
  lua_newtable(L);
  lua_newtable(L);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lt_store(L, context, LT_SCOPES);
  lua_newtable(L);
  lt_store(L, context, LT_LEASES);
  lua_getfield(L, -1, "public");
  lt_store(L, context, LT_FUNCTIONS);
  lua_getfield(L, -1, "methods");
  lt_store(L, context, LT_METHODS);
  lua_getfield(L, -1, "metatable");
  lt_store(L, context, LT_TENSOR_METATABLE);
}

static void set_closure(lua_State *L, lt_context *context, const char *key,
                        lua_CFunction function) {
  lua_pushlightuserdata(L, context);
  lua_pushcclosure(L, function, 1);
  lua_setfield(L, -2, key);
}

static void finish_metatable(lua_State *L, lt_context *context) {
  lt_push_stored(L, context, LT_TENSOR_METATABLE);
  set_closure(L, context, "__gc", collect);
  lua_getfield(L, -1, "__index");
  lua_getupvalue(L, -1, 1);
  lua_pushboolean(L, false);
  lt_push_stored(L, context, LT_METHODS);
  lua_pushcclosure(L, look_up, 3);
  lua_setfield(L, -3, "__index");
  lua_pop(L, 2);
}

__attribute__((visibility("default"))) int luaopen_lutensor_core(lua_State *L) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  lt_reserve_message();
  pthread_once(&once, set_up_process);
  if (bad_setting) return luaL_error(L, "lutensor: %s", bad_setting);
  // A host that reloads its modules must still know the tensors that it made before.
  lua_getfield(L, LUA_REGISTRYINDEX, module_key);
  if (!lua_isnil(L, -1)) return 1;

  lt_context *context = new_context(L);
  lua_newtable(L);
  add_tables(L, context);
#define REGISTER(name) lt_register(L, context, lt_##name##_functions);
  LT_FAMILIES(REGISTER)
  finish_metatable(L, context);
  set_closure(L, context, "raise", raise_at_caller);
  set_closure(L, context, "callers_place", callers_place);
  set_closure(L, context, "run_fused", lt_run_fused);
  set_closure(L, context, "can_fuse", lt_can_fuse);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, module_key);
  return 1;
}
