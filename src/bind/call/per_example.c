// Examples are counted from 0 here, and from 1 in messages.
#include "bind/call/per_example.h"

#include "array/view.h"
#include "base/interrupt.h"
#include "bind/call/alike.h"
#include "bind/call/boxes.h"
#include "bind/call/handles.h"
#include "bind/call/holdings.h"
#include "bind/call/outcomes.h"
#include "bind/call/refusals.h"
#include "bind/call/scope.h"
#include "compute/map.h"
#include "tensor/batch.h"
#include "tensor/labels.h"

typedef struct {
  lt_call *call;
  int function; // the index of the closure to call
  int searched; // the index of a table: whether each table in the arguments holds a batch
  lt_found_batches found;
  int64_t count;       // of examples, which is the same in every batch
  bool large_stand_in; // see make_stand_in
  lt_tensor *target;   // the batch that the call writes to, or NULL
  // Writes go to this copy, so that an error changes nothing and no example sees another's result.
  const lt_tensor *target_copy;
} fallback;

// The batch at this index, or NULL if the value is something else.
static const lt_tensor *batch_at(const fallback *f, int index) {
  const bool is_viewed = index == 1 && lt_has_flag(f->call->entry, LT_VIEWS);
  const lt_box *box = is_viewed ? lt_arg_viewed_box(f->call, index) : NULL;
  if (!box) box = lt_arg_box(f->call, index);
  if (!box || !lt_is_batch(&box->tensor)) return NULL;
  return &box->tensor;
}

// Finding the batches.

static bool find_batches(fallback *f, int index, int depth);

// Each table is searched once, and after that the answer is looked up.
static bool find_batches_in_table(fallback *f, int table, int depth) {
  lua_State *L = f->call->L;
  lua_pushvalue(L, table);
  lua_rawget(L, f->searched);
  const bool was_searched = !lua_isnil(L, -1);
  bool found = lua_toboolean(L, -1);
  lua_pop(L, 1);
  if (was_searched || depth > LT_MAX_DIMS) return found;

  lua_pushnil(L);
  while (lua_next(L, table)) {
    if (find_batches(f, lua_gettop(L), depth + 1)) found = true;
    lua_pop(L, 1);
  }
  lua_pushvalue(L, table);
  lua_pushboolean(L, found);
  lua_rawset(L, f->searched);
  return found;
}

// Counts the batches in a value, checks that they are equally long, and gives whether it has any.
static bool find_batches(fallback *f, int index, int depth) {
  if (lua_istable(f->call->L, index)) return find_batches_in_table(f, index, depth);
  if (lua_isfunction(f->call->L, index)) f->found.has_function = true;
  const lt_tensor *batch = batch_at(f, index);
  if (!batch) return false;
  if (f->found.count > 0) lt_check(f->call, lt_check_counts(f->count, batch->sizes->count));
  if (f->found.count < LT_MOST_ALIKE_BATCHES) f->found.batches[f->found.count] = batch;
  f->found.count++;
  f->count = batch->sizes->count;
  return true;
}

// Calling the function on one example.

// With no examples, a made-up one shows what dtype, rank and names the results would have. At first
// its dynamic dims have size 1, and it is all ones, which are valid ids. If the function refuses
// that, it gets a large one, with twos on the diagonal so that it is not singular.
static void make_stand_in(const fallback *f, lt_tensor *example, const lt_tensor *batch) {
  enum { LARGE_SIZE = 120 }; // many numbers divide it
  lt_shape shape = lt_shape_of(batch);
  for (int d = 0; d < shape.ndim; d++)
    if (shape.labels[d].dynamic) shape.sizes[d] = f->large_stand_in ? LARGE_SIZE : 1;
  lt_check(f->call, lt_tensor_new(example, lt_dtype_of(batch), &shape));
  lt_fill(&example->array, LT_BOOL, &(uint8_t){1});
  example->weak = batch->weak;
  if (f->large_stand_in && shape.ndim >= 2) {
    lt_array diagonal = lt_diagonal(&example->array);
    lt_fill(&diagonal, LT_UINT8, &(uint8_t){2});
  }
}

