// A hash table from the values of an array to their positions, from 0.
#pragma once

#include "array/array.h"

typedef struct {
  uint64_t key;
  int64_t position; // the first one, or -1 in a free slot
} lt_key_slot;

typedef struct {
  lt_dtype key_dtype;
  lt_key_slot *slots;
  int64_t *next;        // for each position, the next with the same value, or -1
  int64_t most_repeats; // the most positions that have one value
  uint64_t multiplier;  // the hash function of a small table
  int shift;            // turns a 64-bit hash into the number of a slot
  bool is_small;        // so it is hashed by `multiplier` alone
  bool is_perfect;      // it is small, and every key is in the first slot that it tries
} lt_keymap;

// Values are looked up as 8-byte `key_dtype`s. Those that it cannot hold, and NaN, are left out:
// they equal nothing. The caller releases the map, even after a failure.
lt_status lt_keymap_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype);
void lt_keymap_release(lt_keymap *map);

// The first position of each of `n` values that lie `step` apart, or -1.
void lt_keymap_find(const lt_keymap *map, const lt_cell *values, int64_t step, int64_t n,
                    int64_t *positions);
