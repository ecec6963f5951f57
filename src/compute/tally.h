// Counts values by hashing, which beats sorting them when few are distinct.
#pragma once

#include "array/array.h"

typedef struct {
  uint64_t key;
  int64_t count; // 0 in a free slot
} lt_tally_slot;

typedef struct {
  lt_tally_slot *slots;
  int bits; // there are 2 ^ bits slots
} lt_tally;

// Marks a tally, initialised to {0}, that is released when it goes out of scope.
#define LT_SCOPED_TALLY __attribute__((cleanup(lt_tally_release)))
static inline void lt_tally_release(lt_tally *tally) { lt_release(tally->slots); }

// Gives the distinct values as they first appear, with one NaN and one zero at most. If there are
// too many for this to pay, it stops early and leaves `distinct` as it was.
lt_status lt_tally_few(lt_tally *tally, lt_array *distinct, const lt_array *x);

int64_t lt_tally_count(const lt_tally *tally, lt_scalar value);
