// The C half of T.fuse: running a fused function, and what becomes of deferred tensors.
#include "bind/ops/fuse.h"

#include "bind/call/binding.h"
#include "bind/call/modes.h"
#include "tensor/labels.h"

int lt_run_fused(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  luaL_checkany(L, 2);
  const lt_mode mode = lua_isnil(L, 1) ? LT_DEFERRING : LT_RECORDING;
  lua_pushvalue(L, 1);
  lt_store(L, context, LT_HOOK_RECORD);
  lua_remove(L, 1);
  const int count = lt_return_as_pcall(L, lt_call_in_mode(L, context, mode));
  lua_pushnil(L);
  lt_store(L, context, LT_HOOK_RECORD);
  return count;
}

int lt_can_fuse(lua_State *L) {
  const lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  lua_pushboolean(L, context->mode == LT_EAGER && !context->busy);
  return 1;
}

// The box of argument 1, if it waits on memory that code outside the library could write to.
static lt_box *arg_at_risk(lt_call *call) {
  lt_box *box = lt_to_box(call->L, call->context, 1);
  return box && !box->freed && lt_reads_exposed(&box->tensor.array) ? box : NULL;
}

static int secure(lt_call *call) {
  lt_box *box = arg_at_risk(call);
  if (box) lt_check(call, lt_realise(&box->tensor.array));
  return 0;
}

// For T.eval. Gives whether the value is a tensor or a batch.
static int compute(lt_call *call) {
  lt_box *box = lt_to_box(call->L, call->context, 1);
  if (box && !box->freed) lt_check(call, lt_realise(&box->tensor.array));
  lua_pushboolean(call->L, box != NULL);
  return 1;
}

// Frees such a tensor, which is cheaper than computing it for nobody.
static int abandon(lt_call *call) {
  lt_box *box = arg_at_risk(call);
  if (!box) return 0;
  box->freed = true;
  box->abandoned = true;
  lt_tensor_release(&box->tensor);
  return 0;
}

// A second Lua value for the same tensor, so that a recording can tell the two apart.
static int alias(lt_call *call) {
  const lt_box *box = lt_arg_box(call, 1);
  if (!box) lt_refuse_value(call, 1, "a tensor or a batch");
  lt_tensor *result = lt_push_result(call);
  lt_tensor_share(result, &box->tensor);
  result->weak = box->tensor.weak;
  call->results->narrowed = box->narrowed;
  return 1;
}

// Makes an alias and its original agree again, after a call that may have named or freed either.
static int reconcile(lt_call *call) {
  lt_box *copy = lt_to_box(call->L, call->context, 1);
  lt_box *original = lt_to_box(call->L, call->context, 2);
  if (!copy || !original) lt_refuse(call, "both handles must be tensors or batches");
  if (copy->freed || original->freed) {
    lt_free_box(call, copy);
    lt_free_box(call, original);
    return 0;
  }
  lt_shape shape = lt_shape_of(&copy->tensor);
  lt_check(call, lt_unify_all(shape.labels, &original->tensor));
  lt_check(call, lt_set_labels(&copy->tensor, shape.labels));
  lt_check(call, lt_set_labels(&original->tensor, lt_shape_of(&copy->tensor).labels));
  return 0;
}

const lt_function lt_fuse_functions[] = {
    {"secure:fuse", "x", NULL, secure, LT_PRIVATE, 0},
    {"compute:eval", "x", NULL, compute, LT_PRIVATE, 0},
    {"abandon", "x", NULL, abandon, LT_PRIVATE, 0},
    {"alias", "x", NULL, alias, LT_PRIVATE, 0},
    {"reconcile", "alias, original", NULL, reconcile, LT_PRIVATE, 0},
    {0},
};
