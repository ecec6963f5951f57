// The sizes that one dim has in the examples of a batch. They never change, so every result that
// keeps the dim shares them.
#pragma once

#include <stdatomic.h>

#include "base/memory.h"

// A counted block.
typedef struct {
  int64_t count; // of examples
  int64_t smallest, largest;
  _Atomic int64_t identity; // lengths that have the same one are known to be equal
  int64_t *starts;          // for each example, and for the end: the sum of the sizes before it
  int64_t sizes[];
} lt_lengths;

// Where the sizes come from.
typedef struct {
  const int64_t *numbers;
  int64_t pitch;            // from one of those to the next
  const int64_t *positions; // among them, of each example's; or NULL, to take them in order
  int64_t added;            // to each
} lt_length_source;

// There is at least one example. A negative size is kept, for the caller to refuse.
lt_status lt_lengths_new(lt_lengths **lengths, int64_t count, lt_length_source source);

// For lengths of as many examples. Only the first comparison of two equal ones takes any time.
bool lt_lengths_equal(lt_lengths *a, lt_lengths *b);
