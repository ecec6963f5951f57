// From the bottom up: lt_dispatch chooses a route, a route may try the call twice, a try may fall
// back to a binding for batches and then to each example, and each run of a binding releases what
// it made.
//
// An outcome is an lt_status, or LT_PASS_ERROR_ON.
#include "bind/call/dispatch.h"

#include <string.h>

#include "base/interrupt.h"
#include "bind/call/collector.h"
#include "bind/call/errors.h"
#include "bind/call/handles.h"
#include "bind/call/holdings.h"
#include "bind/call/modes.h"
#include "bind/call/option_table.h"
#include "bind/call/per_example.h"
#include "bind/call/refusals.h"
#include "bind/call/scope.h"
#include "bind/call/small.h"
#include "bind/call/taping.h"
#include "bind/call/values.h"

enum { STACK_ROOM = 4 * LT_MAX_DIMS }; // the slots that a binding may fill without asking

typedef int binding(lt_call *call);

static void release_boxes(lt_box **list) {
  for (lt_box *box = *list; box; box = box->next) {
    lt_tensor_release(&box->tensor);
    box->freed = true;
  }
  *list = NULL;
}

// The stack must hold only the arguments.
static void begin(lt_call *call) {
  lua_pushnil(call->L); // the slot that lt_anchor fills
  call->anchored = 0;
  call->values_used = 0;
  call->list = 0;
  call->option = NULL;
  call->takes_batches = false;
}

static void replace_weak_results_by_values(lt_call *call, int count) {
  lua_State *L = call->L;
  const int top = lua_gettop(L);
  for (int index = top - count + 1; index <= top; index++) {
    lt_box *box = lt_to_box(L, call->context, index);
    if (!box || !box->tensor.weak || lt_is_batch(&box->tensor)) continue;
    if (call->keeps_floats && lt_is_float(lt_dtype_of(&box->tensor))) {
      // A Lua number has 64 bits, and so has a tensor that stands for one.
      if (lt_dtype_of(&box->tensor) != LT_FLOAT64)
        lt_check(call, lt_move_to_clone(&box->tensor, LT_FLOAT64));
      continue;
    }
    lt_push_value(call, lt_value_at(&box->tensor.array, 0));
    lua_replace(L, index);
    lt_tensor_release(&box->tensor);
    call->results = NULL; // the box may now be collected, so its list must not be followed again
  }
}

// Outside a batch, a tensor has no dynamic dims, and a weak one is handed over as a Lua value.
static void settle_results(lt_call *call, int count) {
  bool any_weak = false;
  for (lt_box *box = call->results; box; box = box->next) {
    if (lt_is_batch(&box->tensor)) {
      box->scope = lt_current_scope(call);
    } else {
      box->tensor.dynamic = 0;
      any_weak |= box->tensor.weak;
    }
  }
  if (any_weak) replace_weak_results_by_values(call, count);
}

// Runs a binding, and is where lt_leave comes back to. `count` gets the count of results.
static int attempt(lt_call *call, binding *run, int *count) {
  begin(call);
  // C does not allow what sigsetjmp gives to be stored or returned, but a switch may test it.
  switch (sigsetjmp(call->exit, 0)) {
  case LT_OK: break;
  case LT_ERROR: return LT_ERROR;
  case LT_PER_EXAMPLE: return LT_PER_EXAMPLE;
  default: return LT_PASS_ERROR_ON;
  }
  *count = run(call);
  if (!call->for_example) settle_results(call, *count);
  return LT_OK;
}

static int run_and_release(lt_call *call, binding *run, int *count) {
  call->results = NULL;
  call->temporaries = NULL;
  call->handles = NULL;
  call->holds_interrupts = false;
  const int outcome = attempt(call, run, count);
  lt_end_hold(&call->holds_interrupts);
  release_boxes(&call->temporaries);
  if (outcome != LT_OK) release_boxes(&call->results);
  if (call->handles) lt_release_handles(call, outcome == LT_OK);
  return outcome;
}

static int run_whole(lt_call *call) {
  lt_find_options(call);
  lt_check_argument_count(call);
  return call->entry->function.run(call);
}

static int run_on_batches(lt_call *call) {
  call->takes_batches = true;
  call->examples = 0;
  return call->entry->run_on_batches(call);
}

static int dispatch_for_example(lua_State *L);

static int run_per_example(lt_call *call) {
  lua_State *L = call->L;
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushcclosure(L, dispatch_for_example, 1);
  return lt_run_per_example(call, lua_gettop(L));
}

