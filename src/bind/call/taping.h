// What the dispatcher knows of T.grad. A tensor is tracked if it depends on the first argument of a
// T.grad that is running. Calls that have one go to lua/lutensor/grad, and the rest run as usual.
#pragma once

#include "bind/call/call.h"

// Marks from an earlier taping have expired.
static inline bool lt_is_tracked(const lt_context *context, const lt_box *box) {
  return context->mode == LT_TAPING && box->taping == context->tapings;
}

// Whether any value on the stack is tracked, or is a table that may hold one that is.
bool lt_has_tracked_arguments(lua_State *L, const lt_context *context);

// Call before the tensor at this index is changed or freed. Inside T.grad, the tape copies it if it
// needs the old elements, and refuses the call if the tensor is tracked.
void lt_announce_write(lt_call *call, int index);
