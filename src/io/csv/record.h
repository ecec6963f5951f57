// Splitting CSV text into records and fields, by RFC 4180. The text itself is never changed.
#pragma once

#include "io/fields/field.h"

typedef struct {
  char separator;
  bool splits_at_blanks; // any run of spaces and tabs is one separator
  char quote;            // or 0 for none
  char escape;           // before a quote inside quotes; or 0, if those are only doubled
  char comment[16];      // what starts a line to skip, or ""
} lt_csv_dialect;

// The text of an lt_text_window.
typedef struct {
  const char *bytes;
  int64_t size;
  bool is_last; // nothing follows in the file
  lt_csv_dialect dialect;
} lt_csv_text;

// What came of splitting one record.
typedef struct {
  enum {
    LT_RECORD_READ,
    LT_RECORD_BLANK,      // a comment, or nothing but separators and spaces
    LT_RECORD_UNFINISHED, // it runs on past the end of the text
    LT_RECORD_OPEN_QUOTE,
    LT_RECORD_AFTER_QUOTE, // text follows a closing quote
  } kind;
  int64_t end;    // where the next record starts, or where the fault is
  int64_t fields; // all of them; a comment has none
  int64_t filled; // up to the last that is quoted or not empty
} lt_csv_record;

static inline bool lt_csv_is_faulty(lt_csv_record record) {
  return record.kind == LT_RECORD_OPEN_QUOTE || record.kind == LT_RECORD_AFTER_QUOTE;
}

// Reads the record at `start`, and stores its first `capacity` fields.
lt_csv_record lt_csv_split(const lt_csv_text *text, int64_t start, lt_split_field *fields,
                           int64_t capacity);

// The records that start in one part of a text. A place is -1 where there is none.
typedef struct {
  lt_split_field *fields; // column by column, `capacity` apart
  int64_t capacity;

  // From lt_csv_split_rows.
  int64_t begin, end;
  int64_t rows, lines;
  bool has_long_rows; // of several lines
  lt_csv_record stop; // the record that it could not take; or else a blank one
  int64_t short_rows, first_short_row;
  int64_t first_blank_line, last_row;
  bool has_several_values; // in some row
  int64_t first_note;      // after the last such row: one with a single value, below a blank line
} lt_csv_chunk;

// A row of fewer than `fewest` fields is short. Any fields beyond `width` must be empty.
typedef struct {
  int64_t fewest, width;
} lt_csv_row_shape;

// Splits the records that start from `begin` and before `limit`, until one is neither blank nor a
// row, or the chunk is full. The fields that a row lacks are gaps.
void lt_csv_split_rows(const lt_csv_text *text, lt_csv_row_shape shape, lt_csv_chunk *chunk,
                       int64_t begin, int64_t limit);

// The start of the line after the one that `at` is in, or the end of the text.
int64_t lt_csv_next_line(const lt_csv_text *text, int64_t at);
