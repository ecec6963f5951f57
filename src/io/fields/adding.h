// Turns fields into a column's values.
#pragma once

#include "io/fields/column.h"

// Adds rows, for which there is room. A column whose type they contradict is left as late text.
lt_status lt_add_fields(lt_field_column *column, const lt_field_run *run);

// Whether lt_store_familiar is worth trying on the column.
bool lt_has_familiar_values(const lt_field_column *column);

// Stores the values of the rows from `row` on, for which there is room. It changes nothing else in
// the column, so threads can share the rows. It gives false at a value that would teach the column
// anything, and the rows must then be added.
bool lt_store_familiar(const lt_field_column *column, const lt_field_run *run, int64_t row);
