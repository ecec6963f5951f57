// Young tickets, made since the last sweep, are the values of a weak list, which is quick to add
// to. Old ones are the keys of a weak table. Lua clears a weak value even if a user's finaliser can
// still reach it, but not a weak key; bind/call/cycles.c says why only old tickets need that.
#include "bind/call/ledger.h"

#include <stddef.h>

#include "base/bins.h"

void lt_open_ledger(lua_State *L, lt_context *context) {
  context->ledger.gone.freed = true;
  lt_push_weak_table(L, "v");
  lt_store(L, context, LT_YOUNG_TICKETS);
  lt_push_weak_table(L, "k");
  lt_store(L, context, LT_OLD_TICKETS);
}

// The sizes and strides are most of a box, and are not read until there are dims. So only what lies
// before them and after them is cleared.
static void clear(lt_box *box) {
  const size_t dims_start = offsetof(lt_box, tensor.array.shape);
  const size_t dims_end = offsetof(lt_box, tensor.names);
  memset(box, 0, dims_start);
  memset((char *)box + dims_end, 0, sizeof *box - dims_end);
}

static void enter(lt_ledger *ledger, lt_box *box) {
  box->next_in_ledger = ledger->boxes;
  ledger->boxes = box;
}

lt_box *lt_push_box(lua_State *L, lt_context *context) {
  lt_ledger *ledger = &context->ledger;
  lt_ticket *ticket = lua_newuserdata(L, sizeof *ticket); // first, since it may bring a sweep
  lt_box *box = lt_bins_take(sizeof *box);
  if (!box) {
    lua_pop(L, 1);
    lt_set_message(LT_NO_MEMORY " for a tensor");
    return NULL;
  }
  clear(box);
  enter(ledger, box);
  *ticket = (lt_ticket){.box = box, .ledger = ledger, .generation = ledger->generation};
  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[LT_TENSOR_METATABLE]);
  lua_setmetatable(L, -2);

  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[LT_YOUNG_TICKETS]);
  lua_pushvalue(L, -2);
  ledger->young.count++;
  lt_set_item(L, -2, ledger->young.count);
  lua_pop(L, 1);
  return box;
}

// Where lua_next leaves a ticket on the stack.
enum { AS_KEY = -2, AS_VALUE = -1 };

// Gives their count.
static int64_t renew_tickets(lua_State *L, lt_context *context, lt_stored table, int place) {
  int64_t count = 0;
  lt_push_stored(L, context, table);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    lt_ticket *ticket = lua_touserdata(L, place);
    ticket->generation = context->ledger.generation;
    ticket->box->renewed = true;
    count++;
  }
  lua_pop(L, 1);
  return count;
}

// A release can run another library's code, which may call Lua and make more boxes. So the list is
// taken out of the ledger first.
static void release_unrenewed(lt_ledger *ledger) {
  lt_box *next = ledger->boxes;
  ledger->boxes = NULL;
  while (next) {
    lt_box *box = next;
    next = box->next_in_ledger;
    if (box->renewed) {
      box->renewed = false;
      enter(ledger, box);
    } else {
      lt_tensor_release(&box->tensor);
      lt_bins_give_back(box, sizeof *box);
    }
  }
}

void lt_sweep_ledger(lua_State *L, lt_context *context) {
  lt_ledger *ledger = &context->ledger;
  ledger->generation++;
  renew_tickets(L, context, LT_YOUNG_TICKETS, AS_VALUE);
  ledger->old.count = renew_tickets(L, context, LT_OLD_TICKETS, AS_KEY);
  release_unrenewed(ledger);
}

void lt_empty_ledger(lt_ledger *ledger) {
  ledger->generation++;
  release_unrenewed(ledger);
}

// Lua does not shrink a table as it empties, and every cycle would go through all of it. So one
// that has become far too large is replaced.
static bool has_outgrown(lt_ticket_tally *tally) {
  enum { WORTH_REPLACING = 1 << 14, SLACK = 4 };
  tally->most = lt_max(tally->most, tally->count);
  if (tally->most < WORTH_REPLACING || tally->most < SLACK * tally->count) return false;
  tally->most = tally->count;
  return true;
}

// Pops a table, and lists its tickets in the table of old ones, which is below it. Gives their
// count.
static int64_t add_to_old(lua_State *L, int place) {
  const int old = lua_gettop(L) - 1;
  int64_t count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    lua_pushvalue(L, place);
    lua_pushboolean(L, true);
    lua_rawset(L, old);
    count++;
  }
  lua_pop(L, 1);
  return count;
}

static void empty_young_list(lua_State *L, lt_context *context) {
  if (has_outgrown(&context->ledger.young)) {
    lt_push_weak_table(L, "v");
    lt_store(L, context, LT_YOUNG_TICKETS);
  }
  lt_push_stored(L, context, LT_YOUNG_TICKETS);
  for (lua_pushnil(L); lua_next(L, -2);) {
    lua_pop(L, 1);
    lua_pushnil(L);
    lt_set_item(L, -3, lua_tointeger(L, -2));
  }
  lua_pop(L, 1);
  context->ledger.young.count = 0;
}

void lt_promote_survivors(lua_State *L, lt_context *context) {
  lt_push_stored(L, context, LT_OLD_TICKETS);
  lt_push_stored(L, context, LT_YOUNG_TICKETS);
  context->ledger.old.count += add_to_old(L, AS_VALUE);
  lua_pop(L, 1);
  empty_young_list(L, context);
  if (!has_outgrown(&context->ledger.old)) return;
  lt_push_weak_table(L, "k");
  lt_push_stored(L, context, LT_OLD_TICKETS);
  add_to_old(L, AS_KEY);
  lt_store(L, context, LT_OLD_TICKETS);
}
