// Searches in which each example has a short table of its own. Comparing with every entry is then
// quicker than preparing the table. See ragged/outline.h.
#pragma once

#include "ragged/outline.h"

typedef enum {
  LT_FIND_FLAG,         // as isin
  LT_FIND_POSITION,     // as index_of
  LT_FIND_OR_ZERO,      // the same, but a value may be absent
  LT_FIND_PLACE_BEFORE, // as searchsorted, on the left of equal values
  LT_FIND_PLACE_AFTER,
} lt_finding;

// It takes any two tensors.
bool lt_suits_short_search(const lt_tensor *x, const lt_tensor *table);

// Only a flag can be found in a table that is no vector.
lt_status lt_search_short(lt_tensor *result, lt_finding finding, const lt_tensor *x,
                          const lt_tensor *table);