static bool lacked_memory(int outcome) {
  return outcome == LT_ERROR && strstr(lt_message(), LT_NO_MEMORY);
}

// Any other error is left for the example that causes it to raise.
static int try_on_batches(lt_call *call, int *count) {
  if (!call->entry->run_on_batches || call->context->takes_examples_singly) return LT_PER_EXAMPLE;
  lua_settop(call->L, call->given);
  const int outcome = run_and_release(call, run_on_batches, count);
  const bool is_final = lacked_memory(outcome) || lt_interrupts.requested;
  return outcome == LT_ERROR && !is_final ? LT_PER_EXAMPLE : outcome;
}

static int run_whole_or_per_example(lt_call *call, int *count) {
  int outcome = run_and_release(call, run_whole, count);
  if (outcome == LT_PER_EXAMPLE) outcome = try_on_batches(call, count);
  if (outcome != LT_PER_EXAMPLE) return outcome;
  lua_settop(call->L, call->given);
  return run_and_release(call, run_per_example, count);
}

// A call that streams cannot be tried again. So if memory is short, garbage is collected first.
static int run_stream(lt_call *call, int *count) {
  enum { ROOM_PER_HELD_BYTE = 16 }; // with this much room, the garbage is too little to matter
  lt_collect_unless_room(call->L, call->context, ROOM_PER_HELD_BYTE * lt_held_bytes());
  return run_whole_or_per_example(call, count);
}

// Tensors that nothing refers to may be holding the memory that the call lacks.
static int run_with_second_try(lt_call *call, int *count) {
  const unsigned effects_before = call->context->effects;
  const int outcome = run_whole_or_per_example(call, count);
  if (!lacked_memory(outcome) || call->context->effects != effects_before) return outcome;
  lua_settop(call->L, call->given);
  lua_pushstring(call->L, lt_message()); // a finaliser may set another
  if (!lt_collect_garbage(call->L, call->context)) return lt_fail("%s", lua_tostring(call->L, -1));
  lua_settop(call->L, call->given);
  return run_whole_or_per_example(call, count);
}

static int raise_outcome(const lt_call *call, int outcome) {
  lua_State *L = call->L;
  if (outcome == LT_PASS_ERROR_ON) return lua_error(L);
  if (call->for_example) {
    lua_pushstring(L, lt_message()); // the call for the whole batch adds the heading
    return lua_error(L);
  }
  lua_pushstring(L, lt_interrupts.requested ? "interrupted" : lt_message());
  lua_pushfstring(L, "%s: ", call->entry->name); // second, as a finaliser may change the message
  lua_insert(L, -2);
  return lt_raise(L, call->context);
}

static int make_call(lua_State *L, const lt_entry *entry, bool for_example, bool keeps_floats) {
  lt_context *context = entry->context;
  lt_call call; // too large to clear, so each field is set where it is first needed
  call.L = L;
  call.entry = entry;
  call.context = context;
  call.for_example = for_example;
  call.keeps_floats = keeps_floats;
  call.variant = entry->function.variant;
  call.given = lua_gettop(L);
  luaL_checkstack(L, STACK_ROOM, NULL);
  if (!call.for_example) lt_pace_collector(L, context);

  call.nested = context->busy;
  context->busy = true;
  int count = 0;
  int outcome;
  if (lt_has_flag(entry, LT_STREAMS))
    outcome = run_stream(&call, &count);
  else
    outcome = run_with_second_try(&call, &count);
  context->busy = call.nested;

  if (outcome == LT_OK) return count;
  return raise_outcome(&call, outcome);
}

static int dispatch_for_example(lua_State *L) {
  return make_call(L, lua_touserdata(L, lua_upvalueindex(1)), true, false);
}

int lt_dispatch(lua_State *L) {
  const lt_entry *entry = lua_touserdata(L, lua_upvalueindex(1));
  lt_context *context = entry->context;
  bool keeps_floats = false;
  if (context->mode == LT_TAPING) {
    const lt_sighting sighting = context->next_call;
    context->next_call = LT_UNSEEN;
    if (sighting == LT_UNSEEN && lt_has_tracked_arguments(L, context)) return lt_divert(L, entry);
    keeps_floats = sighting == LT_SEEN_AND_TRACKED;
  }
  if (!context->busy) {
    if (context->mode == LT_RECORDING) return lt_divert(L, entry);
    if (entry->maps_elements && lt_try_small(L, entry)) return 1;
  }
  return make_call(L, entry, false, keeps_floats);
}
