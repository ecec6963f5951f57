// The C half of T.grad; see bind/call/taping.h.
#include "bind/ops/grad.h"

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/call/modes.h"
#include "ragged/chosen_sums.h"
#include "tensor/batch.h"

static lt_context *context_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

// run_gradient(fn, ...) is as pcall, for the whole of a call of T.grad.
static int run_gradient(lua_State *L) {
  lt_context *context = context_of(L);
  luaL_checkany(L, 1);
  context->gradients_under_way++;
  const bool ok = lt_call_in_mode(L, context, context->mode);
  context->gradients_under_way--;
  context->collection_budget = 0; // so that it is worked out afresh
  return lt_return_as_pcall(L, ok);
}

// run_taped(hook for calls, hook for writes, fn, ...) is as pcall, and so fn cannot yield.
static int run_taped(lua_State *L) {
  lt_context *context = context_of(L);
  luaL_checkany(L, 3);
  lua_pushvalue(L, 1);
  lt_store(L, context, LT_HOOK_TAPE);
  lua_pushvalue(L, 2);
  lt_store(L, context, LT_HOOK_WRITE);
  lua_remove(L, 1);
  lua_remove(L, 1);
  if (context->open_tapes == 0) context->tapings++;
  context->open_tapes++;
  const bool ok = lt_call_in_mode(L, context, LT_TAPING);
  context->open_tapes--;
  return lt_return_as_pcall(L, ok);
}

// run_untaped(fn, ...) is as pcall, and no call in it is recorded.
static int run_untaped(lua_State *L) {
  luaL_checkany(L, 1);
  return lt_return_as_pcall(L, lt_call_in_mode(L, context_of(L), LT_EAGER));
}

// call_seen(whether its results are tracked, fn, ...) calls a function that was diverted.
static int call_seen(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  context_of(L)->next_call = lua_toboolean(L, 1) ? LT_SEEN_AND_TRACKED : LT_SEEN;
  lua_call(L, lua_gettop(L) - 2, LUA_MULTRET);
  return lua_gettop(L) - 1;
}

// Whether the value is a float tensor or batch. The box is then given too.
static lt_box *push_whether_float(lua_State *L) {
  lt_box *box = lt_to_box(L, context_of(L), 1);
  const bool is_float = box && lt_is_float(lt_dtype_of(&box->tensor));
  lua_pushboolean(L, is_float);
  return is_float ? box : NULL;
}

static int is_float(lua_State *L) {
  push_whether_float(L);
  return 1;
}

// As is_float, and marks a float tensor as tracked.
static int track(lua_State *L) {
  lt_box *box = push_whether_float(L);
  if (!box) return 1;
  box->taping = context_of(L)->tapings;
  box->tensor.is_real = box->tensor.weak;
  return 1;
}

// Whether the value is a tensor or a batch that stands for Lua values.
static int is_weak(lua_State *L) {
  const lt_box *box = lt_to_box(L, context_of(L), 1);
  lua_pushboolean(L, box && box->tensor.weak);
  return 1;
}

// Whether the address of its elements has been handed out, so that they could change unannounced.
static int is_exposed(lua_State *L) {
  const lt_box *box = lt_to_box(L, context_of(L), 1);
  const void *storage = box ? box->tensor.array.storage : NULL;
  lua_pushboolean(L, lt_has_mark(storage, LT_EXPOSED) && !lt_has_mark(storage, LT_GUARDED));
  return 1;
}

static int has_names(lua_State *L) {
  const lt_box *box = lt_to_box(L, context_of(L), 1);
  lua_pushboolean(L, box && box->tensor.names);
  return 1;
}

static bool are_alike(const lt_tensor *a, const lt_tensor *b) {
  if (lt_dtype_of(a) != lt_dtype_of(b) || lt_is_batch(a) != lt_is_batch(b)) return false;
  if (lt_is_batch(a)) return lt_sizes_equal(a->sizes, b->sizes);
  return lt_has_shape(&a->array, b->array.ndim, b->array.shape);
}

