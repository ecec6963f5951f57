// A window that moves through a CSV file, and splits the records in it on all threads.
#pragma once

#include "io/csv/record.h"
#include "io/stream/text_input.h"

enum { LT_CSV_CHUNKS = 16 };

// Initialise with LT_NO_CSV_WINDOW, and close even after a failure.
typedef struct {
  lt_text_input input;
  lt_csv_text text;
  char *buffer;
  int64_t capacity;
  int64_t at, line;   // the next record, and its line in the file
  int64_t width;      // fields in a row
  bool last_is_spare; // the header ends in a separator, which a row may lack

  // From the last lt_csv_window_split.
  lt_csv_chunk chunks[LT_CSV_CHUNKS];
  int64_t allocated[LT_CSV_CHUNKS]; // the fields that each has room for
  int chunk_count;
  int64_t rows;
} lt_csv_window;

#define LT_NO_CSV_WINDOW                                                                           \
  { .input = LT_NO_TEXT_INPUT }

// Reads the open input from its start, up to a line that counts from 1.
lt_status lt_csv_window_go_to(lt_csv_window *window, int64_t line);

// Reads the record at `at`, moving the window if it must, but does not pass it. At the end of the
// file it is blank, and ends where it starts. A faulty one is an error.
lt_status lt_csv_window_peek(lt_csv_window *window, lt_csv_record *record, lt_csv_field *fields,
                             int64_t capacity);
void lt_csv_window_pass(lt_csv_window *window, int64_t end);

// Passes one line, whatever it holds.
lt_status lt_csv_window_skip_line(lt_csv_window *window);

// Splits and passes the next rows, which last until the next call. There are none only at the end.
lt_status lt_csv_window_split(lt_csv_window *window);

// The line in the file of a place in the window.
int64_t lt_csv_line_at(const lt_csv_window *window, int64_t place);

void lt_csv_window_close(lt_csv_window *window);
