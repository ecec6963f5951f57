// Reading what stands between brackets.
#pragma once

#include "bind/call/call.h"
#include "tensor/index.h"

// One dim's part of an index: a position, a range, ids or a mask.
lt_index_entry lt_arg_index_entry(lt_call *call, int index);

// A whole index of x: a table of entries, one entry for its first dim, or a mask. In a binding that
// takes batches, it may hold some, as ragged/index.h allows.
void lt_arg_index(lt_call *call, int index, const lt_tensor *x, lt_index *spec);
