// Searches of a short table, which compare several values with each of its entries in turn.
#pragma once

#include "base/dtype.h"

// Each writes a position in the table, from 1, for each of `count` values. They are for float32,
// float64 and int64.
typedef struct {
  // Where the value goes, before or after its equals. NaN comes after every number. Gives false
  // unless the table is sorted.
  bool (*place)(int64_t *out, const void *x, int64_t count, const void *table, int64_t length,
                bool after_equals);
  // Where it first is, or 0.
  void (*find)(int64_t *out, const void *x, int64_t count, const void *table, int64_t length);
} lt_search_loops;

extern lt_search_loops lt_searches[LT_DTYPE_COUNT];
