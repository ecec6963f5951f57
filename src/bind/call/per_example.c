// In three parts: finding the batches among the arguments, calling the function on one example, and
// packing what the examples gave. Examples are counted from 0 here, and from 1 in messages.
#include "bind/call/per_example.h"

#include <string.h>

#include "array/view.h"
#include "base/interrupt.h"
#include "bind/call/alike.h"
#include "bind/call/boxes.h"
#include "bind/call/handles.h"
#include "bind/call/holdings.h"
#include "bind/call/refusals.h"
#include "bind/call/scope.h"
#include "compute/map.h"
#include "ragged/views.h"
#include "tensor/batch.h"
#include "tensor/labels.h"

typedef struct {
  lt_call *call;
  int function; // the index of the closure to call
  int searched; // the index of a table: whether each table in the arguments holds a batch
  lt_found_batches found;
  const lt_groups *groups; // of examples for which just the first is called; or NULL
  int64_t count;           // of examples, which is the same in every batch
  bool large_stand_in;     // see make_stand_in
  lt_tensor *target;       // the batch that the call writes to, or NULL
  // Writes go to this copy, so that an error changes nothing and no example sees another's result.
  const lt_tensor *target_copy;
} fallback;

// The batch at this index, or NULL if the value is something else.
static const lt_tensor *batch_at(const fallback *f, int index) {
  const lt_box *box = lt_arg_box(f->call, index);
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

// Packing the results. `outcomes` is the index of a list with one value for each call: for each
// group, if there are groups, and otherwise for each example.

static int64_t example_of_call(const fallback *f, int64_t k) {
  return f->groups ? f->groups->first[k] : k;
}

static const lt_tensor *outcome_tensor(const fallback *f, int outcomes, int64_t k) {
  lt_call *call = f->call;
  const int64_t example = example_of_call(f, k);
  const int index = lt_push_item(call->L, outcomes, k + 1);
  const lt_box *box = lt_arg_box(call, index);
  if (!box || lt_is_batch(&box->tensor))
    lt_refuse(call, "example %" PRId64 " gives %s, where a tensor is needed", example + 1,
              lt_value_text(call, index).chars);
  lua_pop(call->L, 1);
  return &box->tensor;
}

// The group of each example.
static const int64_t *groups_of_examples(const fallback *f) {
  if (f->groups->of) return f->groups->of;
  int64_t *zeros = lt_scratch(f->call, f->count, sizeof *zeros);
  memset(zeros, 0, f->count * sizeof *zeros);
  return zeros;
}

static void push_packed_groups(const fallback *f, const lt_tensor *const *outcomes) {
  lt_call *call = f->call;
  for (int64_t k = 1; k < f->groups->count; k++)
    if (lt_ndim(outcomes[k]) != lt_ndim(outcomes[0]))
      lt_check(call, lt_refuse_rank(f->groups->first[k], outcomes[k], outcomes[0]));
  if (lt_has_flag(call->entry, LT_VIEWS) && f->found.first_is_batch) {
    lt_check(call,
             lt_batch_of_views(lt_push_result(call), f->found.batches[0], f->groups, outcomes));
    return;
  }
  const int64_t *groups = groups_of_examples(f);
  lt_tensor *of_groups = lt_temporary(call);
  lt_check(call, lt_batch_of(of_groups, outcomes, f->groups->count));
  lt_check(call, lt_batch_take(lt_push_result(call), of_groups, groups, f->count));
}

static void push_packed_tensors(const fallback *f, int outcomes) {
  lt_call *call = f->call;
  const int64_t count = lt_list_length(call->L, outcomes);
  const lt_tensor **examples = lt_scratch(call, count, sizeof(const lt_tensor *));
  for (int64_t i = 0; i < count; i++) examples[i] = outcome_tensor(f, outcomes, i);
  if (f->groups) {
    push_packed_groups(f, examples);
    return;
  }
  if (f->count > 0) {
    lt_check(call, lt_batch_of(lt_push_result(call), examples, count));
    return;
  }
  // The stand-in's result gives the batch its form, and is then left out.
  lt_tensor *stand_ins = lt_temporary(call);
  lt_check(call, lt_batch_of(stand_ins, examples, count));
  lt_check(call, lt_batch_range(lt_push_result(call), stand_ins, 0, 0));
}

static void check_lengths(const fallback *f, int outcomes, int64_t length) {
  lua_State *L = f->call->L;
  const int64_t count = lt_list_length(L, outcomes);
  for (int64_t i = 1; i <= count; i++) {
    const int64_t found = lt_list_length(L, lt_push_item(L, outcomes, i));
    if (found != length)
      lt_refuse(f->call,
                "example %" PRId64 " gives %" PRId64 " results, but example 1 gives %" PRId64,
                example_of_call(f, i - 1) + 1, found, length);
    lua_pop(L, 1);
  }
}

// Pushes a list of entry k of each example's list, and gives its index.
static int push_column(lua_State *L, int outcomes, int64_t k) {
  const int64_t count = lt_list_length(L, outcomes);
  const int column = lt_push_list(L, count);
  for (int64_t i = 1; i <= count; i++) {
    const int list = lt_push_item(L, outcomes, i);
    lt_push_item(L, list, k);
    lt_set_item(L, column, i);
    lua_pop(L, 1);
  }
  return column;
}

static void pack(const fallback *f, int outcomes);

static void push_packed_lists(const fallback *f, int outcomes, int64_t length) {
  lua_State *L = f->call->L;
  check_lengths(f, outcomes, length);
  const int packed = lt_push_list(L, length);
  for (int64_t k = 1; k <= length; k++) {
    pack(f, push_column(L, outcomes, k));
    lt_set_item(L, packed, k);
  }
}

static void push_value_of_each_example(const fallback *f, int outcomes) {
  lua_State *L = f->call->L;
  const int64_t *groups = groups_of_examples(f);
  const int list = lt_push_list(L, f->count);
  for (int64_t i = 0; i < f->count; i++) {
    lt_push_item(L, outcomes, groups[i] + 1);
    lt_set_item(L, list, i + 1);
  }
}

// Replaces the outcomes, which are on top of the stack: tensors by a batch, and lists by one list
// whose entries are packed in turn. Any other values stay as a list.
static void pack(const fallback *f, int outcomes) {
  lua_State *L = f->call->L;
  const int first = lt_push_item(L, outcomes, 1);
  if (lt_to_box(L, f->call->context, first))
    push_packed_tensors(f, outcomes);
  else if (lua_istable(L, first))
    push_packed_lists(f, outcomes, lt_list_length(L, first));
  else if (f->count == 0)
    lua_newtable(L); // without the stand-in's value
  else if (f->groups)
    push_value_of_each_example(f, outcomes);
  else
    lua_pushvalue(L, outcomes);
  lua_replace(L, outcomes);
  lua_settop(L, outcomes);
}

// Whether each tensor in a result is a view of argument 1, and so depends on no values.
static bool has_only_views(const fallback *f, int index) {
  lua_State *L = f->call->L;
  const lt_box *viewed = lt_to_box(L, f->call->context, 1);
  const lt_box *box = lt_to_box(L, f->call->context, index);
  if (!lua_istable(L, index))
    return viewed && box && box->tensor.array.storage == viewed->tensor.array.storage;
  bool are_views = true;
  for (int64_t k = lt_list_length(L, index); k > 0 && are_views; k--) {
    are_views = has_only_views(f, lt_push_item(L, index, k));
    lua_pop(L, 1);
  }
  return are_views;
}

// Pushes the list of packed results. Gives false, with the stack untidied, if a function of views
// has made a copy after all, which cannot stand for the rest of its group.
static bool push_results(fallback *f) {
  lua_State *L = f->call->L;
  const bool needs_views = f->groups && lt_has_flag(f->call->entry, LT_VIEWS);
  // With no examples, there is the stand-in.
  const int64_t calls = f->groups ? f->groups->count : lt_max(f->count, 1);
  const int outcomes = lt_push_list(L, calls);
  for (int64_t k = 0; k < calls; k++) {
    const int results = call_on_example(f, example_of_call(f, k));
    if (needs_views && !has_only_views(f, results)) return false;
    lua_settop(L, results);
    lt_set_item(L, outcomes, k + 1);
  }
  pack(f, outcomes);
  return true;
}

static int return_results(fallback *f) {
  lua_State *L = f->call->L;
  lt_groups groups;
  if (lt_group_alike(f->call, &groups, &f->found)) f->groups = &groups;
  const bool is_done = push_results(f);
  f->groups = NULL;
  if (!is_done) push_results(f);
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
