// Finds the decimal and thousands marks in the numbers of a CSV file.
#pragma once

#include "io/fields/column.h"

// Looks at columns that have been read in the plain style. One that has a single other reading is
// reset, to be read again in that style. One that has two stays as it is, with its `doubt` set.
// `decimal` is the mark that the user gave, or 0.
void lt_detect_marks(lt_field_column *columns, int64_t count, char decimal, char separator);
