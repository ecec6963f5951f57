// Turns one column's fields into values, and finds its type as they go by.
#pragma once

#include "frame/missing.h"
#include "frame/number.h"
#include "io/csv/window.h"

// Some of the rows that a window has split.
typedef struct {
  const lt_csv_window *window;
  int64_t first, count;
} lt_csv_rows;

typedef enum {
  LT_COLUMN_SKIPPED,
  LT_COLUMN_FIXED, // of the dtype that was asked for
  LT_COLUMN_TEXT,
  // The rest are what the values so far suggest.
  LT_COLUMN_EMPTY,
  LT_COLUMN_BOOLEANS,
  LT_COLUMN_INTEGERS,
  LT_COLUMN_REALS,
  LT_COLUMN_LATE_TEXT, // text, which showed only after numbers had been stored; it must be read
                       // again
} lt_column_kind;

// Set the first four, with a dtype only if the kind is fixed. Leave the rest 0.
typedef struct {
  const char *name;
  lt_column_kind kind;
  lt_dtype dtype;
  lt_number_style numbers;
  bool is_inferred;
  bool is_spare;     // it has no name, and as yet no field; perhaps it is just a trailing separator
  unsigned misfits;  // the kinds of value that a fixed column refuses, though its dtype holds them
  const char *doubt; // for a warning, or NULL

  bool saw_real, saw_missing_word; // ever: a reset keeps these

  bool has_gaps;
  enum { LT_DOTS_NONE, LT_DOTS_EITHER, LT_DOTS_DECIMAL } dots; // EITHER, as in 1.234
  char *values;
  int64_t rows, capacity;
  lt_dictionary dictionary;
} lt_csv_column;

// Adds field `field` of the rows. If it must grow, it grows to `expected_rows`.
lt_status lt_csv_column_add(lt_csv_column *column, int64_t field, lt_csv_rows rows,
                            const lt_missing *missing, int64_t expected_rows);

// Turns what the values so far suggest into a fixed type, with numbers as float64, and resets it.
void lt_csv_column_fix(lt_csv_column *column);

// Settles the dtype, and sorts the levels of text. `values` is then `rows` elements of `dtype`.
lt_status lt_csv_column_finish(lt_csv_column *column);

// Frees the values, and leaves a column of this kind with no rows.
void lt_csv_column_reset(lt_csv_column *column, lt_column_kind kind);
