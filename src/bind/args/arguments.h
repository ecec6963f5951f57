// Readers of arguments. Each takes an absolute stack index, and refuses a value of the wrong kind.
// One that meets a batch which it cannot take has the call run on each example instead.
#pragma once

#include "bind/call/binding.h"

static inline bool lt_has_arg(const lt_call *call, int position) {
  return position <= call->count && !lua_isnil(call->L, position);
}

// The four readers of tensors. In each, a Lua value or a nested list may stand for a tensor.
//
//   reader                    a batch            a deferred tensor   a Lua value becomes a tensor
//   lt_arg_tensor             runs per example   is computed         with storage
//   lt_arg_tensor_or_batch    is taken           is computed         with storage
//   lt_arg_operand            is taken           is computed         without
//   lt_arg_deferred_operand   is taken           has no elements     without
//
// A tensor without storage costs no allocation, but it is only for reading: no result may share it.
const lt_tensor *lt_arg_tensor(lt_call *call, int index);
const lt_tensor *lt_arg_tensor_or_batch(lt_call *call, int index);
const lt_tensor *lt_arg_operand(lt_call *call, int index);
const lt_tensor *lt_arg_deferred_operand(lt_call *call, int index);

// lt_arg_operand, but a nested list is read as this dtype, which must hold each of its numbers.
const lt_tensor *lt_arg_operand_as(lt_call *call, int index, lt_dtype list_dtype);

// The same for what is assigned to a target, which may have no elements yet.
const lt_tensor *lt_arg_assigned(lt_call *call, int index, const lt_tensor *target);

// The dtype for a list of values to compare x with: a float x's own, so that 0.1 equals its 0.1.
static inline lt_dtype lt_dtype_to_compare(const lt_tensor *x) {
  return lt_is_float(lt_dtype_of(x)) ? lt_dtype_of(x) : LT_NO_DTYPE;
}

const lt_tensor *lt_arg_batch(lt_call *call, int index);

bool lt_arg_is_batch(lt_call *call, int index);

// A list of what some reader takes, or of plain tensors.
typedef const lt_tensor *(*lt_tensor_reader)(lt_call *call, int index);
const lt_tensor *const *lt_arg_list_of(lt_call *call, int index, lt_tensor_reader read,
                                       int64_t *count);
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
lt_dtype lt_arg_dtype(lt_call *call, int index);

// If `length` is NULL, a string with a zero byte in it is refused.
const char *lt_arg_string(lt_call *call, int index, size_t *length);

// The length of a table that must be a list with no other keys, of at most `most` entries. Messages
// speak of its entries until lt_end_list.
int64_t lt_begin_list(lt_call *call, int index, const char *wanted, int64_t most);
static inline void lt_end_list(lt_call *call) { call->list = 0; }
