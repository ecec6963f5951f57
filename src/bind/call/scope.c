// The private functions that control flow is built on.
#include "bind/call/scope.h"

#include "bind/args/arguments.h"
#include "bind/families.h"
#include "compute/ids.h"
#include "tensor/assemble.h"
#include "tensor/batch.h"

// Each coroutine has its own, so that one which yields inside a loop disturbs no other.
int64_t lt_current_scope(const lt_call *call) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_SCOPES);
  lua_pushthread(L);
  lua_rawget(L, -2);
  int64_t scope = lua_isnil(L, -1) ? LT_NO_SCOPE : lua_tointeger(L, -1);
  lua_pop(L, 2);
  return scope;
}

static int set_scope(lt_call *call) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_SCOPES);
  lua_pushthread(L);
  lt_has_arg(call, 1) ? lua_pushinteger(L, lt_arg_extent(call, 1).size) : lua_pushnil(L);
  lua_rawset(L, -3);
  return 0;
}

// The hook keeps what it gives alive until the scope ends.
lt_box *lt_narrow_to_scope(lt_call *call, int index, lt_box *box) {
  lua_State *L = call->L;
  int64_t scope = lt_current_scope(call);
  if (scope <= 0 || scope == box->scope) return box;
  lt_push_stored(L, call->context, LT_HOOK_NARROW);
  lua_pushvalue(L, index);
  lua_pushinteger(L, box->scope);
  lt_call_back(call, 2, 1);
  lua_replace(L, index);
  box = lt_to_box(L, call->context, index);
  if (box->freed) lt_refuse(call, "this tensor was released by free()");
  box->narrowed = true;
  return box;
}

int64_t lt_outermost_example(lt_call *call, int64_t example) {
  if (lt_current_scope(call) <= 0) return example;
  lt_push_stored(call->L, call->context, LT_HOOK_OUTERMOST);
  lua_pushinteger(call->L, example);
  lt_call_back(call, 1, 1);
  example = lua_tointeger(call->L, -1);
  lua_pop(call->L, 1);
  return example;
}

void lt_refuse_in_scope(lt_call *call, const char *instead) {
  if (lt_current_scope(call) == LT_NO_SCOPE) return;
  lt_refuse(call, "inside cond, while_loop or scan, a batch stands for one example; use %s",
            instead);
}

// As it is, whichever scope it is from.
static const lt_tensor *arg_whole_batch(lt_call *call, int index) {
  const lt_box *box = lt_to_box(call->L, call->context, index);
  if (!box || box->freed || !lt_is_batch(&box->tensor))
    lt_refuse_value(call, index, "a batch that was not freed");
  return &box->tensor;
}

static int take(lt_call *call) {
  const lt_tensor *b = arg_whole_batch(call, 1);
  lt_check(call, lt_check_counts(lt_arg_integer(call, 3), b->sizes->count));
  int64_t count;
  const int64_t *positions =
      lt_arg_positions(call, lt_arg_tensor(call, 2), b->sizes->count, &count);
  return lt_finish(call, lt_batch_take(lt_push_result(call), b, positions, count));
}

static int rows_at(lt_call *call) {
  const lt_tensor *b = arg_whole_batch(call, 1);
  int64_t count, row = lt_arg_extent(call, 3).size - 1;
  const int64_t *positions =
      lt_arg_positions(call, lt_arg_tensor(call, 2), b->sizes->count, &count);
  for (int64_t i = 0; i < count; i++)
    if (lt_ndim(b) == 0 || row < 0 || row >= *lt_example_shape(b->sizes, positions[i]))
      lt_refuse(call, "example %" PRId64 " has no row %" PRId64, positions[i] + 1, row + 1);
  return lt_finish(call, lt_batch_rows_at(lt_push_result(call), b, positions, count, row));
}

// The values are from scopes that have ended, so they are read with no narrowing.
static const lt_tensor *arg_part_values(lt_call *call, int index) {
  const lt_box *box = lt_to_box(call->L, call->context, index);
  return box && lt_is_batch(&box->tensor) ? arg_whole_batch(call, index)
                                          : lt_arg_tensor(call, index);
}

static int assemble(lt_call *call) {
  lua_State *L = call->L;
  int64_t count = lt_arg_extent(call, 3).size, part_count;
  const lt_tensor *const *ids = lt_arg_tensors(call, 2, &part_count);
  if (part_count == 0 || !lua_istable(L, 1)) lt_refuse(call, "there are no parts");
  lt_part *parts = lt_scratch(call, part_count, sizeof *parts);
  for (int64_t k = 0; k < part_count; k++, lua_pop(L, 1)) {
    parts[k].values = arg_part_values(call, lt_push_item(L, 1, k + 1));
    parts[k].positions = lt_arg_positions(call, ids[k], count, &parts[k].count);
  }
  return lt_finish(
      call, lt_batch_assemble(lt_push_result(call), parts, part_count, count, call->variant));
}

// A handle on the batch's active examples, for this scope.
static int in_scope(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  lt_tensor *result = lt_push_result(call);
  lt_tensor_share(result, b);
  result->weak = b->weak;
  return 1;
}

// For printing, which must work inside a scope too.
static int example(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  int64_t position;
  lt_check(call, lt_read_position(&position, lt_arg_integer(call, 2), b->sizes->count));
  lt_example_share(lt_push_result(call), b, position);
  return 1;
}

const lt_function lt_scope_functions[] = {
    {"set_scope", "[number]", NULL, set_scope, LT_PRIVATE, 0},
    {"take", "b, ids, count", NULL, take, LT_PRIVATE, 0},
    {"rows_at", "b, ids, row", NULL, rows_at, LT_PRIVATE, 0},
    {"merge", "values, ids, count", NULL, assemble, LT_PRIVATE, false},
    {"stack_steps", "values, ids, count", NULL, assemble, LT_PRIVATE, true},
    {"in_scope", "b", NULL, in_scope, LT_PRIVATE, 0},
    {"example", "b, i", NULL, example, LT_PRIVATE, 0},
    {0},
};
