// Reads a CSV file into columns.
#pragma once

#include "io/csv/column.h"

enum { LT_CSV_MOST_COLUMNS = 1 << 20 };

typedef struct {
  lt_csv_dialect dialect;  // a separator of 0 is detected
  lt_number_style numbers; // and so is a mark of 0
  const char *encoding;    // or NULL
  int64_t skip;            // lines
  bool header;
  int64_t width; // if it is known, or 0
} lt_csv_layout;

// Initialise with LT_NO_CSV_READER, and close even after a failure.
typedef struct {
  lt_csv_window window;
  int64_t used; // of the rows that the window has split
  lt_number_style numbers;
  int title_lines;        // that were skipped
  int64_t first_line;     // of the data
  lt_csv_field *header;   // a field for each column, until rows are read; or NULL
  lt_csv_column *columns; // all skipped, until the caller says otherwise
  int64_t column_count;
} lt_csv_reader;

#define LT_NO_CSV_READER                                                                           \
  { .window = LT_NO_CSV_WINDOW }

// Finds the header and the width. An empty file has no columns, unless the layout gives a width.
lt_status lt_csv_open(lt_csv_reader *reader, const char *path, const lt_csv_layout *layout);

// Reads every row, and finishes the columns. Trailing ones with no name and no value are skipped.
lt_status lt_csv_read(lt_csv_reader *reader, const lt_missing *missing, int64_t *rows);

// In place of that: fixes the types from the first rows, and then reads up to `limit` rows at a
// time.
lt_status lt_csv_fix_types(lt_csv_reader *reader, const lt_missing *missing);
lt_status lt_csv_read_some(lt_csv_reader *reader, const lt_missing *missing, int64_t limit,
                           int64_t *rows);

void lt_csv_close(lt_csv_reader *reader);
