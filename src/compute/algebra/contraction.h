// Sums of products of arrays whose dims have indices, as in Einstein's notation.
#pragma once

#include "array/array.h"

enum {
  LT_INDEX_COUNT = 52 + LT_MAX_DIMS, // one for each letter, and for each dim of an ellipsis
  LT_MOST_TERMS = 32,
};

// The index of each dim. In an operand, one that repeats takes a diagonal.
typedef struct {
  int count;
  int8_t of[LT_MAX_DIMS];
} lt_indices;

// Sums over every index that the output lacks, in the output's dtype. `sizes` has the size of each
// index; a dim of size 1 is broadcast to it.
lt_status lt_sum_of_products(const lt_array *out, const lt_indices *out_indices,
                             const lt_array *const *operands, const lt_indices *indices, int count,
                             const int64_t *sizes);
