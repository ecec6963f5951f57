// A frame's columns, between Lua and C.
#pragma once

#include "bind/data/pools.h"
#include "frame/builder.h"
#include "frame/number.h"

// Puts a lutensor.ColumnParts in the list at index `list`, and leaves it on the stack too. `place`
// counts from 0. For a column of lists, `column` has their items and `lengths` is not NULL.
void lt_push_column_parts(lt_call *call, int list, int64_t place, const lt_column *column,
                          const lt_array *lengths);

// Finishes the columns, and pushes a list of their parts. `names` is the index of a list, for
// messages. The `lengths` of a column that is not of lists have no dtype.
void lt_push_built(lt_call *call, int names, lt_builder *columns, lt_builder *lengths,
                   int64_t count);

// An empty column, which is released when the call ends.
lt_column *lt_scratch_column(lt_call *call);

// Pushes the pool and the places of a text column, if the status of making it is LT_OK.
int lt_return_text(lt_call *call, const lt_column *column, lt_status status);

// Reads three arguments: the names, the vectors and the pools. A batch stands for a vector of
// lists, and the name of a zone is in the place of a pool for a column of time.
lt_table lt_arg_table(lt_call *call, int index);

// A string of the decimal mark, and then the thousands mark if there is one.
lt_number_style lt_arg_marks(lt_call *call, int index);
