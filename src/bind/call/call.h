// One call from Lua: how a function is declared, how its binding leaves, and how it calls Lua.
//
// A binding reads its arguments, pushes an empty result, and passes the core's status to lt_check.
// Any of those steps may leave the binding early. The dispatcher then releases whatever the call
// made, and only after that raises the error, or tries another way to take its batches.
// A call that lacked memory is made once more, after a collection.
#pragma once

#include <setjmp.h>

#include "bind/call/ledger.h"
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
  LT_OF_SHAPE = 1 << 9,    // its results depend on nothing but the shape of its first argument
  LT_INNER = 1 << 10,      // as a public one, but lua/lutensor decides where users find it
};

// A function's declaration. Each file of bindings ends with a list of them; see bind/families.h.
typedef struct {
  const char *name;
  const char *parameters;    // such as "x, [dim]"; the dispatcher checks their count
  const char *options;       // the keys, separated by spaces; or NULL to take no options
  int (*run)(lt_call *call); // the binding, which gives its count of results
  unsigned flags;
  int variant; // for functions that share a binding
} lt_function;

// A second binding for a function whose own takes no batches. The dispatcher tries it before it
// runs the function on each example, and still does that if this one fails.
typedef struct {
  const char *name;
  int (*run)(lt_call *call);
} lt_batch_function;

// A function in one Lua state. It is the closure's upvalue.
typedef struct {
  lt_function function;
  int (*run_on_batches)(lt_call *call); // or NULL
  lt_context *context;
  int required;       // the fewest arguments that it takes
  int allowed;        // the most, not counting the options
  bool maps_elements; // its variant is an lt_op: it is LT_ELEMENTWISE, or the in-place form of that
  char name[32];      // as messages show it
} lt_entry;

struct lt_call {
  lua_State *L;
  lt_context *context;
  const lt_entry *entry;
  int variant;
  int given;                // arguments, with the options
  int count;                // arguments, without them
  int options;              // the index of their table, or 0
  uint64_t option_initials; // a bit for the first letter of each of their keys
  bool for_example;         // it is one of the calls that bind/call/per_example.c makes
  bool takes_batches;       // its binding is an lt_batch_function's
  bool keeps_floats;        // a float result stays a tensor, even where it would be a Lua number
  bool nested;              // inside another call
  bool holds_interrupts;    // it writes to a tensor that the user has

  int64_t examples; // in the batches that a binding for batches has read; 0 until it has read one

  // What it has made, as linked lists, for the dispatcher to release.
  lt_box *results;
  lt_box *temporaries;
  struct lt_handle *handles;
  int anchored; // how many values are kept alive until it ends; see lt_anchor

  // For messages: what is being read, if it is not an argument itself.
  const char *option; // an option's key, or other words for the value; or NULL
  int list;           // the index of the list whose entries are being read, or 0

  // Room for Lua values to stand as operands, with no allocation.
  int values_used;
  struct {
    lt_tensor tensor;
    lt_cell cell; // the tensor's one element
  } values[LT_MAX_OPERANDS];

  sigjmp_buf exit; // where lt_leave returns to, in the dispatcher
};

// A way to leave, beside the core's statuses: the error is the value on top of the stack.
enum { LT_PASS_ERROR_ON = LT_PER_EXAMPLE + 1 };

static inline bool lt_has_flag(const lt_entry *entry, unsigned flags) {
  return (entry->function.flags & flags) != 0;
}

// Ends the binding, with a status other than LT_OK.
_Noreturn void lt_leave(lt_call *call, lt_status status);

// Ends the binding with an error, whose text is formatted as by printf.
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
