// An encoder at work on some rows. Each distinct value is looked up once; then rows go by in
// groups.
#pragma once

#include "encoder/feature.h"

// What one feature reads: numbers; or codes, where 0 is missing and the rest are its levels.
typedef struct {
  const char *data;
  int64_t step;
  lt_dtype dtype;
  const lt_field *levels;
  int64_t level_count;
} lt_feature_input;

// Set the first five, and leave the rest 0.
typedef struct {
  const lt_encoder *encoder;
  const lt_feature_input *inputs;
  lt_dtype dtype; // of the output
  int64_t rows;
  int64_t first_row; // for messages, from 1; or 0 for a lone record

  int64_t *table_starts; // for each feature, in `tables`
  int64_t *tables;       // for each code, its slot; or for multi-hot, where its run is in `tables`
  int64_t most_marks;    // that one row can have
} lt_encoding;

lt_status lt_encoding_start(lt_encoding *encoding);

#define LT_SCOPED_ENCODING __attribute__((cleanup(lt_encoding_release)))
static inline void lt_encoding_release(lt_encoding *encoding) {
  lt_release(encoding->table_starts);
}

static inline bool lt_gives_values(const lt_feature *feature) {
  return feature->kind == LT_FEATURE_NUMBER || feature->kind == LT_FEATURE_ID;
}

// For `n` rows, at most a group, gives each feature `n` cells in turn. They hold doubles if it
// gives values; for multi-hot, places in `tables` of a count and that many slots; and otherwise
// slots.
lt_status lt_encode_group(const lt_encoding *encoding, int64_t row, int64_t n, lt_cell *cells);

// Puts the row and the column before the message.
lt_status lt_blame_feature(const lt_feature *feature, int64_t row);
