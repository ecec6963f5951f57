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
  lt_dtype dtype; // of the arrays to read into, in this pass
  enum {
    LT_LIST_GUESSING,      // reads as float64, in the hope that nothing else turns up
    LT_LIST_GUESSED_WRONG, // something else did, so the rest of that pass is skipped
    LT_LIST_SURVEYING,     // writes nothing, and finds the dtype
    LT_LIST_READING,       // reads as a dtype that is known
  } pass;

  // What the survey has found.
  lt_dtype value_dtype;  // for the Lua values, or LT_NO_DTYPE
  lt_dtype tensor_dtype; // for the tensors, or LT_NO_DTYPE
  bool has_fractions;    // some Lua value is not whole

  const lt_array *out; // what the current list is read into
  char *cursor;        // where its next element goes

  // For messages: the place being read, from 1.
  int64_t example; // or 0, outside a batch
  int64_t path[LT_MAX_DIMS];
} lt_list_reader;

lt_list_reader lt_list_reader_for(lt_call *call, lt_dtype dtype);

// Ends a pass, and gives whether another is needed.
bool lt_read_again(lt_list_reader *reader);

// The shape, going by the first entry at each depth. A tensor there gives its names too.
void lt_measure_list(lt_call *call, int index, lt_shape *shape);

// `out` is contiguous, and has the shape that the list must have.
void lt_read_list(lt_list_reader *reader, int index, const lt_array *out);

// All of the above, for one list.
void lt_read_nested(lt_call *call, int index, lt_dtype dtype, lt_tensor *result);
