// Finding tracked tensors among arguments, and telling the tape of writes.
#include "bind/call/taping.h"

// A table that is too deep counts as tracked, which ends the search at once if it holds itself.
static bool holds_tracked(lua_State *L, const lt_context *context, int index, int depth) {
  if (!lua_istable(L, index)) {
    const lt_box *box = lt_to_box(L, context, index);
    return box && lt_is_tracked(context, box);
  }
  if (depth > LT_MAX_DIMS) return true;
  luaL_checkstack(L, 2, NULL);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (!holds_tracked(L, context, lua_gettop(L), depth + 1)) continue;
    lua_pop(L, 2);
    return true;
  }
  return false;
}

bool lt_has_tracked_arguments(lua_State *L, const lt_context *context) {
  const int count = lua_gettop(L);
  for (int index = 1; index <= count; index++)
    if (holds_tracked(L, context, index, 0)) return true;
  return false;
}

// A call for one example writes only to a copy.
void lt_announce_write(lt_call *call, int index) {
  lua_State *L = call->L;
  if (call->context->mode != LT_TAPING || call->for_example) return;
  lt_push_stored(L, call->context, LT_HOOK_WRITE);
  lua_pushstring(L, call->entry->name);
  lua_pushvalue(L, index);
  lt_call_back(call, 2, 0);
}
