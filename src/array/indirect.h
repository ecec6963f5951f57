// Rows that lie in no array of their own, since each is just a row of a table. They are fetched
// when they are read, and so need never be stored together.
#pragma once

#include "array/array.h"
#include "array/runs.h"

// Which row of the table each one is. With ids, it has the row of its id. Otherwise, all the rows
// in run k have row k.
typedef struct {
  const char *table; // contiguous
  int64_t width;     // elements in a row
  lt_dtype dtype;
  const char *origin; // the `data` of an array that stands for all the rows; it is no real address

  const int64_t *ids;    // all valid; or NULL
  int64_t base;          // the id of the table's first row
  int64_t padding;       // an id whose row is zeros; or else any number that is no id
  const int64_t *starts; // of the runs, in elements; one more than there are runs
  int64_t run_count;
} lt_indirect;

// Fetches `n` elements from `start`, in row-major order.
void lt_read_indirect(const lt_indirect *rows, int64_t start, int64_t n, char *out);
