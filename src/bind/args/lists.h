// Reading nested Lua lists, whose leaves may be values or tensors, into arrays.
#pragma once

#include "bind/call/call.h"

// Without a dtype, lists are first read as if they held only numbers, which they nearly always do.
// If they do not, a second pass finds their dtype, and a third reads them. So a caller loops:
//
//   lt_list_reader reader = lt_list_reader_for(call, dtype);
//   do { allocate as reader.dtype, then lt_read_list... } while (lt_read_again(&reader));
typedef struct {
  lt_call *call;
  lt_dtype dtype;
  enum { LT_LIST_GUESSING, LT_LIST_GUESSED_WRONG, LT_LIST_SURVEYING, LT_LIST_READING } pass;
  lt_dtype values, tensors; // what the survey has found, or LT_NO_DTYPE
  bool fractions;
  int64_t example; // for messages, from 1; or 0
  const lt_array *out;
  char *cursor;
  int64_t path[LT_MAX_DIMS];
} lt_list_reader;

lt_list_reader lt_list_reader_for(lt_call *call, lt_dtype dtype);
bool lt_read_again(lt_list_reader *reader);

// The shape, going by the first entry at each depth. A tensor there gives its names too.
void lt_measure_list(lt_call *call, int index, lt_shape *shape);

// `out` is contiguous, and has the shape that the list must have.
void lt_read_list(lt_list_reader *reader, int index, const lt_array *out);

// All of the above, for one list.
void lt_read_nested(lt_call *call, int index, lt_dtype dtype, lt_tensor *result);
