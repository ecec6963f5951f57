// Young tickets, made since the last sweep, are the values of a weak list, which is quick to add
// to. Old ones are the keys of a weak table. Lua clears a weak value even if a user's finaliser can
// still reach it, but not a weak key; bind/call/cycles.c says why only old tickets need that.
#include "bind/call/ledger.h"

#include <stddef.h>
#include <stdlib.h>

#include "base/bins.h"

// As many as die in one cycle, if the heap is small.
enum { MOST_SPARES = LT_REUSES_MEMORY ? 1 << 15 : 0 };

void lt_open_ledger(lua_State *L, lt_context *context) {
  context->ledger.gone.freed = true;
  lt_push_weak_table(L, "v");
  lt_store(L, context, LT_YOUNG_TICKETS);
  lt_push_weak_table(L, "k");
  lt_store(L, context, LT_OLD_TICKETS);
}

static void enter(lt_ledger *ledger, lt_box *box) {
  box->next_in_ledger = ledger->boxes;
  ledger->boxes = box;
}

// A spare has been idle for a whole cycle, and so has left the nearer caches.
static void prefetch_box(const lt_box *box) {
  if (!box) return;
  __builtin_prefetch(box, 1);
  __builtin_prefetch(&box->tensor.array.shape[1], 1);
  __builtin_prefetch(&box->tensor.array.strides[0], 1);
}

static lt_box *take_box(lt_ledger *ledger) {
  lt_box *box = ledger->spares;
  if (!box) return malloc(sizeof *box);
  ledger->spares = box->next_in_ledger;
  ledger->spare_count--;
  prefetch_box(ledger->spares);
  return box;
}

static void give_box_back(lt_ledger *ledger, lt_box *box) {
  if (ledger->spare_count == MOST_SPARES) {
    free(box);
    return;
  }
  box->next_in_ledger = ledger->spares;
  ledger->spares = box;
  ledger->spare_count++;
}

static lt_box *fill_blank(lt_ticket *blank) {
  lt_box *box = take_box(blank->ledger);
  if (!box) {
    lt_set_message(LT_NO_MEMORY " for a tensor");
    return NULL;
  }
  memset(box, 0, offsetof(lt_box, tensor));
  lt_clear_tensor(&box->tensor);
  enter(blank->ledger, box);
  blank->box = box;
  return box;
}

// Pushes a blank ticket that has no metatable yet, and is not listed.
static lt_ticket *push_ticket(lua_State *L, lt_ledger *ledger) {
  lt_ticket *ticket = lua_newuserdata(L, sizeof *ticket); // this may bring a sweep
  *ticket = (lt_ticket){.ledger = ledger, .generation = ledger->generation};
  return ticket;
}

// Pops a ticket into the young list, which is at this index.
static void list_ticket(lua_State *L, lt_ledger *ledger, int list) {
  ledger->young.count++;
  lt_set_item(L, list, ledger->young.count);
}

lt_box *lt_push_box(lua_State *L, lt_context *context) {
  lt_ticket *ticket = push_ticket(L, &context->ledger);
  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[LT_TENSOR_METATABLE]);
  lua_setmetatable(L, -2);
  lua_rawgeti(L, LUA_REGISTRYINDEX, context->stored[LT_YOUNG_TICKETS]);
  lua_pushvalue(L, -2);
  list_ticket(L, &context->ledger, -2);
  lt_box *box = fill_blank(ticket);
  lua_pop(L, box ? 1 : 2);
  return box;
}

void lt_make_blanks(lua_State *L, lt_context *context, int count) {
  lt_ledger *ledger = &context->ledger;
  const int64_t generation = ledger->generation;
  lt_push_stored(L, context, LT_YOUNG_TICKETS);
  lt_push_stored(L, context, LT_TENSOR_METATABLE);
  const int metatable = lua_gettop(L);
  ledger->next_blank = (int)ledger->young.count + 1;
  for (int k = 0; k < count; k++) {
    push_ticket(L, ledger);
    if (ledger->generation != generation) break; // the list may have been replaced
    lua_pushvalue(L, metatable);
    lua_setmetatable(L, -2);
    list_ticket(L, ledger, metatable - 1);
  }
  ledger->last_blank = (int)ledger->young.count;
  lua_settop(L, metatable - 1);
}

lt_box *lt_claim_blank(lt_ticket *ticket) {
  lt_ledger *ledger = ticket->ledger;
  const bool has_more = ledger->next_blank > 0 && ledger->next_blank < ledger->last_blank;
  ledger->next_blank = has_more ? ledger->next_blank + 1 : 0;
  return ticket->box ? NULL : fill_blank(ticket);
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
    if (ticket->box) ticket->box->renewed = true;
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
      give_box_back(ledger, box);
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
  while (ledger->spares) free(take_box(ledger));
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
  context->ledger.next_blank = 0;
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
