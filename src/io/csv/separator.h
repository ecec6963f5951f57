// Finds the separator of a CSV file.
#pragma once

#include "io/csv/record.h"

// From the records at `start`. A file of one column may get a separator that it does not hold.
// `decimal` is the decimal mark that the user gave, or 0.
char lt_detect_separator(lt_csv_text text, int64_t start, bool header, char decimal);
