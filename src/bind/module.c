// require "lutensor.core": gives the tables public, inner, private, methods and metatable.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/pool.h"
#include "base/sibling.h"
#include "bind/call/cycles.h"
#include "bind/call/errors.h"
#include "bind/families.h"
#include "bind/host/api.h"
#include "bind/host/compiled.h"
#include "bind/host/declarations.h"
#include "bind/host/metatables.h"
#include "bind/ops/fuse.h"
#include "bind/ops/grad.h"
#include "kernel/kernel.h"

static const char *bad_setting; // found by the one-time set-up, which cannot raise

// A request beyond the processor gets the best that it has, so one setting suits a mixed fleet.
static lt_isa chosen_isa(void) {
  const char *name = getenv("LUTENSOR_ISA");
  if (!name || !*name) return lt_cpu_best_isa();
  for (lt_isa isa = 0; isa < LT_ISA_COUNT; isa++)
    if (strcmp(name, lt_isa_names[isa]) == 0) return (lt_isa)lt_min(isa, lt_cpu_best_isa());
  bad_setting = "LUTENSOR_ISA must be baseline, avx2 or avx512";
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
  lt_locate_siblings();
}

// raise("operation: ", text); see bind/call/errors.h.
static int raise_at_caller(lua_State *L) {
  luaL_checkstring(L, 1);
  luaL_checkstring(L, 2);
  lua_settop(L, 2);
  return lt_raise(L, lua_touserdata(L, lua_upvalueindex(1)));
}

// Gives what stood before the text of the latest error, or nil if there has been none.
static int latest_heading(lua_State *L) {
  lt_push_stored(L, lua_touserdata(L, lua_upvalueindex(1)), LT_LATEST_HEADING);
  return 1;
}

static int callers_place(lua_State *L) {
  lt_push_callers_place(L, lua_touserdata(L, lua_upvalueindex(1)));
  return 1;
}

static lt_context *new_context(lua_State *L) {
  lt_context *context = lua_newuserdata(L, sizeof *context);
  *context = (lt_context){.mode = LT_EAGER};
  for (lt_stored which = 0; which < LT_STORED_COUNT; which++) context->stored[which] = LUA_NOREF;
  lt_watch_closing(L, context);
  luaL_ref(L, LUA_REGISTRYINDEX); // for as long as the state lives
  return context;
}

// Adds an empty table to the module, which is on top of the stack, and stores it for the C code.
static void add_stored_table(lua_State *L, lt_context *context, const char *key, lt_stored which) {
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lt_store(L, context, which);
  lua_setfield(L, -2, key);
}

static void push_module(lua_State *L, lt_context *context) {
  lt_open_ledger(L, context);
  lt_push_weak_table(L, "k");
  lt_store(L, context, LT_SCOPES);
  lua_newtable(L);
  lt_store(L, context, LT_LEASES);
  lt_make_handle_metatable(L, context);
  lt_watch_cycles(L, context);

  lua_newtable(L);
  add_stored_table(L, context, "public", LT_FUNCTIONS);
  add_stored_table(L, context, "methods", LT_METHODS);
  add_stored_table(L, context, "metatable", LT_TENSOR_METATABLE);
  lua_newtable(L);
  lua_setfield(L, -2, "private");
  lua_newtable(L);
  lua_setfield(L, -2, "inner");

#define REGISTER(name) lt_register(L, context, lt_##name##_functions);
  LT_FAMILIES(REGISTER)
#define REGISTER_FOR_BATCHES(name) lt_register_for_batches(L, lt_##name##_batch_functions);
  LT_BATCH_FAMILIES(REGISTER_FOR_BATCHES)
  lt_finish_tensor_metatable(L, context);
  lua_getfield(L, -1, "private");
  lt_register_for_ffi(L, context);
  lua_pop(L, 1);
  for (const luaL_Reg *direct = lt_direct_grad_functions; direct->name; direct++)
    lt_register_direct(L, context, direct->name, direct->func);
  lt_register_direct(L, context, "raise", raise_at_caller);
  lt_register_direct(L, context, "latest_heading", latest_heading);
  lt_register_direct(L, context, "callers_place", callers_place);
  lt_register_direct(L, context, "run_fused", lt_run_fused);
  lt_register_direct(L, context, "can_fuse", lt_can_fuse);
}

__attribute__((visibility("default"))) int luaopen_lutensor_core(lua_State *L) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  lt_reserve_message();
  pthread_once(&once, set_up_process);
  if (bad_setting) return luaL_error(L, "lutensor: %s", bad_setting);
  // A host that reloads its modules must still know the tensors that it made before.
  lua_getfield(L, LUA_REGISTRYINDEX, LT_MODULE_KEY);
  if (!lua_isnil(L, -1)) return 1;

  push_module(L, new_context(L));
  lt_publish_api(L);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, LT_MODULE_KEY);
  return 1;
}
