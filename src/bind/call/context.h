// What each Lua state keeps, and the userdata that holds a tensor.
#pragma once

#include "bind/call/lua_api.h"
#include "compute/random.h"
#include "tensor/tensor.h"

// Lua values that the C code needs. The hooks are functions that lua/lutensor supplies.
typedef enum {
  LT_TENSOR_METATABLE,
  LT_HANDLE_METATABLE,
  LT_FUNCTIONS,          // the public ones, by name
  LT_METHODS,            // a tensor's, by name
  LT_SCOPES,             // each coroutine's scope, with weak keys; see bind/call/scope.h
  LT_LEASES,             // see bind/call/lease.h
  LT_LATEST_HEADING,     // of an error; see bind/call/errors.h
  LT_HOOK_ADDRESS,       // (cdata, where to store its address)
  LT_HOOK_POINTER,       // (address, dtype) gives a typed cdata
  LT_HOOK_POINTED_TYPE,  // (cdata) gives a dtype or nil, and its size in bytes or nil
  LT_HOOK_NARROW,        // (batch, its scope) gives its active examples
  LT_HOOK_OUTERMOST,     // (example) gives its number outside every scope
  LT_HOOK_INTEGER_DTYPE, // (cdata) gives "int64", "uint64" or nil
  LT_HOOK_BOX_INTEGER,   // (pointer, dtype) gives a cdata
  LT_HOOK_COPY_NUMBERS,  // (list, first, count, pointer) gives how many were numbers
  LT_HOOK_SET_NUMBERS,   // (list, first, count, pointer), the other way
  LT_HOOK_MEASURE_ROWS,  // (list, count, lengths) gives whether every entry is a table
  LT_HOOK_COPY_ROWS,  // (list, first, count, lengths, pointer) gives whether all were just numbers
  LT_HOOK_RECORD,     // (function, name, kind, arguments...) makes the call
  LT_HOOK_ALIAS_HINT, // (owner, another library's name) gives the end of a message, or nil
  LT_HOOK_WARN,       // (operation, text)
  LT_LIBRARY_SOURCE,  // how the chunk name of each of our own Lua files starts
  LT_STORED_COUNT,
} lt_stored;

// From this length of list, a compiled Lua loop pays for the call that reaches it.
enum { LT_WORTH_A_HOOK = 12 };

// Inside T.fuse, elementwise results are deferred; and while it traces, each call is recorded too.
typedef enum { LT_EAGER, LT_DEFERRING, LT_RECORDING } lt_mode;

typedef struct {
  lt_mode mode;
  int stored[LT_STORED_COUNT];   // registry references
  lt_generator generator;        // the default one
  bool is_seeded;                // by the user
  unsigned generator_forks;      // the count of forks when it last seeded itself
  int64_t held_after_collection; // the bytes that tensors held after the last one
  int64_t collection_budget;     // by how many bytes that may grow before the next
  unsigned effects;      // counts what a call must not do twice, such as running a user's function
  unsigned leases_swept; // how many leases had ended at the last sweep
  bool busy;             // a call is running, and so is borrowing its arguments
} lt_context;

// The userdata of a tensor or a batch.
typedef struct lt_box {
  lt_tensor tensor;
  const lt_context *owner;
  bool freed;          // Lua may no longer use it
  bool abandoned;      // freed because it was still deferred when its fused function returned
  bool varies;         // stands for one example of a batch
  bool narrowed;       // a copy of the active examples of a batch from further out
  int64_t scope;       // in which a batch was made; see bind/call/scope.h
  struct lt_box *next; // among those that one call has made
} lt_box;

// Pushes the value, and says whether it is set.
bool lt_push_stored(lua_State *L, const lt_context *context, lt_stored which);

// Pops the value.
void lt_store(lua_State *L, lt_context *context, lt_stored which);

// Pushes an empty box. It is harmless to collect, and the core can fill it without raising.
lt_box *lt_push_box(lua_State *L, const lt_context *context);

// The box at this index, or NULL if the value is something else.
// A box is recognised by its size and its owner, in half the calls that its metatable would take.
static inline lt_box *lt_to_box(lua_State *L, const lt_context *context, int index) {
  lt_box *box = lua_touserdata(L, index);
  if (!box || lua_rawlen(L, index) != sizeof *box) return NULL;
  return box->owner == context ? box : NULL;
}