static void push_example(const fallback *f, const lt_tensor *batch, int64_t example) {
  lt_box *box = lt_push_temporary(f->call);
  box->varies = true;
  if (f->count == 0)
    make_stand_in(f, &box->tensor, batch);
  else if (batch == f->target)
    lt_example_share(&box->tensor, f->target_copy, example);
  else
    lt_example_share(&box->tensor, batch, example);
}

static void push_substitute(fallback *f, int index, int64_t example, int depth);

static void push_substitute_table(fallback *f, int table, int64_t example, int depth) {
  lua_State *L = f->call->L;
  if (depth > LT_MAX_DIMS) lt_refuse(f->call, "a table is nested too deep, or holds itself");
  const int copy = lt_push_list(L, lt_list_length(L, table));
  lua_pushnil(L);
  while (lua_next(L, table)) {
    const int value = lua_gettop(L);
    lua_pushvalue(L, value - 1); // its key
    push_substitute(f, value, example, depth + 1);
    lua_rawset(L, copy);
    lua_pop(L, 1);
  }
}

// Pushes a value with one example in place of each batch in it.
static void push_substitute(fallback *f, int index, int64_t example, int depth) {
  lua_State *L = f->call->L;
  const lt_tensor *batch = batch_at(f, index);
  if (batch)
    push_example(f, batch, example);
  else if (lua_istable(L, index) && find_batches_in_table(f, index, depth))
    push_substitute_table(f, index, example, depth);
  else
    lua_pushvalue(L, index);
}

// Makes temporaries of the tensors in a result, which are not needed once they have been packed.
static void adopt_results(lt_call *call, int index) {
  lua_State *L = call->L;
  lt_box *box = lt_to_box(L, call->context, index);
  if (box) {
    lua_pushvalue(L, index);
    lt_adopt(call, box);
    lua_pop(L, 1);
  } else if (lua_istable(L, index)) {
    for (int64_t k = lt_list_length(L, index); k > 0; k--) {
      adopt_results(call, lt_push_item(L, index, k));
      lua_pop(L, 1);
    }
  }
}

// Leaves the function's results on the stack; or gives false, and leaves the text of its error.
static bool try_example(fallback *f, int64_t example) {
  lua_State *L = f->call->L;
  lua_pushvalue(L, f->function);
  for (int k = 1; k <= f->call->given; k++) push_substitute(f, k, example, 0);
  if (lua_pcall(L, f->call->given, LUA_MULTRET, 0) == 0) return true;
  if (lua_type(L, -1) != LUA_TSTRING) lt_pass_error_on(f->call);
  return false;
}

// The text of the error is on top of the stack.
static _Noreturn void refuse_example(const fallback *f, int64_t example) {
  lua_State *L = f->call->L;
  if (f->count == 0) lt_refuse(f->call, "%s", lua_tostring(L, -1));
  const int64_t number = lt_outermost_example(f->call, example + 1);
  lt_refuse(f->call, "example %" PRId64 ": %s", number, lua_tostring(L, -1));
}

// Pushes the list of the function's results, and gives its index.
static int call_on_example(fallback *f, int64_t example) {
  lua_State *L = f->call->L;
  if (example > 0) lt_check(f->call, lt_check_interrupt());
  const int results = lt_push_list(L, 1);
  bool ok = try_example(f, example);
  if (!ok && f->count == 0) {
    lua_settop(L, results);
    f->large_stand_in = true;
    ok = try_example(f, example);
  }
  if (!ok) refuse_example(f, example);
  for (int k = lua_gettop(L) - results; k > 0; k--) lt_set_item(L, results, k);
  if (!f->target) adopt_results(f->call, results);
  return results;
}

// Calling it on them all.

