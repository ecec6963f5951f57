// An encoder at work on some rows. Each distinct value is looked up once; then rows go by in
// groups.
#pragma once

#include "encoder/feature.h"

// The column that one feature reads: numbers; or codes, where 0 is missing and k is level k - 1.
typedef struct {
  const char *data;
  int64_t step; // between rows, in elements
  lt_dtype dtype;

  // What the codes stand for is in one of these two.
  const lt_strings *strings;
  const lt_field *levels;
  int64_t level_count;
} lt_feature_input;

typedef struct {
  // The caller sets these, and leaves the rest 0.
  const lt_encoder *encoder;
  const lt_feature_input *inputs; // one for each feature
  lt_dtype dtype;                 // of the output
  int64_t rows;
  int64_t first_row; // for messages, from 1; or 0 for a lone record

  // Each feature that reads categories has a table, which gives the slot of each code, or
  // LT_REFUSED. If the feature gives several slots, the table gives the place of a list of them
  // instead, and the lists follow the table.
  int64_t *tables;       // all of them, end to end, in the allocation of `table_starts`
  int64_t *table_starts; // where each feature's is in `tables`
  int64_t most_marks;    // the most output columns that one row can set
} lt_encoding;

// `code` is from 0 to the input's count of levels.
static inline lt_field lt_field_of(const lt_feature_input *input, int64_t code) {
  if (code == 0) return LT_MISSING_FIELD;
  if (input->strings) return (lt_field){.text = lt_strings_at(input->strings, code - 1)};
  return input->levels[code - 1];
}

// Builds the tables.
lt_status lt_encoding_start(lt_encoding *encoding);

#define LT_SCOPED_ENCODING __attribute__((cleanup(lt_encoding_release)))
static inline void lt_encoding_release(lt_encoding *encoding) {
  lt_release(encoding->table_starts);
}

// For `n` rows, at most a group, gives each feature `n` cells in turn. By what the feature gives, a
// cell holds a value in `f`, a slot in `i`, or several slots for lt_slots_in.
lt_status lt_encode_group(const lt_encoding *encoding, int64_t row, int64_t n, lt_cell *cells);

typedef struct {
  const int64_t *slots;
  int64_t count;
} lt_slot_list;

// In `tables`, a list is its count and then its slots.
static inline lt_slot_list lt_slots_in(const lt_encoding *encoding, lt_cell cell) {
  const int64_t *list = encoding->tables + cell.i;
  return (lt_slot_list){.slots = list + 1, .count = list[0]};
}

// Puts the column before the message, and the row unless that is 0.
lt_status lt_blame_feature(const lt_feature *feature, int64_t row);
