// The C half of T.fuse: the modes of the dispatcher, and what becomes of deferred tensors.
#include "bind/args/arguments.h"
#include "bind/families.h"
#include "tensor/labels.h"

static const char *kind_of(const lt_function *function) {
  if (function->flags & (LT_PRIVATE | LT_IN_PLACE | LT_EFFECTS)) return "effect";
  return function->flags & LT_ELEMENTWISE ? "elementwise" : "other";
}

// Calls the function at the bottom of the stack, in a mode, and leaves its results or its error.
static bool call_in_mode(lua_State *L, lt_context *context, lt_mode mode) {
  const lt_mode outer = context->mode;
  context->mode = mode;
  const bool ok = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0) == 0;
  context->mode = outer;
  return ok;
}

int lt_divert(lua_State *L, const lt_entry *entry) {
  lua_Debug self;
  luaL_checkstack(L, 4, NULL);
  lt_push_stored(L, entry->context, LT_HOOK_RECORD);
  lua_getstack(L, 0, &self);
  lua_getinfo(L, "f", &self);
  lua_pushstring(L, entry->name);
  lua_pushstring(L, kind_of(&entry->function));
  for (int k = 0; k < 4; k++) lua_insert(L, 1);
  return call_in_mode(L, entry->context, LT_DEFERRING) ? lua_gettop(L) : lua_error(L);
}

// run_fused(recorder or nil, fn, ...) is as pcall, and so fn cannot yield and leave the mode set.
int lt_run_fused(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  luaL_checkany(L, 2);
  const lt_mode mode = lua_isnil(L, 1) ? LT_DEFERRING : LT_RECORDING;
  lua_pushvalue(L, 1);
  lt_store(L, context, LT_HOOK_RECORD);
  lua_remove(L, 1);
  const bool ok = call_in_mode(L, context, mode);
  luaL_checkstack(L, 2, NULL);
  lua_pushnil(L);
  lt_store(L, context, LT_HOOK_RECORD);
  lua_pushboolean(L, ok);
  lua_insert(L, 1);
  return lua_gettop(L);
}

// Not inside another fused function, which takes these calls for its own, nor inside a callback.
int lt_can_fuse(lua_State *L) {
  const lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  lua_pushboolean(L, context->mode == LT_EAGER && !context->busy);
  return 1;
}

static int realise(lt_call *call) {
  const lt_box *box = lt_to_box(call->L, call->context, 1);
  if (box && box->tensor.deferred && !box->freed) lt_arg_box(call, 1);
  return 0;
}

static int abandon(lt_call *call) {
  lt_box *box = lt_to_box(call->L, call->context, 1);
  if (!box || !box->tensor.deferred) return 0;
  box->freed = box->abandoned = true;
  lt_tensor_release(&box->tensor);
  return 0;
}

// Another handle on the same tensor.
static int alias(lt_call *call) {
  const lt_box *box = lt_arg_box(call, 1);
  if (!box) lt_refuse_value(call, 1, "a tensor or a batch");
  lt_tensor *result = lt_push_result(call);
  lt_tensor_share(result, &box->tensor);
  result->weak = box->tensor.weak;
  call->results->narrowed = box->narrowed;
  return 1;
}

// A write to one of two such handles may have given it names, or it may have been freed.
static int reconcile(lt_call *call) {
  lt_box *a = lt_to_box(call->L, call->context, 1), *b = lt_to_box(call->L, call->context, 2);
  if (!a || !b) lt_refuse(call, "both handles must be tensors or batches");
  if (a->freed || b->freed) {
    lt_free_box(call, a);
    lt_free_box(call, b);
    return 0;
  }
  lt_shape shape = lt_shape_of(&a->tensor);
  lt_check(call, lt_unify_all(shape.labels, &b->tensor));
  lt_check(call, lt_set_labels(&a->tensor, shape.labels));
  lt_check(call, lt_set_labels(&b->tensor, lt_shape_of(&a->tensor).labels));
  return 0;
}

const lt_function lt_fuse_functions[] = {
    {"realise:fuse", "x", NULL, realise, LT_PRIVATE, 0},
    {"abandon", "x", NULL, abandon, LT_PRIVATE, 0},
    {"alias", "x", NULL, alias, LT_PRIVATE, 0},
    {"reconcile", "alias, original", NULL, reconcile, LT_PRIVATE, 0},
    {0},
};
