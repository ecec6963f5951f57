// One call from Lua: how a function is declared, and what its binding can rely on.
//
// A binding reads its arguments, pushes an empty result, and passes the core's status to lt_check.
// Any of those steps may leave the binding early. The dispatcher then releases whatever the call
// made, and only after that raises the error, or runs the function on each example of its batches.
// A call that lacked memory is made once more, after a collection.
#pragma once

#include <setjmp.h>

#include "bind/call/context.h"
#include "kernel/ops.h"

typedef struct lt_call lt_call;

enum {
  LT_METHOD = 1 << 0,      // also x:name(...)
  LT_PRIVATE = 1 << 1,     // only for lua/lutensor; it implies LT_ON_LISTS
  LT_METAMETHOD = 1 << 2,  // the name is the event, and then a colon and the name for errors
  LT_IN_PLACE = 1 << 3,    // writes to its first argument
  LT_VIEWS = 1 << 4,       // its results view its first argument, wherever only shapes put them
  LT_ON_LISTS = 1 << 5,    // works on a batch as a list, and is never run on each example
  LT_ELEMENTWISE = 1 << 6, // its variant is an lt_op, and it gives a new tensor unless it has `out`
  LT_EFFECTS = 1 << 7,     // depends on more than its arguments, or changes something
  LT_STREAMS = 1 << 8,     // takes input or gives output that is gone if it fails half way
};

typedef struct {
  const char *name;
  const char *parameters; // such as "x, [dim]"; the dispatcher checks their count
  const char *options;    // the keys, separated by spaces; or NULL to take no options
  int (*run)(lt_call *call);
  unsigned flags;
  int variant; // for functions that share a binding
} lt_function;

// A function in one Lua state. It is the closure's upvalue.
typedef struct {
  lt_function function;
  lt_context *context;
  int required, allowed;
  char name[32];
} lt_entry;

struct lt_call {
  lua_State *L;
  lt_context *context;
  const lt_entry *entry;
  int variant;
  int given;   // arguments, with the options
  int count;   // arguments, without them
  int options; // the index of their table, or 0
  bool for_example;
  bool nested;           // inside another call
  bool holds_interrupts; // it writes to a tensor that the user has
  lt_box *results, *temporaries;
  int anchored; // temporaries, which a table just above the arguments keeps alive

  // For messages: what is being read, if it is not an argument itself.
  const char *option;
  int list;

  int values_used;
  struct {
    lt_tensor tensor;
    lt_cell cell;
  } values[LT_MAX_OPERANDS]; // Lua values as operands, with no allocation
  sigjmp_buf exit;
};

// Adds functions, up to one with no name, to the module table on top of the stack.
void lt_register(lua_State *L, lt_context *context, const lt_function *functions);

// The body of every closure.
int lt_dispatch(lua_State *L);

// Makes an elementwise call and pushes its result, if it is a small and simple one.
bool lt_try_small(lua_State *L, const lt_entry *entry);

// In place of the dispatcher, while T.fuse records: hands the call to lua/lutensor/fuse.
int lt_divert(lua_State *L, const lt_entry *entry);

_Noreturn void lt_leave(lt_call *call, lt_status status);
#define lt_refuse(call, ...) lt_leave(call, lt_fail(__VA_ARGS__))

static inline void lt_check(lt_call *call, lt_status status) {
  if (status != LT_OK) lt_leave(call, status);
}

// For a binding whose first argument is a path, which the message then names.
void lt_check_file(lt_call *call, lt_status status);

// For a binding with one result, already pushed.
static inline int lt_finish(lt_call *call, lt_status status) {
  lt_check(call, status);
  return 1;
}

// Leaves with the error that is on top of the stack.
_Noreturn void lt_pass_error_on(lt_call *call);

// Calls a Lua function. Its error passes through unchanged.
void lt_call_back(lt_call *call, int arguments, int results);

// The same for a user's function, after which the call is not made again for lack of memory.
void lt_call_user(lt_call *call, int arguments, int results);

// Gives a warning. The user's handler may turn it into an error, so warn before writing anything.
void lt_warn(lt_call *call, const char *format, ...) LT_PRINTF(2);

// Pushes an empty result. If it ends up plain and weak, the caller gets a Lua value instead.
lt_tensor *lt_push_result(lt_call *call);

// Pushes a result of this dtype and shape, whose elements are not yet written.
lt_tensor *lt_push_new(lt_call *call, lt_dtype dtype, const lt_shape *shape);

// Pushes the target of an in-place call or of `out`, and otherwise an empty result.
lt_tensor *lt_push_target(lt_call *call);

// An empty tensor, or memory, that lasts until the call ends. The stack is left as it was.
lt_tensor *lt_temporary(lt_call *call);
void *lt_scratch(lt_call *call, int64_t count, int64_t item_size);

// A copy of `initial` that is closed when the call ends, however it ends.
void *lt_scratch_object(lt_call *call, const void *initial, size_t size, void (*close)(void *));

// The same as a result, for lua/lutensor to hold and to free; and reading one back.
void *lt_push_handle(lt_call *call, const void *initial, size_t size, void (*close)(void *));
void *lt_arg_handle(lt_call *call, int index, void (*close)(void *));

// Makes the box on top of the stack a temporary, and leaves it there.
void lt_adopt(lt_call *call, lt_box *box);

// Does what x:free() does.
void lt_free_box(const lt_call *call, lt_box *box);

// Runs the call on each example of its batches, and gives the count of results.
int lt_run_per_example(lt_call *call);
