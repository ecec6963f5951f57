// The boxes of one Lua state, and how those of dead tensors are found.
//
// A tensor's userdata is a ticket for a box. It has no finaliser, since calling one costs as much
// as making a view does. Instead the tickets are listed in weak tables. After each cycle of Lua's
// collector, a sweep renews the tickets that are still listed, and releases all the other boxes.
#pragma once

#include "bind/call/context.h"

void lt_open_ledger(lua_State *L, lt_context *context);

// Pushes the ticket of an empty box. It is harmless to collect, and the core can fill it without
// raising. If there is no memory for the box, this pushes nothing, and gives NULL with the message
// set.
lt_box *lt_push_box(lua_State *L, lt_context *context);

// Only the C API can make a userdata, and compiled Lua must stop to call it. So it asks for many
// blank tickets at once. This adds them to the young list, and pushes that list. They may be
// collected like any others, and a finaliser may put other tickets among them.
void lt_make_blanks(lua_State *L, lt_context *context, int count);

// Takes the ticket at the position `next_blank`, and moves that on. Gives it an empty box, without
// calling Lua; or gives NULL, if it is not blank or there is no memory.
lt_box *lt_claim_blank(lt_ticket *ticket);

// Releases the boxes whose tickets have been collected. It allocates nothing, so it cannot fail.
void lt_sweep_ledger(lua_State *L, lt_context *context);

// Call after a sweep. It moves the young tickets that survived to the table of old ones.
void lt_promote_survivors(lua_State *L, lt_context *context);

// Releases every box, for a state that is closing.
void lt_empty_ledger(lt_ledger *ledger);

// A finaliser can bring a ticket back after its box has gone. It then stands for a freed tensor.
static inline lt_box *lt_box_of(const lt_ticket *ticket) {
  lt_ledger *ledger = ticket->ledger;
  return ticket->generation == ledger->generation ? ticket->box : &ledger->gone;
}

// The box at this index, or NULL if the value is something else.
// A ticket is recognised by its size and its ledger, in half the calls that its metatable would
// take.
static inline lt_box *lt_to_box(lua_State *L, const lt_context *context, int index) {
  const lt_ticket *ticket = lua_touserdata(L, index);
  if (!ticket || lua_rawlen(L, index) != sizeof *ticket) return NULL;
  return ticket->ledger == &context->ledger ? lt_box_of(ticket) : NULL;
}
