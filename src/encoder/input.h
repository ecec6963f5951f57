// Some rows of a column, as an encoder is given them.
#pragma once

#include "encoder/field.h"

// It has numbers; or codes, where 0 is missing and k is level k - 1.
typedef struct {
  const char *data;
  int64_t step; // between rows, in elements
  lt_dtype dtype;

  // What the codes stand for is in one of these two.
  const lt_strings *strings;
  const lt_field *levels;
  int64_t level_count;
  bool has_codes;
} lt_feature_input;

// `code` is from 0 to the input's count of levels.
static inline lt_field lt_field_of(const lt_feature_input *input, int64_t code) {
  if (code == 0) return LT_MISSING_FIELD;
  if (input->strings) return (lt_field){.text = lt_strings_at(input->strings, code - 1)};
  return input->levels[code - 1];
}

// Makes a column of one row.
lt_feature_input lt_input_of_field(const lt_field *field);

enum { LT_FEATURE_GROUP = 64 }; // rows are read and encoded in groups of at most this many

// Casts `n` rows, at most a group, to `dtype`.
void lt_read_input(const lt_feature_input *input, int64_t row, int64_t n, lt_dtype dtype,
                   void *out);

// The same as doubles, rounded to the precision that their column was fitted in.
void lt_read_numbers(const lt_feature_input *input, int64_t row, int64_t n, lt_dtype precision,
                     double *x);
