// Packs what a function gave for single examples into a result for the whole batch.
#pragma once

#include "bind/call/call.h"
#include "tensor/groups.h"

// There was one call for each group, if there are groups, and otherwise one for each example.
typedef struct {
  lt_call *call;
  int64_t count;           // of examples
  const lt_groups *groups; // or NULL
  const lt_tensor *viewed; // the batch of whose examples the groups' outcomes are views; or NULL
} lt_calls;

static inline int64_t lt_example_of_call(const lt_calls *calls, int64_t k) {
  return calls->groups ? calls->groups->first[k] : k;
}

// `outcomes` is the top of the stack: a list with a value for each call. This replaces tensors by a
// batch, and lists by one list whose entries are packed in turn. Any other values stay as a list.
void lt_pack_outcomes(const lt_calls *calls, int outcomes);
