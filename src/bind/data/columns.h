// A frame's columns, between Lua and C. Lua has them as a list of vectors, and beside it a table
// with the levels of those that are text.
#pragma once

#include "bind/call/call.h"
#include "frame/column.h"
#include "frame/number.h"

// Pushes those two, empty, and gives the index of the first.
int lt_push_column_lists(lt_call *call);

// `place` counts from 0. `dictionary` is NULL unless the column is text.
void lt_set_column(lt_call *call, int lists, int64_t place, const lt_array *values,
                   const lt_dictionary *dictionary);

// Finishes the columns, and pushes those two and the count of rows. `names` is for messages.
int lt_push_built(lt_call *call, int names, lt_builder *columns, int64_t count, int64_t rows);

// A string of the decimal mark, and then the thousands mark if there is one.
lt_number_style lt_arg_marks(lt_call *call, int index);

// The string at a place, from 0, of a list.
lt_string lt_string_at(lt_call *call, int list, int64_t place);

// Reads three arguments: the names, and then those two.
lt_table lt_arg_table(lt_call *call, int index);

// Adds the strings of an option that is a list of at most `most`, if it was given.
void lt_option_strings(lt_call *call, const char *key, int64_t most, lt_dictionary *dictionary);
