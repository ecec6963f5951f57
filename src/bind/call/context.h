// What each Lua state keeps, and the boxes that hold its tensors.
#pragma once

#include <stddef.h>

#include "bind/call/lua_api.h"
#include "compute/random.h"
#include "defer/defer.h"
#include "tensor/tensor.h"

// Lua values that the C code needs. The hooks are functions that lua/lutensor supplies.
typedef enum {
  LT_TENSOR_METATABLE,
  LT_HANDLE_METATABLE,
  LT_FUNCTIONS,          // the public ones, by name
  LT_METHODS,            // a tensor's, by name
  LT_SCOPES,             // each coroutine's scope, with weak keys; see bind/call/scope.h
  LT_YOUNG_TICKETS,      // see bind/call/ledger.c
  LT_OLD_TICKETS,        // the same
  LT_RESERVE_SENTINEL,   // see bind/call/cycles.c
  LT_RESERVE_KEEPER,     // the same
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
  LT_HOOK_TAPE,       // the same, for a call on a tracked tensor
  LT_HOOK_WRITE,      // (name, tensor) comes before a write inside T.grad
  LT_HOOK_ALIAS_HINT, // (owner, another library's name) gives the end of a message, or nil
  LT_HOOK_WARN,       // (operation, text)
  LT_LIBRARY_SOURCE,  // how the chunk name of each of our own Lua files starts
  LT_STORED_COUNT,
} lt_stored;

// From this length of list, a compiled Lua loop pays for the call that reaches it.
enum { LT_WORTH_A_HOOK = 12 };

typedef enum {
  LT_EAGER,
  LT_DEFERRING, // inside T.fuse, where results may wait on memory that other code can write to
  LT_RECORDING, // the same, and each call is recorded
  LT_TAPING,    // inside T.grad, where each call on a tracked tensor is recorded
} lt_mode;

// Whether T.grad has seen the next call already, and so does not get it again.
typedef enum { LT_UNSEEN, LT_SEEN, LT_SEEN_AND_TRACKED } lt_sighting;

// Holds a tensor or a batch for Lua.
typedef struct lt_box {
  struct lt_box *next_in_ledger;
  struct lt_box *next; // among those that one call has made
  int64_t scope;       // in which a batch was made; see bind/call/scope.h
  int64_t taping;      // the last one that tracked it, or 0; see bind/call/taping.h
  bool freed;          // Lua may no longer use it
  bool abandoned;      // freed because it was still deferred when its fused function returned
  bool varies;         // stands for one example of a batch
  bool narrowed;       // a copy of the active examples of a batch from further out
  bool renewed;        // the sweep that is under way has found its ticket
  lt_tensor tensor;
} lt_box;

// The size of a table of tickets.
typedef struct {
  int64_t count; // now
  int64_t most;  // since the table was made
} lt_ticket_tally;

// See bind/call/ledger.h.
typedef struct {
  int64_t generation; // counts the sweeps
  lt_box *boxes;      // all that are in use
  lt_box *spares;     // boxes for reuse
  int64_t spare_count;
  lt_ticket_tally young, old;
  int next_blank; // its position in the young list, or 0 if there are none left
  int last_blank; // the same
  lt_box gone;    // stands for any box that has been swept away
} lt_ledger;

// The userdata of a tensor or a batch.
typedef struct {
  lt_box *box; // NULL while the ticket is blank
  lt_ledger *ledger;
  int64_t generation; // the ticket is valid while this is the ledger's
} lt_ticket;

typedef struct {
  lt_mode mode;
  lt_sighting next_call;
  int gradients_under_way; // calls of T.grad that have not returned
  int open_tapes;          // those that are still running their function
  int64_t tapings;         // counts the outermost calls of T.grad
  lt_ledger ledger;
  lt_backlog backlog;
  int stored[LT_STORED_COUNT];   // registry references
  lt_generator generator;        // the default one
  bool is_seeded;                // by the user
  unsigned generator_forks;      // the count of forks when it last seeded itself
  int64_t held_after_collection; // the bytes that tensors held after the last one
  int64_t collection_budget;     // by how many bytes that may grow before the next
  unsigned effects;      // counts what a call must not do twice, such as running a user's function
  unsigned leases_swept; // how many leases had ended at the last sweep
  bool busy;             // a call is running, and so is borrowing its arguments
  bool takes_examples_singly; // for the specs: a call on batches runs on each example in turn
  bool is_watched;            // a sweep will follow the collector's next cycle
  bool is_closing;            // the state is, and the ledger has been emptied
} lt_context;

// Makes a tensor empty. Its sizes and strides are most of it, and are not read until there are
// dims. So only what lies before them is cleared.
static inline void lt_clear_tensor(lt_tensor *tensor) {
  memset(tensor, 0, offsetof(lt_tensor, array.shape));
}

// Pushes the value, and says whether it is set.
bool lt_push_stored(lua_State *L, const lt_context *context, lt_stored which);

// Pops the value.
void lt_store(lua_State *L, lt_context *context, lt_stored which);

// `mode` is as in a metatable's __mode.
void lt_push_weak_table(lua_State *L, const char *mode);
