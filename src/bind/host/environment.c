// The library's own state: its settings, its memory, and the hooks that lua/lutensor gives it.
#include <math.h>

#include "base/clock.h"
#include "base/pool.h"
#include "base/quota.h"
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/call/collector.h"
#include "bind/call/lease.h"
#include "bind/call/taping.h"
#include "compute/algebra/blas.h"
#include "kernel/kernel.h"

static void set_text(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

static void set_integer(lua_State *L, const char *key, int64_t value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

static int info(lt_call *call) {
  lua_newtable(call->L);
  set_text(call->L, "isa", lt_isa_names[lt_kernels.isa]);
  set_text(call->L, "blas", lt_blas_kernel());
  set_integer(call->L, "threads", lt_threads());
  return 1;
}

static int memory(lt_call *call) {
  lt_memory_use use = lt_memory();
  lua_newtable(call->L);
  set_integer(call->L, "live", use.live);
  set_integer(call->L, "cached", use.cached);
  set_integer(call->L, "peak", use.peak);
  return 1;
}

static void push_limit(lua_State *L, int64_t limit) {
  lua_pushnumber(L, limit == INT64_MAX ? INFINITY : (double)limit);
}

// Gives the cores and the bytes that the cgroups allow. The specs pass a root of their own.
static int quota(lt_call *call) {
  const lt_quota found =
      lt_has_arg(call, 1) ? lt_read_quota(lt_arg_string(call, 1, NULL)) : lt_own_quota();
  push_limit(call->L, found.cores);
  push_limit(call->L, found.bytes);
  return 2;
}

static int collect_garbage(lt_call *call) {
  lt_collect_garbage(call->L, call->context);
  return 0;
}

// For the specs; see lt_fail_allocation.
static int fail_allocation(lt_call *call) {
  lua_pushinteger(call->L, lt_fail_allocation(lt_arg_integer(call, 1)));
  return 1;
}

static int set_threads(lt_call *call) {
  int64_t count = lt_arg_integer(call, 1);
  if (count < 1) lt_refuse_value(call, 1, "at least 1");
  lt_set_threads((int)lt_min(count, LT_MAX_THREADS));
  return 0;
}

static int free_tensor(lt_call *call) {
  lt_box *box = lt_to_box(call->L, call->context, 1);
  if (!box) lt_refuse_value(call, 1, "a tensor or a batch");
  lt_announce_write(call, 1);
  lt_free_box(call, box);
  lt_sweep_leases(call->L, call->context);
  return 0;
}

// Takes every hook from one table. A hook that the table lacks is unset.
static int set_hooks(lt_call *call) {
  static const char *const keys[LT_STORED_COUNT] = {
      [LT_HOOK_INTEGER_DTYPE] = "integer_dtype",
      [LT_HOOK_BOX_INTEGER] = "box_integer",
      [LT_HOOK_COPY_NUMBERS] = "copy_numbers",
      [LT_HOOK_SET_NUMBERS] = "set_numbers",
      [LT_HOOK_NARROW] = "narrow",
      [LT_HOOK_OUTERMOST] = "outermost",
      [LT_HOOK_MEASURE_ROWS] = "measure_rows",
      [LT_HOOK_COPY_ROWS] = "copy_rows",
      [LT_HOOK_ADDRESS] = "address",
      [LT_HOOK_POINTER] = "pointer",
      [LT_HOOK_POINTED_TYPE] = "pointed_type",
      [LT_HOOK_ALIAS_HINT] = "alias_hint",
      [LT_HOOK_WARN] = "warn",
      [LT_LIBRARY_SOURCE] = "library_source",
  };
  if (!lua_istable(call->L, 1)) lt_refuse_value(call, 1, "a table");
  for (lt_stored which = 0; which < LT_STORED_COUNT; which++) {
    if (!keys[which]) continue;
    lua_getfield(call->L, 1, keys[which]);
    lt_store(call->L, call->context, which);
  }
  return 0;
}

// For the specs, which compare the quicker ways of taking a batch with this one.
static int take_examples_singly(lt_call *call) {
  call->context->takes_examples_singly = lt_arg_flag(call, 1);
  return 0;
}

static int seconds(lt_call *call) {
  lua_pushnumber(call->L, lt_seconds());
  return 1;
}

// The command calls this, since no other host shares its process.
static int own_process(lt_call *call) {
  (void)call;
  lt_openblas_allow_setenv();
  return 0;
}

const lt_function lt_environment_functions[] = {
    {"info", "", NULL, info, LT_EFFECTS, 0},
    {"memory", "", NULL, memory, LT_EFFECTS, 0},
    {"set_threads", "n", NULL, set_threads, LT_ON_LISTS | LT_EFFECTS, 0},
    {"free", "x", NULL, free_tensor, LT_METHOD | LT_EFFECTS, 0},
    {"quota", "[root]", NULL, quota, LT_PRIVATE, 0},
    {"collect_garbage", "", NULL, collect_garbage, LT_PRIVATE, 0},
    {"fail_allocation", "nth", NULL, fail_allocation, LT_PRIVATE, 0},
    {"take_examples_singly", "flag", NULL, take_examples_singly, LT_PRIVATE, 0},
    {"set_hooks", "hooks", NULL, set_hooks, LT_PRIVATE, 0},
    {"own_process", "", NULL, own_process, LT_PRIVATE, 0},
    {"seconds", "", NULL, seconds, LT_PRIVATE, 0},
    {0},
};
