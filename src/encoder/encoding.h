// An encoder at work on some rows. Each distinct value is looked up once; then rows go by in
// groups.
#pragma once

#include "encoder/feature.h"

typedef struct {
  // The caller sets these, and leaves the rest 0.
  const lt_encoder *encoder;
  const lt_feature_input *inputs; // one for each feature
  lt_dtype dtype;                 // of the output
  int64_t rows;
  int64_t first_row; // for messages, from 1; or 0 for a lone record

  // Each feature that reads categories has a table, which gives the slot of each code, or
  // LT_REFUSED. If the feature gives several slots, the table gives the place of their list
  // instead.
  int64_t *tables;       // all of them, end to end, in the allocation of `table_starts`
  int64_t *table_starts; // where each feature's is in `tables`
  lt_slot_lists *blocks; // of lists, each of which one task has filled
  int64_t block_count;
  int64_t most_marks; // the most output columns that one row can set
} lt_encoding;

// Builds the tables.
lt_status lt_encoding_start(lt_encoding *encoding);

#define LT_SCOPED_ENCODING __attribute__((cleanup(lt_encoding_release)))
static inline void lt_encoding_release(lt_encoding *encoding) {
  lt_release(encoding->table_starts);
  for (int64_t k = 0; k < encoding->block_count; k++) lt_release(encoding->blocks[k].cells);
  lt_release(encoding->blocks);
}

// For `n` rows, at most a group, gives each feature `n` cells in turn. By what the feature gives, a
// cell holds a value in `f`, a slot in `i`, or several slots for lt_slots_in.
lt_status lt_encode_group(const lt_encoding *encoding, int64_t row, int64_t n, lt_cell *cells);

typedef struct {
  const int64_t *slots;
  const double *weights; // if the feature gives those
  int64_t count;
} lt_slot_list;

// The place of a list has its block above these bits, and its start within that block in them.
enum { LT_BITS_WITHIN_BLOCK = 36 };

static inline lt_slot_list lt_slots_in(const lt_encoding *encoding, lt_cell cell) {
  const int64_t start = cell.i & (((int64_t)1 << LT_BITS_WITHIN_BLOCK) - 1);
  const lt_cell *list = encoding->blocks[cell.i >> LT_BITS_WITHIN_BLOCK].cells + start;
  return (lt_slot_list){&list[1].i, &list[1 + list->i].f, list->i};
}

// Puts the column before the message, and the row unless that is 0.
lt_status lt_blame_feature(const lt_feature *feature, int64_t row);