// Whether each tensor in a result is a view of argument 1, and so depends on no values.
static bool has_only_views(const fallback *f, int index) {
  lua_State *L = f->call->L;
  if (!lua_istable(L, index)) {
    const lt_box *viewed = lt_arg_deferred_box(f->call, 1);
    const lt_box *box = lt_arg_deferred_box(f->call, index);
    return viewed && box && box->tensor.array.storage == viewed->tensor.array.storage;
  }
  bool are_views = true;
  for (int64_t k = lt_list_length(L, index); k > 0 && are_views; k--) {
    are_views = has_only_views(f, lt_push_item(L, index, k));
    lua_pop(L, 1);
  }
  return are_views;
}

// Pushes the list of packed results. With groups, just the first example of each is called. Gives
// false, with the stack untidied, if a function of views has made a copy after all, which cannot
// stand for the rest of its group.
static bool push_results(fallback *f, const lt_groups *groups) {
  lua_State *L = f->call->L;
  const bool needs_views = groups && lt_has_flag(f->call->entry, LT_VIEWS);
  lt_calls calls = {.call = f->call, .count = f->count, .groups = groups};
  if (needs_views && f->found.first_is_batch) calls.viewed = f->found.batches[0];
  // With no examples, there is the stand-in.
  const int64_t call_count = groups ? groups->count : lt_max(f->count, 1);
  const int outcomes = lt_push_list(L, call_count);
  for (int64_t k = 0; k < call_count; k++) {
    const int results = call_on_example(f, lt_example_of_call(&calls, k));
    if (needs_views && !has_only_views(f, results)) return false;
    lua_settop(L, results);
    lt_set_item(L, outcomes, k + 1);
  }
  lt_pack_outcomes(&calls, outcomes);
  return true;
}

static int return_results(fallback *f) {
  lua_State *L = f->call->L;
  lt_groups groups;
  const bool has_groups = lt_group_alike(f->call, &groups, &f->found);
  if (!has_groups || !push_results(f, &groups)) push_results(f, NULL);
  const int results = lua_gettop(L);
  const int count = (int)lt_list_length(L, results);
  for (int k = 1; k <= count; k++) lt_push_item(L, results, k);
  return count;
}

// For a call that writes to the batch at this index, and returns it.
static int write_examples(fallback *f, int index) {
  lt_call *call = f->call;
  lua_State *L = call->L;
  f->target = lt_arg_target(call, index);
  if (!lt_is_batch(f->target)) lt_refuse(call, "the result is a batch, but the target is not");
  lt_tensor *copy = lt_temporary(call);
  lt_check(call, lt_clone(copy, f->target, lt_dtype_of(f->target)));
  f->target_copy = copy;
  for (int64_t i = 0; i < f->count; i++) {
    const int results = call_on_example(f, i);
    const lt_box *written = lt_to_box(L, call->context, lt_push_item(L, results, 1));
    // A write may give its target names. Every example gets the same, so the last one's are taken.
    if (written && i == f->count - 1)
      lt_check(call, lt_set_labels(copy, lt_shape_of(&written->tensor).labels));
    lua_settop(L, results - 1);
  }
  lt_check(call, lt_copy(&f->target->array, &copy->array));
  lt_swap_names(f->target, copy);
  lua_pushvalue(L, index);
  return 1;
}

int lt_run_per_example(lt_call *call, int function) {
  enum { ROOM_FOR_NESTING = 8 * LT_MAX_DIMS }; // slots of the stack, for walking nested tables
  luaL_checkstack(call->L, call->given + ROOM_FOR_NESTING, NULL);
  fallback f = {.call = call, .function = function, .searched = lt_push_list(call->L, 0)};
  for (int k = 1; k <= call->given; k++) find_batches(&f, k, 0);
  f.found.first_is_batch = batch_at(&f, 1) != NULL;
  if (f.found.count == 0 || lt_has_flag(call->entry, LT_ON_LISTS | LT_PRIVATE))
    lt_refuse(call, "a batch cannot be used here");
  const int target = lt_find_target(call);
  if (target) return write_examples(&f, target);
  return return_results(&f);
}
