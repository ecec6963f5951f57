// Splits a CSV file into fields, a window at a time, on all threads.
#pragma once

#include "io/csv/record.h"
#include "io/fields/splitter.h"

// What deserves a warning. A line is 0 where there is none.
typedef struct {
  int title_rows;         // that were skipped
  bool may_have_a_title;  // in place of the header that lacks a name
  bool may_be_aligned;    // with blanks, though it is not read so
  int64_t backslash_line; // which showed that quotes are escaped so
  int64_t short_rows, short_line;
  int64_t blank_line;  // between the rows of a file of one column
  int64_t notes_line;  // from which the rows so far look like notes under the table
  int64_t joined_line; // where a quoted field starts that holds what look like whole rows
} lt_csv_notes;

// Initialise with LT_NO_CSV_SPLITTER, and close even after a failure.
typedef struct {
  lt_splitter base;
  lt_csv_dialect dialect;
  lt_number_style numbers; // a mark of 0 is to be detected
  lt_csv_row_shape shape;
  int64_t kept_width; // without last columns that have no name and no value
  int64_t first_line; // of the data
  int64_t skip_end;
  lt_split_field *header; // a field for each column, until rows are split; or NULL
  lt_csv_notes notes;

  // Of this pass through the file.
  int64_t short_rows;
  int64_t pending_blank_line; // after which there has been no row yet
  int64_t rows_end;           // where the rows that skip_end may yet drop start in the window

  lt_csv_chunk chunks[LT_BLOCKS];
  int64_t allocated[LT_BLOCKS]; // the fields that each has room for
} lt_csv_splitter;

extern const lt_format lt_csv_format;

#define LT_NO_CSV_SPLITTER                                                                         \
  {                                                                                                \
    .base = {.format = &lt_csv_format, .window = LT_NO_TEXT_WINDOW }                               \
  }

static inline lt_csv_text lt_csv_text_of(const lt_csv_splitter *csv) {
  const lt_text_window *window = &csv->base.window;
  return (lt_csv_text){window->bytes, window->size, window->is_last, csv->dialect};
}

// Reads the open input from its start, up to a line that counts from 1.
lt_status lt_csv_go_to(lt_csv_splitter *csv, int64_t line);

// Passes one line, whatever it holds.
lt_status lt_csv_skip_line(lt_csv_splitter *csv);

// Reads the next record, moving the window if it must, but does not pass it. At the end of the file
// it is blank, and ends where it starts. A faulty one is an error.
lt_status lt_csv_peek(lt_csv_splitter *csv, lt_csv_record *record, lt_split_field *fields,
                      int64_t capacity);
