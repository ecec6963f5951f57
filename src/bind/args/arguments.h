// Readers of arguments. Each takes an absolute stack index, and refuses a value of the wrong kind.
// One that meets a batch which it cannot take has the call run on each example instead.
#pragma once

#include "bind/call/refusals.h"

static inline bool lt_has_arg(const lt_call *call, int position) {
  return position <= call->count && !lua_isnil(call->L, position);
}

// The box at this index, or NULL if the value is something else. Refuses a freed one.
lt_box *lt_arg_box(lt_call *call, int index);

// A plain tensor, which a Lua value or a nested list may stand for.
const lt_tensor *lt_arg_tensor(lt_call *call, int index);

// The same, or a batch. For operands only: the tensor of a Lua value has no storage to share.
const lt_tensor *lt_arg_operand(lt_call *call, int index);

// The same, but it may be deferred, and then has no elements.
const lt_tensor *lt_arg_deferred(lt_call *call, int index);

// A tensor or a batch, whose storage a result may share.
const lt_tensor *lt_arg_shareable(lt_call *call, int index);

// A value to write to this dtype, which must hold every number of a list.
const lt_tensor *lt_arg_source(lt_call *call, int index, lt_dtype dtype);

// Values to compare x with. Lua numbers take a float x's dtype, so that 0.1 equals its 0.1.
const lt_tensor *lt_arg_keys(lt_call *call, int index, const lt_tensor *x);

// A tensor or a batch that can be written to. The call is then not interrupted half way.
lt_tensor *lt_arg_target(lt_call *call, int index);

const lt_tensor *lt_arg_batch(lt_call *call, int index);

// A list of plain tensors.
const lt_tensor *const *lt_arg_tensors(lt_call *call, int index, int64_t *count);

// The positions, from 0, that a vector of ids or a mask chooses among `size` examples.
const int64_t *lt_arg_positions(lt_call *call, const lt_tensor *picks, int64_t size,
                                int64_t *count);

// A tensor of rank 0 serves for any of these.
lt_scalar lt_arg_scalar(lt_call *call, int index);
double lt_arg_number(lt_call *call, int index);
int64_t lt_arg_integer(lt_call *call, int index);
lt_extent lt_arg_extent(lt_call *call, int index); // not negative

// What a user's function has returned, which must be a number or a boolean.
lt_scalar lt_pop_returned_value(lt_call *call);

// Whether the value came from a batch, and so may differ between examples.
bool lt_arg_varies(lt_call *call, int index);

bool lt_arg_flag(lt_call *call, int index);
const char *lt_arg_string(lt_call *call, int index, size_t *length);
lt_dtype lt_arg_dtype(lt_call *call, int index);

// The length of a table that must be a list with no other keys, of at most `most` entries. Messages
// speak of its entries until lt_end_list.
int64_t lt_begin_list(lt_call *call, int index, const char *wanted, int64_t most);
static inline void lt_end_list(lt_call *call) { call->list = 0; }
