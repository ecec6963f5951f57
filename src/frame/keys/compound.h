// Keys that are more than one number: those of several columns, and runs of bytes.
#pragma once

#include "array/runs.h"
#include "frame/keys/table.h"

// Vectors of one length. There is at least one.
typedef struct {
  const lt_array *const *columns;
  int64_t count;
} lt_keys;

// As lt_number_values. `sought` has as many columns as the keys, or else none.
lt_status lt_number_keys(lt_numbering *numbering, lt_keys keys, lt_array *found, lt_keys sought);

// Numbers the distinct runs of some elements of `size` bytes, such as strings or lists.
lt_status lt_number_runs(lt_numbering *numbering, const char *elements, int64_t size,
                         const lt_runs *runs);
