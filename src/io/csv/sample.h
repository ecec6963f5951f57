// The first rows of a CSV file, from which its dialect and its header are guessed.
#pragma once

#include "io/csv/record.h"

enum {
  LT_SAMPLE_RECORDS = 300,
  LT_SAMPLE_FIELDS = 64, // of a row, whose values are looked at
  LT_LONGEST_TITLE = 64, // in rows
};

typedef struct {
  int64_t start, fields, filled;
  bool follows_blank; // a blank line sets it apart from the row before
} lt_sampled_row;

typedef struct {
  lt_csv_text text;
  lt_sampled_row rows[LT_SAMPLE_RECORDS];
  int count;
  bool is_faulty; // it ends at a fault in the quotes
} lt_sample;

// Takes the rows from `start`, without any of the file's last `skip_end`.
void lt_take_sample(lt_sample *sample, lt_csv_text text, int64_t start, int64_t skip_end);

// The first fields of a row, with a bit for each.
typedef struct {
  uint64_t numbers;
  uint64_t reals; // among the numbers
  uint64_t plain; // the same, for those that need no decimal comma
  uint64_t missing_words;
  uint64_t words; // all else that is not empty
  uint64_t quoted;
} lt_row_values;

lt_row_values lt_values_in_row(const lt_sample *sample, int row);

// The text of a row's first field.
lt_string lt_first_field(const lt_sample *sample, int row);
