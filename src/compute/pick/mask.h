// Where an array is not zero, kept as bits, and reading and writing elements there.
#pragma once

#include "array/array.h"

// The bits, and enough counts to start at any block of them.
typedef struct {
  uint64_t *words; // a bit for each element, in row-major order; owned
  int64_t *starts; // for each block of LT_BLOCK, and for the end: how many set bits come before
  int64_t length;  // in bits
  int64_t count;   // of the bits that are set
} lt_mask;

// Marks a mask, initialised to {0}, that is released when it goes out of scope.
#define LT_SCOPED_MASK __attribute__((cleanup(lt_mask_release)))
static inline void lt_mask_release(lt_mask *mask) { lt_release(mask->words); }

lt_status lt_mask_of(lt_mask *mask, const lt_array *x);

void lt_mask_invert(lt_mask *mask);

// Writes the row-major index of each set bit, counted from `first`.
void lt_mask_list(const lt_mask *mask, int64_t first, int64_t *indices);

// Writes the position of each set bit in an array of this shape: `ndim` numbers, counted from 1.
void lt_mask_locate(const lt_mask *mask, int ndim, const int64_t *shape, int64_t *positions);

// In both, x has an element for each bit. `out` is a contiguous vector and `values` is any vector,
// with an element for each set bit. They have x's dtype, and lie apart from it.
void lt_mask_take(const lt_array *out, const lt_array *x, const lt_mask *mask);
void lt_mask_put(const lt_array *x, const lt_mask *mask, const lt_array *values);
