// The one type of column, which every reader fills and every writer is given.
//
// A gap is NaN among numbers, and place 0 in text. So integers or booleans with a gap become
// float64, and an integer that float64 would round cannot be in such a column.
#pragma once

#include "array/array.h"
#include "array/runs.h"
#include "frame/pool.h"

// Initialise to {0}.
typedef struct {
  lt_array values; // a vector; for text, the int32 place of each row's string in the pool
  bool is_text;
  lt_pool pool;

  // Only a column that is to be written out has these, which it borrows. Each may be NULL.
  const char *zone;     // the values are instants, as in time/calendar.h
  const lt_runs *lists; // each row is a run of the values
} lt_column;

static inline int64_t lt_column_rows(const lt_column *column) {
  return column->lists ? column->lists->count : lt_numel(&column->values);
}

void lt_column_release(lt_column *column);

// Makes a column's values share the first `rows` elements of a counted block.
void lt_column_share_values(lt_column *column, void *block, lt_dtype dtype, int64_t rows);

// From here on, float64 skips some integers.
#define LT_EXACT_INTEGER_LIMIT ((int64_t)1 << 53)

// Whether an integer is sure to stay as it is in a column with gaps.
static inline bool lt_fits_beside_gaps(int64_t integer) {
  return integer >= -LT_EXACT_INTEGER_LIMIT && integer <= LT_EXACT_INTEGER_LIMIT;
}

// A frame, to be written out. It borrows all that it has.
typedef struct {
  const lt_string *names;
  const lt_column *columns;
  int64_t count; // of columns
  int64_t rows;
} lt_table;
