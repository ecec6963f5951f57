// The dispatcher: everything that happens before a binding runs, and after.
#include "bind/call/call.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/interrupt.h"
#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/collector.h"
#include "bind/call/scope.h"
#include "bind/call/values.h"

// A way to leave, beside the core's statuses: the error is the value on top of the stack.
enum { PASS_ERROR_ON = LT_PER_EXAMPLE + 1 };

void lt_leave(lt_call *call, lt_status status) { siglongjmp(call->exit, (int)status); }

void lt_check_file(lt_call *call, lt_status status) {
  if (status != LT_OK) lt_refuse(call, "%.400s: %s", lua_tostring(call->L, 1), lt_message());
}

void lt_pass_error_on(lt_call *call) { siglongjmp(call->exit, PASS_ERROR_ON); }

void lt_call_back(lt_call *call, int arguments, int results) {
  if (lua_pcall(call->L, arguments, results, 0) != 0) lt_pass_error_on(call);
}

void lt_call_user(lt_call *call, int arguments, int results) {
  call->context->effects++;
  lt_call_back(call, arguments, results);
}

void lt_warn(lt_call *call, const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  lt_push_stored(call->L, call->context, LT_HOOK_WARN);
  lua_pushstring(call->L, call->entry->name);
  lua_pushstring(call->L, text);
  lt_call_back(call, 2, 0);
}

static void release_boxes(lt_box **list) {
  for (lt_box *box = *list; box; box = box->next) {
    lt_tensor_release(&box->tensor);
    box->freed = true;
  }
  *list = NULL;
}

static void begin(lt_call *call) {
  lua_settop(call->L, call->given);
  lua_pushnil(call->L); // the place of the anchor
  call->anchored = call->values_used = call->list = 0;
  call->option = NULL;
}

// Outside a batch, a tensor has no dynamic dims, and a weak one is handed over as a Lua value.
static void settle_results(lt_call *call, int count) {
  lua_State *L = call->L;
  bool any_value = false;
  for (lt_box *box = call->results; box; box = box->next) {
    if (lt_is_batch(&box->tensor)) {
      box->scope = lt_current_scope(call);
      continue;
    }
    box->tensor.dynamic = 0;
    any_value |= box->tensor.weak;
  }
  for (int top = lua_gettop(L), index = top - count + 1; any_value && index <= top; index++) {
    lt_box *box = lt_to_box(L, call->context, index);
    if (!box || !box->tensor.weak || lt_is_batch(&box->tensor)) continue;
    lt_push_value(call, lt_value_at(&box->tensor.array, 0));
    lua_replace(L, index);
    lt_tensor_release(&box->tensor);
    call->results = NULL; // the box is no longer anchored
  }
}

static int attempt(lt_call *call, int (*run)(lt_call *), int *count) {
  begin(call);
  switch (sigsetjmp(call->exit, 0)) {
  case LT_OK: break;
  case LT_ERROR: return LT_ERROR;
  case LT_PER_EXAMPLE: return LT_PER_EXAMPLE;
  default: return PASS_ERROR_ON;
  }
  *count = run(call);
  if (!call->for_example) settle_results(call, *count);
  return LT_OK;
}

static int check_and_run(lt_call *call) {
  lt_find_options(call);
  lt_check_argument_count(call);
  return call->entry->function.run(call);
}

static int run_and_release(lt_call *call, int (*run)(lt_call *), int *count) {
  call->results = call->temporaries = NULL;
  call->holds_interrupts = false;
  int outcome = attempt(call, run, count);
  lt_end_hold(&call->holds_interrupts);
  release_boxes(&call->temporaries);
  if (outcome != LT_OK) release_boxes(&call->results);
  return outcome;
}

static int run_whole_or_per_example(lt_call *call, int *count) {
  const int outcome = run_and_release(call, check_and_run, count);
  return outcome == LT_PER_EXAMPLE ? run_and_release(call, lt_run_per_example, count) : outcome;
}

// A stream gets no second try, so it collects first, unless any garbage is little beside the room.
static int run_stream(lt_call *call, int *count) {
  enum { ROOM_PER_HELD_BYTE = 16 };
  lt_collect_unless_room(call->L, call->context, ROOM_PER_HELD_BYTE * lt_held_bytes());
  return run_whole_or_per_example(call, count);
}

// Tensors that nothing refers to may be holding the memory that the call lacks.
static int run_with_second_try(lt_call *call, int *count) {
  const unsigned effects = call->context->effects;
  const int outcome = run_whole_or_per_example(call, count);
  if (outcome != LT_ERROR || call->context->effects != effects) return outcome;
  if (!strstr(lt_message(), LT_NO_MEMORY)) return outcome;
  lua_settop(call->L, call->given);
  lua_pushstring(call->L, lt_message()); // a finaliser may set another
  if (lt_collect_garbage(call->L, call->context)) return run_whole_or_per_example(call, count);
  return lt_fail("%s", lua_tostring(call->L, -1));
}

int lt_dispatch(lua_State *L) {
  lt_call call;
  call.L = L;
  call.entry = lua_touserdata(L, lua_upvalueindex(1));
  call.context = call.entry->context;
  if (call.context->mode == LT_RECORDING && !call.context->busy) return lt_divert(L, call.entry);
  if (call.entry->function.flags & LT_ELEMENTWISE && !call.context->busy &&
      lt_try_small(L, call.entry))
    return 1;
  call.for_example = lua_toboolean(L, lua_upvalueindex(2));
  call.variant = call.entry->function.variant;
  call.given = lua_gettop(L);
  luaL_checkstack(L, 4 * LT_MAX_DIMS, NULL);
  if (!call.for_example) lt_pace_collector(L, call.context);

  call.nested = call.context->busy;
  call.context->busy = true;
  int count = 0, outcome;
  if (call.entry->function.flags & LT_STREAMS)
    outcome = run_stream(&call, &count);
  else
    outcome = run_with_second_try(&call, &count);
  call.context->busy = call.nested;

  if (outcome == LT_OK) return count;
  if (outcome == PASS_ERROR_ON) return lua_error(L);
  if (call.for_example) return lua_pushstring(L, lt_message()), lua_error(L);
  lua_pushfstring(L, "%s: %s", call.entry->name,
                  lt_interrupts.requested ? "interrupted" : lt_message());
  return lt_raise(L, call.context);
}
