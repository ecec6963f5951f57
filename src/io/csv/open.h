// Opens a CSV file, and finds its dialect, its header and its width.
#pragma once

#include "io/csv/splitter.h"

typedef struct {
  lt_csv_dialect dialect;  // a separator of 0 is detected
  lt_number_style numbers; // and so is a mark of 0
  const char *encoding;    // or NULL
  int64_t skip;            // lines
  int64_t skip_end;        // rows
  bool header;
  int64_t width; // if it is known, or 0
} lt_csv_layout;

// The columns are all skipped, until the caller says otherwise. An empty file has none, unless the
// layout gives a width.
lt_status lt_csv_open(lt_csv_splitter *csv, const char *path, const lt_csv_layout *layout);