// Whether the first value can be the gradient of the second as it is.
static int fits(lua_State *L) {
  const lt_box *g = lt_to_box(L, context_of(L), 1);
  const lt_box *x = lt_to_box(L, context_of(L), 2);
  lua_pushboolean(L, g && x && !g->tensor.weak && are_alike(&g->tensor, &x->tensor));
  return 1;
}

const luaL_Reg lt_direct_grad_functions[] = {
    {"run_gradient", run_gradient},
    {"run_taped", run_taped},
    {"run_untaped", run_untaped},
    {"call_seen", call_seen},
    {"is_float", is_float},
    {"track", track},
    {"is_weak", is_weak},
    {"is_exposed", is_exposed},
    {"has_names", has_names},
    {"fits", fits},
    {NULL, NULL},
};

// With its elements, and with all its examples, whichever scope it is from.
static lt_tensor *arg_whole(lt_call *call, int index) {
  lt_box *box = lt_to_box(call->L, call->context, index);
  if (!box || box->freed) lt_refuse_value(call, index, "a tensor that was not freed");
  lt_check(call, lt_realise_tensor(&box->tensor));
  return &box->tensor;
}

// A value that is the same for tensors that share their storage.
static int storage_of(lt_call *call) {
  lua_pushlightuserdata(call->L, arg_whole(call, 1)->array.storage);
  return 1;
}

// A copy that stands for a Lua value if the original does.
static int snapshot(lt_call *call) {
  const lt_tensor *x = arg_whole(call, 1);
  lt_tensor *copy = lt_push_result(call);
  lt_check(call, lt_clone(copy, x, lt_dtype_of(x)));
  copy->weak = x->weak;
  return 1;
}

// Moves a tensor to a copy of its elements, which no write to another tensor can reach.
static int unshare(lt_call *call) {
  lt_tensor *x = arg_whole(call, 1);
  lt_check(call, lt_move_to_clone(x, lt_dtype_of(x)));
  return 0;
}

// All the elements of a batch, as a vector that shares them. `repack` goes the other way.
static int values_of(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  lt_array_share(&lt_push_result(call)->array, &b->array);
  return 1;
}

// The same batch, with the dynamic dims of another whose examples have the same sizes.
static int relabel(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  const lt_tensor *model = lt_arg_batch(call, 2);
  lt_tensor *result = lt_push_result(call);
  lt_tensor_share(result, b);
  return lt_finish(call, lt_set_dynamic_dims(result, model->dynamic));
}

// Adds each example of `values` to a chosen example of `totals`, or to one row of that.
static int add_to_examples(lt_call *call) {
  const lt_tensor *totals = lt_arg_target(call, 1);
  if (!lt_is_batch(totals)) lt_refuse_value(call, 1, "a batch");
  const lt_tensor *values = lt_arg_batch(call, 3);
  const int64_t row = lt_has_arg(call, 4) ? lt_arg_integer(call, 4) : 0;
  int64_t count;
  const int64_t *positions =
      lt_arg_positions(call, lt_arg_tensor(call, 2), totals->sizes->count, &count);
  lt_check(call, lt_add_to_examples(totals, positions, count, values, row));
  return 0;
}

const lt_function lt_grad_functions[] = {
    {"storage_of:grad", "x", NULL, storage_of, LT_PRIVATE, 0},
    {"snapshot:grad", "x", NULL, snapshot, LT_PRIVATE, 0},
    {"unshare:grad", "x", NULL, unshare, LT_PRIVATE, 0},
    {"values_of:grad", "b", NULL, values_of, LT_PRIVATE, 0},
    {"relabel:grad", "x, model", NULL, relabel, LT_PRIVATE, 0},
    {"add_to_examples:grad", "totals, ids, values, [row]", NULL, add_to_examples, LT_PRIVATE, 0},
    {0},
};
