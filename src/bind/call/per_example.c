// In three parts: finding the batches among the arguments, calling the function on one example, and
// packing what the examples gave. Examples are counted from 0 here, and from 1 in messages.
#include "bind/call/per_example.h"

#include "array/view.h"
#include "base/interrupt.h"
#include "bind/call/boxes.h"
#include "bind/call/handles.h"
#include "bind/call/holdings.h"
#include "bind/call/refusals.h"
#include "bind/call/scope.h"
#include "compute/map.h"
#include "tensor/batch.h"
#include "tensor/labels.h"

typedef struct {
  lt_call *call;
  int function;        // the index of the closure to call
  int searched;        // the index of a table: whether each table in the arguments holds a batch
  int batches;         // how many the arguments hold
  int64_t count;       // of examples, which is the same in every batch
  bool large_stand_in; // see make_stand_in
  lt_tensor *target;   // the batch that the call writes to, or NULL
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
  const lt_tensor *batch = batch_at(f, index);
  if (!batch) return false;
  if (f->batches > 0) lt_check(f->call, lt_check_counts(f->count, batch->sizes->count));
  f->batches++;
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

// Packing the results. `outcomes` is the index of a list with one value for each example.

static const lt_tensor *outcome_tensor(lt_call *call, int outcomes, int64_t example) {
  const int index = lt_push_item(call->L, outcomes, example + 1);
  const lt_box *box = lt_arg_box(call, index);
  if (!box || lt_is_batch(&box->tensor))
    lt_refuse(call, "example %" PRId64 " gives %s, where a tensor is needed", example + 1,
              lt_value_text(call, index).chars);
  lua_pop(call->L, 1);
  return &box->tensor;
}

static void push_packed_tensors(const fallback *f, int outcomes) {
  lt_call *call = f->call;
  const int64_t count = lt_list_length(call->L, outcomes);
  const lt_tensor **examples = lt_scratch(call, count, sizeof(const lt_tensor *));
  for (int64_t i = 0; i < count; i++) examples[i] = outcome_tensor(call, outcomes, i);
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
                "example %" PRId64 " gives %" PRId64 " results, but example 1 gives %" PRId64, i,
                found, length);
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
  else
    lua_pushvalue(L, outcomes);
  lua_replace(L, outcomes);
  lua_settop(L, outcomes);
}

// The batch that the function takes views of, if its examples all have one shape; or NULL. A view
// of its first example then shows where that view lies in all the others, which need no call.
static const lt_tensor *uniform_viewed_batch(const fallback *f) {
  const lt_tensor *batch = batch_at(f, 1);
  if (!lt_has_flag(f->call->entry, LT_VIEWS) || f->batches != 1 || f->count == 0) return NULL;
  if (!batch || batch->sizes->uneven) return NULL;
  return batch;
}

// Pushes the batch for a view of such a first example, or a list of batches for a list of views.
// Gives false, with the stack untidied, if some result is not a view after all.
static bool push_views_like_first(const fallback *f, int index, const lt_tensor *batch) {
  lt_call *call = f->call;
  lua_State *L = call->L;
  const lt_box *view = lt_to_box(L, call->context, index);
  if (view) {
    if (view->tensor.array.storage != batch->array.storage) return false;
    const int64_t example_size = batch->sizes->starts[1];
    lt_check(call, lt_batch_of_views(lt_push_result(call), &view->tensor, f->count, example_size));
    return true;
  }
  const int64_t length = lt_list_length(L, index);
  const int packed = lt_push_list(L, length);
  for (int64_t k = 1; k <= length; k++) {
    if (!push_views_like_first(f, lt_push_item(L, index, k), batch)) return false;
    lt_set_item(L, packed, k);
    lua_pop(L, 1);
  }
  return true;
}

// Pushes the list of packed results.
static void push_results(fallback *f) {
  lua_State *L = f->call->L;
  const lt_tensor *uniform = uniform_viewed_batch(f);
  const int outcomes = lt_push_list(L, f->count);
  const int64_t calls = lt_max(f->count, 1); // with no examples, there is the stand-in
  for (int64_t i = 0; i < calls; i++) {
    const int results = call_on_example(f, i);
    if (i == 0 && uniform && push_views_like_first(f, results, uniform)) return;
    lua_settop(L, results);
    lt_set_item(L, outcomes, i + 1);
  }
  pack(f, outcomes);
}

static int return_results(fallback *f) {
  lua_State *L = f->call->L;
  push_results(f);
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
  if (f.batches == 0 || lt_has_flag(call->entry, LT_ON_LISTS | LT_PRIVATE))
    lt_refuse(call, "a batch cannot be used here");
  const int target = lt_find_target(call);
  if (target) return write_examples(&f, target);
  return return_results(&f);
}
