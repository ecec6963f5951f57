// A sentinel is a userdata that nothing refers to, so its finaliser runs at the end of the next
// cycle.
//
// A user's finaliser may use an older tensor that dies with it. Finalisers run newest first, so if
// that tensor is young, the user's runs before the sentinel's. If it is old, the ledger still lists
// it.
//
// But in LuaJIT and Lua 5.1, a full collection can run a second cycle while the sentinel is still
// waiting, which then comes before that cycle's finalisers. So there is a reserve sentinel, which
// dies one cycle later. If it has died too, the sweep is left to it.
#include "bind/call/cycles.h"

#include "bind/call/lease.h"
#include "bind/call/ledger.h"

typedef struct {
  int64_t generation; // of the ledger; after that, the other sentinel has swept
  bool is_reserve;
} sentinel;

static void push_finalising_metatable(lua_State *L, lt_context *context, lua_CFunction finaliser) {
  lua_newtable(L);
  lua_pushlightuserdata(L, context);
  lua_pushcclosure(L, finaliser, 1);
  lua_setfield(L, -2, "__gc");
}

static bool has_reserve_died(lua_State *L, const lt_context *context) {
  lt_push_stored(L, context, LT_RESERVE_SENTINEL);
  lua_rawgeti(L, -1, 1);
  const bool has_died = lua_isnil(L, -1);
  lua_pop(L, 2);
  return has_died;
}

static int finalise_context(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  context->is_closing = true;
  lt_empty_ledger(&context->ledger);
  return 0;
}

static int finalise_sentinel(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  const sentinel *self = lua_touserdata(L, 1);
  if (context->is_closing) return finalise_context(L); // for what later finalisers have made
  if (self->generation != context->ledger.generation) return 0;
  if (!self->is_reserve && has_reserve_died(L, context)) return 0;
  lt_sweep_ledger(L, context);
  context->is_watched = false;
  lt_sweep_leases(L, context);
  lt_promote_survivors(L, context);
  lt_watch_cycles(L, context);
  return 0;
}

static void push_sentinel(lua_State *L, lt_context *context, bool is_reserve) {
  sentinel *made = lua_newuserdata(L, sizeof *made);
  *made = (sentinel){.generation = context->ledger.generation, .is_reserve = is_reserve};
  push_finalising_metatable(L, context, finalise_sentinel);
  lua_setmetatable(L, -2);
}

// A weak list shows whether it has died. As the value of a weak key that is dead already, it lasts
// until the next cycle has cleared that key.
static void make_reserve(lua_State *L, lt_context *context) {
  push_sentinel(L, context, true);
  const int reserve = lua_gettop(L);
  lt_push_weak_table(L, "v");
  lua_pushvalue(L, reserve);
  lua_rawseti(L, -2, 1);
  lt_store(L, context, LT_RESERVE_SENTINEL);

  lt_push_weak_table(L, "k");
  lua_newtable(L);
  lua_pushvalue(L, reserve);
  lua_rawset(L, -3);
  lt_store(L, context, LT_RESERVE_KEEPER);
}

void lt_watch_cycles(lua_State *L, lt_context *context) {
  enum { SLOTS_USED = 8 };
  if (context->is_watched) return;
  const int top = lua_gettop(L);
  make_reserve(L, context);
  push_sentinel(L, context, false);
  context->is_watched = true;
  // What is left above the top of the stack could pass for the variables of a later Lua function.
  lua_settop(L, top);
  lua_settop(L, top + SLOTS_USED);
  lua_settop(L, top);
}

void lt_watch_closing(lua_State *L, lt_context *context) {
  push_finalising_metatable(L, context, finalise_context);
  lua_setmetatable(L, -2);
}
