// Whether writing one element can change another.
#pragma once

#include "array/array.h"

// From an array's lowest byte to just past its highest; or two NULLs, if it has no elements.
typedef struct {
  char *start, *end;
} lt_byte_span;

lt_byte_span lt_span_of(const lt_array *array);

// Compares address ranges, so views that interleave count as overlapping.
bool lt_may_overlap(const lt_array *a, const lt_array *b);

// Whether two arrays of one shape have each element at the same address, in the same dtype.
bool lt_same_elements(const lt_array *a, const lt_array *b);

// Refuses a view in which two elements share memory.
lt_status lt_check_writable(const lt_array *array);
