// Knowing the current scope, and asking lua/lutensor about it.
#include "bind/call/scope.h"

// Each coroutine has its own, so that one which yields inside a loop disturbs no other.
int64_t lt_current_scope(const lt_call *call) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_SCOPES);
  lua_pushthread(L);
  lua_rawget(L, -2);
  const int64_t scope = lua_isnil(L, -1) ? LT_NO_SCOPE : lua_tointeger(L, -1);
  lua_pop(L, 2);
  return scope;
}

void lt_set_current_scope(const lt_call *call, int64_t scope) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_SCOPES);
  lua_pushthread(L);
  if (scope == LT_NO_SCOPE)
    lua_pushnil(L);
  else
    lua_pushinteger(L, scope);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

// Scope 0 is inside control flow, but with every example still active.
static bool may_leave_examples_out(int64_t scope) { return scope > 0; }

// The hook keeps what it gives alive until the scope ends.
lt_box *lt_narrow_to_scope(lt_call *call, int index, lt_box *box) {
  lua_State *L = call->L;
  const int64_t scope = lt_current_scope(call);
  if (!may_leave_examples_out(scope) || scope == box->scope) return box;
  lt_push_stored(L, call->context, LT_HOOK_NARROW);
  lua_pushvalue(L, index);
  lua_pushinteger(L, box->scope);
  lt_call_back(call, 2, 1);
  lua_replace(L, index);
  lt_box *active = lt_to_box(L, call->context, index);
  if (active->freed) lt_refuse(call, "this tensor was released by free()");
  active->narrowed = true;
  return active;
}

int64_t lt_outermost_example(lt_call *call, int64_t example) {
  if (!may_leave_examples_out(lt_current_scope(call))) return example;
  lt_push_stored(call->L, call->context, LT_HOOK_OUTERMOST);
  lua_pushinteger(call->L, example);
  lt_call_back(call, 1, 1);
  const int64_t outermost = lua_tointeger(call->L, -1);
  lua_pop(call->L, 1);
  return outermost;
}

void lt_refuse_in_scope(lt_call *call, const char *instead) {
  if (lt_current_scope(call) == LT_NO_SCOPE) return;
  lt_refuse(call, "inside cond, while_loop or scan, a batch stands for one example; use %s",
            instead);
}
