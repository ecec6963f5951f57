// The hash table of keys, which groups, joins and all that looks for equal rows are built on.
//
// It numbers the distinct values of a vector from 1, in order of first appearance. Values are equal
// if they are the same number, whatever their dtypes. All NaNs are one key.
#pragma once

#include "array/array.h"

#define LT_MOST_KEYED_ROWS ((int64_t)1 << 30)

// Initialise to {0}.
typedef struct {
  lt_array ids;    // int32: the number of each row's key
  lt_array firsts; // int64: for each key, the first row that has it, from 1
} lt_numbering;

void lt_numbering_release(lt_numbering *numbering);

// If `sought` is not NULL, `found` gets an int32 for each of its values: the number of that key, or
// else 0. NaN is never found.
lt_status lt_number_values(lt_numbering *numbering, const lt_array *values, lt_array *found,
                           const lt_array *sought);
