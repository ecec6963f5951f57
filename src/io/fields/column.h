// A column that is being read from fields, and whose type may be found as they go by.
#pragma once

#include "frame/number.h"
#include "io/fields/field.h"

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
  LT_COLUMN_LISTS,     // its values are their lengths
  LT_COLUMN_LATE_TEXT, // text that came after numbers were stored, so it must be read again
} lt_column_kind;

// What the dots in a column's numbers have shown.
typedef enum {
  LT_DOTS_NONE,
  LT_DOTS_EITHER,  // all could be thousands marks, as in 1.234
  LT_DOTS_DECIMAL, // one can only be a decimal point, as in 1.5
} lt_dots;

// The start of a value, for a message.
typedef struct {
  char chars[48];
} lt_excerpt;

// The few values that make text of what would be a column of numbers.
typedef struct {
  int64_t count, among;
  int64_t row, line; // of the first
  lt_excerpt first;
} lt_strays;

// Where JSON's strings, or its other values, are in a column of text.
typedef struct {
  int64_t count, first_row;
} lt_tally;

typedef struct lt_field_column {
  // The caller sets these, and leaves the rest 0.
  const char *name;
  lt_column_kind kind;
  lt_dtype dtype; // if the kind is fixed
  lt_number_style numbers;
  bool is_inferred; // the caller gave no type
  bool is_spare;    // it has no name and as yet no field, so it may be just a trailing separator

  // What has been learnt of it, which a reset keeps.
  bool is_settled;   // a scan has given rows of it, so its kind may not change
  unsigned misfits;  // a bit for each lt_value_kind that it refuses, though its dtype holds it
  const char *doubt; // for a warning, or NULL
  bool saw_value;
  bool saw_real;
  bool saw_missing_word;
  lt_excerpt leading_zeros; // the first real number that had them, or ""
  lt_strays strays;
  struct lt_field_column *items; // of its lists, end to end; or NULL

  // The rows so far.
  char *values;
  int64_t rows, capacity;
  lt_pool_builder strings;
  bool has_gaps;
  lt_dots dots;
  lt_tally quoted, unquoted;
  bool has_misfit; // adding failed because of the value in the next row

  lt_column finished;
} lt_field_column;

// Whether its type is still being found, and may yet be one of numbers or booleans.
static inline bool lt_is_guessing(const lt_field_column *column) {
  return column->kind == LT_COLUMN_EMPTY || column->kind == LT_COLUMN_BOOLEANS ||
         column->kind == LT_COLUMN_INTEGERS || column->kind == LT_COLUMN_REALS;
}

static inline bool lt_takes_fields(const lt_field_column *column) {
  return column->kind != LT_COLUMN_SKIPPED && column->kind != LT_COLUMN_LATE_TEXT;
}

lt_excerpt lt_excerpt_of(lt_string text);

// Makes room for `count` more rows. If it must grow, it grows to `expected_rows`.
lt_status lt_field_column_reserve(lt_field_column *column, int64_t count, int64_t expected_rows);

// Gives a column that has had only gaps the kind of text or lists, in which a gap is 0.
lt_status lt_field_column_turn(lt_field_column *column, lt_column_kind kind);

// Turns a column of integers into one of reals, or gives false if that would round one. The
// column must then be reset.
bool lt_field_column_widen(lt_field_column *column);

// Turns what the values so far suggest into a fixed type, with numbers as float64, and resets it.
void lt_field_column_settle(lt_field_column *column);

// Settles the dtype, and fills `finished`, and that of any items.
lt_status lt_field_column_finish(lt_field_column *column);

// Frees the values, and leaves a column of this kind with no rows.
void lt_field_column_reset(lt_field_column *column, lt_column_kind kind);
