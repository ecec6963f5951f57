// Keys as 64-bit words, which are equal just if the keys are.
#pragma once

#include "array/walk.h"

// How the values of one vector become words.
typedef struct {
  lt_dtype wide; // in which they are read: int64, uint64 or float64
  // Whole numbers that lie close together become their distance from the lowest, plus 1. NaN is
  // then 0, and no word is above the span. Any other word is the value's own bits.
  bool are_close;
  int64_t lowest;
  uint64_t span;
} lt_wording;

lt_status lt_choose_wording(lt_wording *wording, const lt_array *values, uint64_t most_span);

// For up to LT_BLOCK of the values that the wording was chosen for.
void lt_read_words(uint64_t *words, const lt_wording *wording, const lt_walk *values, int64_t at,
                   int64_t n);

// The same for values of any dtype. Each that can equal no key is cleared in `is_possible`, and
// gets the word 0.
void lt_read_sought_words(uint64_t *words, bool *is_possible, const lt_wording *wording,
                          const lt_walk *values, int64_t at, int64_t n);
