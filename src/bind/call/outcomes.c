// Examples are counted from 0 here, and from 1 in messages.
#include "bind/call/outcomes.h"

#include <string.h>

#include "bind/call/boxes.h"
#include "bind/call/handles.h"
#include "bind/call/holdings.h"
#include "bind/call/refusals.h"
#include "ragged/views.h"
#include "tensor/batch.h"

static const lt_tensor *outcome_tensor(const lt_calls *calls, int outcomes, int64_t k) {
  lt_call *call = calls->call;
  const int64_t example = lt_example_of_call(calls, k);
  const int index = lt_push_item(call->L, outcomes, k + 1);
  const lt_box *box = calls->viewed ? lt_arg_deferred_box(call, index) : lt_arg_box(call, index);
  if (!box || lt_is_batch(&box->tensor))
    lt_refuse(call, "example %" PRId64 " gives %s, where a tensor is needed", example + 1,
              lt_value_text(call, index).chars);
  lua_pop(call->L, 1);
  return &box->tensor;
}

// The group of each example.
static const int64_t *groups_of_examples(const lt_calls *calls) {
  if (calls->groups->of) return calls->groups->of;
  int64_t *zeros = lt_scratch(calls->call, calls->count, sizeof *zeros);
  memset(zeros, 0, calls->count * sizeof *zeros);
  return zeros;
}

static void push_packed_groups(const lt_calls *calls, const lt_tensor *const *outcomes) {
  lt_call *call = calls->call;
  for (int64_t k = 1; k < calls->groups->count; k++)
    if (lt_ndim(outcomes[k]) != lt_ndim(outcomes[0]))
      lt_check(call, lt_refuse_rank(calls->groups->first[k], outcomes[k], outcomes[0]));
  if (calls->viewed) {
    lt_check(call, lt_batch_of_views(lt_push_result(call), calls->viewed, calls->groups, outcomes,
                                     lt_timing_of(call)));
    return;
  }
  if (calls->groups->count == calls->count) {
    lt_check(call, lt_batch_of(lt_push_result(call), outcomes, calls->count));
    return;
  }
  const int64_t *groups = groups_of_examples(calls);
  lt_tensor *of_groups = lt_temporary(call);
  lt_check(call, lt_batch_of(of_groups, outcomes, calls->groups->count));
  lt_check(call, lt_batch_take(lt_push_result(call), of_groups, groups, calls->count));
}

static void push_packed_tensors(const lt_calls *calls, int outcomes) {
  lt_call *call = calls->call;
  const int64_t count = lt_list_length(call->L, outcomes);
  const lt_tensor **examples = lt_scratch(call, count, sizeof(const lt_tensor *));
  for (int64_t i = 0; i < count; i++) examples[i] = outcome_tensor(calls, outcomes, i);
  if (calls->groups) {
    push_packed_groups(calls, examples);
    return;
  }
  if (calls->count > 0) {
    lt_check(call, lt_batch_of(lt_push_result(call), examples, count));
    return;
  }
  // The stand-in's result gives the batch its form, and is then left out.
  lt_tensor *stand_ins = lt_temporary(call);
  lt_check(call, lt_batch_of(stand_ins, examples, count));
  lt_check(call, lt_batch_range(lt_push_result(call), stand_ins, 0, 0));
}

static void check_lengths(const lt_calls *calls, int outcomes, int64_t length) {
  lua_State *L = calls->call->L;
  const int64_t count = lt_list_length(L, outcomes);
  for (int64_t i = 1; i <= count; i++) {
    const int64_t found = lt_list_length(L, lt_push_item(L, outcomes, i));
    if (found != length)
      lt_refuse(calls->call,
                "example %" PRId64 " gives %" PRId64 " results, but example 1 gives %" PRId64,
                lt_example_of_call(calls, i - 1) + 1, found, length);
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

static void push_packed_lists(const lt_calls *calls, int outcomes, int64_t length) {
  lua_State *L = calls->call->L;
  check_lengths(calls, outcomes, length);
  const int packed = lt_push_list(L, length);
  for (int64_t k = 1; k <= length; k++) {
    lt_pack_outcomes(calls, push_column(L, outcomes, k));
    lt_set_item(L, packed, k);
  }
}

static void push_value_of_each_example(const lt_calls *calls, int outcomes) {
  lua_State *L = calls->call->L;
  const int64_t *groups = groups_of_examples(calls);
  const int list = lt_push_list(L, calls->count);
  for (int64_t i = 0; i < calls->count; i++) {
    lt_push_item(L, outcomes, groups[i] + 1);
    lt_set_item(L, list, i + 1);
  }
}

void lt_pack_outcomes(const lt_calls *calls, int outcomes) {
  lua_State *L = calls->call->L;
  const int first = lt_push_item(L, outcomes, 1);
  if (lt_to_box(L, calls->call->context, first))
    push_packed_tensors(calls, outcomes);
  else if (lua_istable(L, first))
    push_packed_lists(calls, outcomes, lt_list_length(L, first));
  else if (calls->count == 0)
    lua_newtable(L); // without the stand-in's value
  else if (calls->groups)
    push_value_of_each_example(calls, outcomes);
  else
    lua_pushvalue(L, outcomes);
  lua_replace(L, outcomes);
  lua_settop(L, outcomes);
}
