// Finds the header, where the first row is narrower than those below it.
#pragma once

#include "io/csv/sample.h"

typedef struct {
  int header;        // its row in the sample; any before it are a title
  bool lacks_a_name; // for the first column, as R writes it
  bool is_doubtful;  // it could as well be a title, with the header below it
} lt_csv_top;

// `first` is the first row that could be the header.
lt_csv_top lt_find_top(const lt_sample *sample, int first);
