// Turns one column's fields into values, and finds its type as they go by.
#pragma once

#include "frame/dictionary.h"
#include "frame/number.h"
#include "io/csv_window.h"

typedef struct {
  const char *text;
  size_t length;
} lt_csv_token;

typedef struct {
  lt_number_style numbers;
  const lt_csv_token *missing; // in any column
  int64_t missing_count;
} lt_csv_rules;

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

// Set `name`, `kind` and, if that is fixed, `dtype`. Leave the rest 0.
typedef struct {
  const char *name;
  lt_column_kind kind;
  lt_dtype dtype;
  bool has_gaps;
  char *values;
  int64_t rows, capacity;
  lt_dictionary dictionary;
} lt_csv_column;

// Adds field `field` of the window's rows. If it must grow, it grows to `expected_rows`.
lt_status lt_csv_column_add(lt_csv_column *column, int64_t field, const lt_csv_window *window,
                            const lt_csv_rules *rules, int64_t expected_rows);

// Settles the dtype, and sorts the levels of text. `values` is then `rows` elements of `dtype`.
lt_status lt_csv_column_finish(lt_csv_column *column);

// Frees the values, and leaves a column of this kind with no rows.
void lt_csv_column_reset(lt_csv_column *column, lt_column_kind kind);
