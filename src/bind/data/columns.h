// A frame's columns, between Lua and C. Lua has them as a list of vectors, and beside it a table
// with the pool of each that is text.
#pragma once

#include "bind/data/pools.h"
#include "frame/builder.h"
#include "frame/number.h"

// Pushes the vectors and the pools, both empty, and gives the index of the first.
int lt_push_column_lists(lt_call *call);

// Adds a column to them. `place` counts from 0.
void lt_set_column(lt_call *call, int lists, int64_t place, const lt_column *column);

// Finishes the columns, and pushes the vectors, the pools and the count of rows. `names` is the
// index of a list, for messages.
int lt_push_built(lt_call *call, int names, lt_builder *columns, int64_t count, int64_t rows);

// An empty column, which is released when the call ends.
lt_column *lt_scratch_column(lt_call *call);

// Pushes the pool and the places of a text column, if the status of making it is LT_OK.
int lt_return_text(lt_call *call, const lt_column *column, lt_status status);

// Reads three arguments: the names, the vectors and the pools. A batch stands for a vector of
// lists, and the name of a zone is in the place of a pool for a column of time.
lt_table lt_arg_table(lt_call *call, int index);

// A string of the decimal mark, and then the thousands mark if there is one.
lt_number_style lt_arg_marks(lt_call *call, int index);
