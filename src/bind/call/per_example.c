// The fallback that makes every function take batches: call it once for each example, with that
// example in place of each batch, and put the results together. The law holds by construction.
#include <string.h>

#include "array/view.h"
#include "base/interrupt.h"
#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/call.h"
#include "bind/call/scope.h"
#include "compute/map.h"
#include "tensor/batch.h"
#include "tensor/labels.h"

typedef struct {
  lt_call *call;
  int holders;   // a table: for each table met in the arguments, whether it holds a batch
  int batches;   // how many were found
  int64_t count; // of examples
  int function;
  bool second_try;
  // Writes go to a copy, so that an error changes nothing and no example sees another's result.
  lt_tensor *target;
  const lt_tensor *copy;
} fallback;

static bool holds_batch(fallback *f, int index, int depth);

static bool table_holds_batch(fallback *f, int table, int depth) {
  lua_State *L = f->call->L;
  lua_pushvalue(L, table);
  lua_rawget(L, f->holders);
  bool seen = !lua_isnil(L, -1), holds = lua_toboolean(L, -1);
  lua_pop(L, 1);
  if (seen || depth > LT_MAX_DIMS) return holds;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
    holds |= holds_batch(f, lua_gettop(L), depth + 1);
  lua_pushvalue(L, table);
  lua_pushboolean(L, holds);
  lua_rawset(L, f->holders);
  return holds;
}

static bool holds_batch(fallback *f, int index, int depth) {
  if (lua_istable(f->call->L, index)) return table_holds_batch(f, index, depth);
  const lt_box *box = lt_arg_box(f->call, index);
  if (!box || !lt_is_batch(&box->tensor)) return false;
  if (f->batches++ > 0) lt_check(f->call, lt_check_counts(f->count, box->tensor.sizes->count));
  f->count = box->tensor.sizes->count;
  return true;
}

// With no examples, a made-up one shows what dtype, rank and names the results would have. It is
// first all ones, which are valid ids; and then, if that fails, larger and not singular.
static void make_stand_in(const fallback *f, lt_tensor *example, const lt_tensor *batch) {
  lt_shape shape = lt_shape_of(batch);
  for (int d = 0; d < shape.ndim; d++)
    if (shape.labels[d].dynamic) shape.sizes[d] = f->second_try ? 120 : 1;
  const lt_array *array = &example->array;
  lt_check(f->call, lt_tensor_new(example, lt_dtype_of(batch), &shape));
  lt_fill(array, LT_BOOL, &(uint8_t){1});
  example->weak = batch->weak;
  if (!f->second_try || shape.ndim < 2) return;
  lt_array diagonal = lt_diagonal(array);
  lt_fill(&diagonal, LT_UINT8, &(uint8_t){2});
}

static void push_example(const fallback *f, const lt_tensor *batch, int64_t i) {
  lt_box *box = lt_push_box(f->call->L, f->call->context);
  lt_adopt(f->call, box);
  box->varies = true;
  if (f->count == 0)
    make_stand_in(f, &box->tensor, batch);
  else
    lt_example_share(&box->tensor, batch == f->target ? f->copy : batch, i);
}

static void push_substitute(fallback *f, int index, int64_t i, int depth) {
  lua_State *L = f->call->L;
  const lt_box *box = lt_arg_box(f->call, index);
  if (box && lt_is_batch(&box->tensor)) {
    push_example(f, &box->tensor, i);
  } else if (lua_istable(L, index) && table_holds_batch(f, index, depth)) {
    if (depth > LT_MAX_DIMS) lt_refuse(f->call, "a table is nested too deep, or holds itself");
    int copy = lt_push_list(L, lt_list_length(L, index));
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
      lua_pushvalue(L, -2);
      push_substitute(f, copy + 2, i, depth + 1);
      lua_rawset(L, copy);
    }
  } else {
    lua_pushvalue(L, index);
  }
}

