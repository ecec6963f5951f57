// A table from the values of an array to their positions, from 0.
#pragma once

#include "array/array.h"

// An entry of a hash table.
typedef struct {
  uint64_t key;
  int64_t position; // the first one, or -1 in a free slot
} lt_key_slot;

// Integers that lie close together are their own places in a list. Other keys are hashed.
typedef struct {
  lt_dtype key_dtype;
  int64_t *next;    // for each position, the next with the same value, or -1
  bool has_repeats; // some value has more positions than one

  // For integers in a range: `list` or `bits`. An extra, last entry stands for all other integers.
  int32_t *list;   // the first position of each, or -1
  uint64_t *bits;  // whether each is a key
  uint64_t lowest; // of that range
  uint64_t span;   // integers in it

  // For any other keys.
  lt_key_slot *slots;
  uint64_t multiplier; // the hash function of a small table
  int shift;           // turns a 64-bit hash into the number of a slot
  bool is_small;       // so it is hashed by `multiplier` alone
  bool is_perfect;     // it is small, and every key is in the first slot that it tries
} lt_keymap;

// Values are looked up as 8-byte `key_dtype`s. Those that it cannot hold, and NaN, are left out:
// they equal nothing. `uses` is about how many look-ups there will be. The caller releases the map,
// even after a failure.
lt_status lt_keymap_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype, int64_t uses);

// The same, for asking only whether a value is a key. A look-up may then give 0 for any position.
lt_status lt_keyset_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype, int64_t uses);

void lt_keymap_release(lt_keymap *map);

// The most positions that have one value, in a map of `count` values; at least 1.
lt_status lt_keymap_most_repeats(const lt_keymap *map, int64_t count, int64_t *most);

// The first position of each of `n` values that lie `step` apart, or -1.
void lt_keymap_find(const lt_keymap *map, const lt_cell *values, int64_t step, int64_t n,
                    int64_t *positions);
