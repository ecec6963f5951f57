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
  // The caller may ask for any of these.
  LT_COLUMN_SKIPPED,
  LT_COLUMN_FIXED, // of a given dtype
  LT_COLUMN_TEXT,
  LT_COLUMN_EMPTY, // its type is to be found, and it has had only gaps

  // What the values so far suggest.
  LT_COLUMN_BOOLEANS,
  LT_COLUMN_INTEGERS,
  LT_COLUMN_REALS,
  LT_COLUMN_LATE_TEXT, // text that came after numbers were stored, so it must be read again
} lt_column_kind;

// What the dots in a column's numbers have shown.
typedef enum {
  LT_DOTS_NONE,
  LT_DOTS_EITHER,  // all could be thousands marks, as in 1.234
  LT_DOTS_DECIMAL, // one can only be a decimal point, as in 1.5
} lt_dots;

typedef struct {
  // The caller sets these, and leaves the rest 0.
  const char *name;
  lt_column_kind kind;
  lt_dtype dtype; // if the kind is fixed
  lt_number_style numbers;
  bool is_inferred; // the caller gave no type
  bool is_spare;    // it has no name and as yet no field, so it may be just a trailing separator

  // What has been learnt of it, which a reset keeps.
  unsigned misfits;  // a bit for each lt_csv_value_kind that it refuses, though its dtype holds it
  const char *doubt; // for a warning, or NULL
  bool saw_real;
  bool saw_missing_word;

  // The rows so far.
  char *values;
  int64_t rows, capacity;
  lt_pool_builder strings;
  bool has_gaps;
  lt_dots dots;

  lt_column finished;
} lt_csv_column;

// Whether its type is still being found, and may yet be one of numbers or booleans.
static inline bool lt_csv_is_guessing(const lt_csv_column *column) {
  return column->kind == LT_COLUMN_EMPTY || column->kind == LT_COLUMN_BOOLEANS ||
         column->kind == LT_COLUMN_INTEGERS || column->kind == LT_COLUMN_REALS;
}

// Adds field `field` of the rows. If it must grow, it grows to `expected_rows`.
lt_status lt_csv_column_add(lt_csv_column *column, int64_t field, lt_csv_rows rows,
                            const lt_missing *missing, int64_t expected_rows);

// Turns what the values so far suggest into a fixed type, with numbers as float64, and resets it.
void lt_csv_column_fix(lt_csv_column *column);

// Settles the dtype, and fills `finished`.
lt_status lt_csv_column_finish(lt_csv_column *column);

// Frees the values, and leaves a column of this kind with no rows.
void lt_csv_column_reset(lt_csv_column *column, lt_column_kind kind);
