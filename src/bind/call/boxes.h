// Reading an argument that is a tensor or a batch already, with no conversion. Each index is
// absolute. bind/args/arguments.h has the readers that take Lua values too.
#pragma once

#include "bind/call/call.h"

// The box at this index, or NULL if the value is something else. It refuses a freed one, narrows a
// batch to the current scope, and computes a deferred tensor.
lt_box *lt_arg_box(lt_call *call, int index);

// The same, but a deferred tensor stays so, and then has no elements.
lt_box *lt_arg_deferred_box(lt_call *call, int index);

// A tensor or a batch that can be written to. The call is then not interrupted half way.
lt_tensor *lt_arg_target(lt_call *call, int index);

// The index of what the call writes to: its first argument if it is in place, or the option `out`,
// which this pushes. Gives 0 if there is neither.
int lt_find_target(lt_call *call);

// Pushes that target, or else an empty result.
lt_tensor *lt_push_target(lt_call *call);

// The same, for a call that writes every element. Rather than copy the target for results that wait
// on it, this may give new memory to write to, and set `replaced` to the target. The caller swaps
// the two once the write has worked.
lt_tensor *lt_push_whole_target(lt_call *call, lt_tensor **replaced);

// For a function that only makes a view: the box of a tensor or batch that may stay deferred; or
// NULL.
lt_box *lt_arg_viewed_box(lt_call *call, int index);

// Whether this call may defer its result.
lt_timing lt_timing_of(lt_call *call);
