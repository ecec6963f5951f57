// Splitting CSV text into records and fields, by RFC 4180. The text itself is never changed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  char separator;
  char quote;       // or 0 for none
  char comment[16]; // what starts a line to skip, or ""
} lt_csv_dialect;

// After `size` bytes come a newline, and then LT_CSV_SLACK more that may be read.
typedef struct {
  const char *bytes;
  int64_t size;
  bool is_last; // nothing follows in the file
  lt_csv_dialect dialect;
} lt_csv_text;

enum { LT_CSV_SLACK = 128, LT_CSV_LONGEST_RECORD = 1 << 28 };

// The text between the quotes, or else the text without the spaces around it.
typedef struct {
  uint32_t start;
  uint32_t length : 30;
  uint32_t quoted : 1;
  uint32_t has_escapes : 1; // doubled quotes
} lt_csv_field;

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
  int64_t fields; // all of them
  int64_t filled; // up to the last that is quoted or not empty
} lt_csv_record;

static inline bool lt_csv_is_faulty(lt_csv_record record) {
  return record.kind == LT_RECORD_OPEN_QUOTE || record.kind == LT_RECORD_AFTER_QUOTE;
}

// Reads the record at `start`, and stores its first `capacity` fields.
lt_csv_record lt_csv_split(const lt_csv_text *text, int64_t start, lt_csv_field *fields,
                           int64_t capacity);

// The records that start in one part of a text.
typedef struct {
  lt_csv_field *fields; // column by column, `capacity` apart
  int64_t capacity;

  // From lt_csv_split_rows.
  int64_t begin, end;
  int64_t rows, lines;
  lt_csv_record stop; // the record that it could not take; or else a blank one
} lt_csv_chunk;

// A row has at least `fewest` fields, which is `width` or one less. Any beyond `width` are empty.
typedef struct {
  int64_t fewest, width;
} lt_csv_row_shape;

// Splits the records that start from `begin` and before `limit`, until one is neither blank nor a
// row.
void lt_csv_split_rows(const lt_csv_text *text, lt_csv_row_shape shape, lt_csv_chunk *chunk,
                       int64_t begin, int64_t limit);

// The start of the line after the one that `at` is in, or the end of the text.
int64_t lt_csv_next_line(const lt_csv_text *text, int64_t at);

// The line ends between two places: LF, CRLF or CR.
int64_t lt_csv_count_lines(const lt_csv_text *text, int64_t begin, int64_t end);

// Copies a field's text with each doubled quote made single, and gives its length.
uint32_t lt_csv_unescape(const lt_csv_text *text, lt_csv_field field, char *out);
