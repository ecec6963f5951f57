// Finds the separator of a CSV file.
#pragma once

#include "io/csv/sample.h"

// What the user has said of the file.
typedef struct {
  bool header;
  char decimal; // or 0
  int64_t skip_end;
  bool is_one_column;
} lt_csv_hints;

// Sets the separator in the text's dialect, from the records at `start`. A file of one column may
// get one that it does not hold. Gives whether the file may be aligned with blanks all the same.
bool lt_detect_separator(lt_csv_text *text, int64_t start, lt_csv_hints hints);