// The results of one example are only material for the batch.
static void adopt_results(lt_call *call, int index) {
  lua_State *L = call->L;
  lua_pushvalue(L, index);
  lt_box *box = lt_to_box(L, call->context, index);
  if (box) lt_adopt(call, box);
  for (int64_t k = lua_istable(L, index) ? lt_list_length(L, index) : 0; k > 0; k--) {
    adopt_results(call, lt_push_item(L, index, k));
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
}

// Leaves the results on the stack, as a list.
static void call_on_example(fallback *f, int64_t i) {
  lua_State *L = f->call->L;
  if (i > 0) lt_check(f->call, lt_check_interrupt());
  int results = lt_push_list(L, 1);
  lua_pushvalue(L, f->function);
  for (int k = 1; k <= f->call->given; k++) push_substitute(f, k, i, 0);
  if (lua_pcall(L, f->call->given, LUA_MULTRET, 0) != 0) {
    if (lua_type(L, -1) != LUA_TSTRING) lt_pass_error_on(f->call);
    if (f->count == 0 && !f->second_try) {
      f->second_try = true;
      lua_settop(L, results - 1);
      call_on_example(f, i);
      return;
    }
    if (f->count == 0) lt_refuse(f->call, "%s", lua_tostring(L, -1));
    int64_t example = lt_outermost_example(f->call, i + 1);
    lt_refuse(f->call, "example %" PRId64 ": %s", example, lua_tostring(L, -1));
  }
  while (lua_gettop(L) > results) lt_set_item(L, results, lua_gettop(L) - results);
  if (!f->target) adopt_results(f->call, results);
}

static void pack_tensors(const fallback *f, int outcomes) {
  lt_call *call = f->call;
  int64_t count;
  const lt_tensor *const *examples = lt_arg_tensors(call, outcomes, &count);
  lt_tensor *packed = f->count == 0 ? lt_temporary(call) : lt_push_result(call);
  lt_check(call, lt_batch_of(packed, examples, count));
  if (f->count == 0) lt_check(call, lt_batch_range(lt_push_result(call), packed, 0, 0));
}

// Pushes entry k of each example's list.
static int push_column(const fallback *f, int outcomes, int64_t k, int64_t length) {
  lua_State *L = f->call->L;
  int64_t count = lt_list_length(L, outcomes);
  int column = lt_push_list(L, count);
  for (int64_t i = 1; i <= count; i++) {
    int list = lt_push_item(L, outcomes, i);
    if (lt_list_length(L, list) != length)
      lt_refuse(f->call, "example %" PRId64 " gives %lld results, but example 1 gives %" PRId64, i,
                lt_list_length(L, list), length);
    lt_push_item(L, list, k);
    lt_set_item(L, column, i);
    lua_pop(L, 1);
  }
  return column;
}

// Replaces a list of what each example gave: tensors by a batch, and lists by one list.
static void pack(const fallback *f, int outcomes) {
  lua_State *L = f->call->L;
  int first = lt_push_item(L, outcomes, 1);
  if (lt_to_box(L, f->call->context, first)) {
    pack_tensors(f, outcomes);
  } else if (lua_istable(L, first)) {
    int64_t length = lt_list_length(L, first);
    int packed = lt_push_list(L, length);
    for (int64_t k = 1; k <= lt_max(length, 1); k++) {
      pack(f, push_column(f, outcomes, k, length));
      k <= length ? lt_set_item(L, packed, k) : lua_pop(L, 1);
    }
  } else {
    f->count == 0 ? lua_newtable(L) : lua_pushvalue(L, outcomes);
  }
  lua_replace(L, outcomes);
  lua_settop(L, outcomes);
}

// Where all examples have one shape, a view of the first shows where it lies in all the others.
// Pushes the batches that this gives; or gives false, if a result is no view.
static bool push_from_first(const fallback *f, int index, const lt_tensor *batch) {
  lua_State *L = f->call->L;
  const lt_box *box = lt_to_box(L, f->call->context, index);
  if (box) {
    if (box->tensor.array.storage != batch->array.storage) return false;
    return lt_finish(f->call, lt_batch_of_views(lt_push_result(f->call), &box->tensor, f->count,
                                                batch->sizes->starts[1]));
  }
  int packed = lt_push_list(L, lt_list_length(L, index));
  for (int64_t k = 1; k <= lt_list_length(L, index); k++) {
    if (!push_from_first(f, lt_push_item(L, index, k), batch)) return false;
    lt_set_item(L, packed, k);
    lua_pop(L, 1);
  }
  return true;
}

static const lt_tensor *uniform_viewed_batch(const fallback *f) {
  const lt_box *box = lt_arg_box(f->call, 1);
  bool applies = f->call->entry->function.flags & LT_VIEWS && f->batches == 1 && f->count > 0;
  return applies && box && lt_is_batch(&box->tensor) && !box->tensor.sizes->uneven ? &box->tensor
                                                                                   : NULL;
}

// Leaves the packed results on the stack, as a list.
static void push_results(fallback *f) {
  lua_State *L = f->call->L;
  const lt_tensor *uniform = uniform_viewed_batch(f);
  int outcomes = lt_push_list(L, f->count);
  for (int64_t i = 0; i < lt_max(f->count, 1); i++) {
    call_on_example(f, i);
    if (i == 0 && uniform && push_from_first(f, outcomes + 1, uniform)) return;
    lua_settop(L, outcomes + 1);
    lt_set_item(L, outcomes, i + 1);
  }
  pack(f, outcomes);
}

static int write_examples(fallback *f, int index) {
  lt_call *call = f->call;
  lua_State *L = call->L;
  f->target = lt_arg_target(call, index);
  if (!lt_is_batch(f->target)) lt_refuse(call, "the result is a batch, but the target is not");
  lt_tensor *copy = lt_temporary(call);
  lt_check(call, lt_clone(copy, f->target, lt_dtype_of(f->target)));
  f->copy = copy;
  for (int64_t i = 0; i < f->count; i++) {
    call_on_example(f, i);
    const lt_box *written = lt_to_box(L, call->context, lt_push_item(L, lua_gettop(L), 1));
    if (written && i == f->count - 1)
      lt_check(call, lt_set_labels(copy, lt_shape_of(&written->tensor).labels));
    lua_pop(L, 2);
  }
  lt_check(call, lt_copy(&f->target->array, &copy->array));
  lt_swap_names(f->target, copy);
  lua_pushvalue(L, index);
  return 1;
}

int lt_run_per_example(lt_call *call) {
  lua_State *L = call->L;
  const unsigned flags = call->entry->function.flags;
  luaL_checkstack(L, call->given + 8 * LT_MAX_DIMS, NULL);
  fallback f = {call, .holders = lt_push_list(L, 0)};
  for (int k = 1; k <= call->given; k++) holds_batch(&f, k, 0);
  if (f.batches == 0 || flags & (LT_ON_LISTS | LT_PRIVATE))
    lt_refuse(call, "a batch cannot be used here");
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushboolean(L, true);
  lua_pushcclosure(L, lt_dispatch, 2);
  f.function = lua_gettop(L);

  int target = flags & LT_IN_PLACE ? 1 : lt_option(call, "out");
  if (target) return write_examples(&f, target);
  push_results(&f);
  int results = lua_gettop(L), count = (int)lt_list_length(L, results);
  for (int k = 1; k <= count; k++) lt_push_item(L, results, k);
  return count;
}
