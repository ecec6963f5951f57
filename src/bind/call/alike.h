// Finds the examples for which a call is sure to do the same, so that one call can serve them all.
//
// That is so if they have the same Lua values as arguments, and the function looks at no more than
// the shapes of any other batches. Views are such functions, and so are constructors.
#pragma once

#include "bind/call/call.h"
#include "tensor/groups.h"

enum { LT_MOST_ALIKE_BATCHES = 2 * LT_MAX_DIMS };

// What was found among the arguments, and in their tables.
typedef struct {
  int count; // of batches, which may be more than are listed
  const lt_tensor *batches[LT_MOST_ALIKE_BATCHES];
  bool first_is_batch; // argument 1 is, and so is the first in the list
  bool has_function;   // which must be called for each example
} lt_found_batches;

// Gives false if no such groups can be told. The call holds their memory. If all the examples are
// alike, `groups->of` is NULL.
bool lt_group_alike(lt_call *call, lt_groups *groups, const lt_found_batches *found);
