// What a CSV file does not say about itself: its separator, and the marks in its numbers.
#pragma once

#include "io/csv/column.h"

// From the records at `start`. A file of one column may get a separator that it does not hold.
char lt_detect_separator(lt_csv_text text, int64_t start, bool header, char decimal);

// Looks at columns that have been read in the plain style. One that has a single other reading is
// reset, to be read again in that style. One that has two stays as it is, with its `doubt` set.
// `decimal` is the mark that the user gave, or 0.
void lt_detect_number_styles(lt_csv_column *columns, int64_t count, char decimal, char separator);
