// A hash table from the values of a vector to their positions.
#pragma once

#include "array/array.h"

typedef struct {
  uint64_t key;
  int64_t position; // the first one, from 0, or -1 in a free slot
} lt_key_slot;

typedef struct {
  lt_key_slot *slots;
  int64_t *next; // for each position, the next with the same value, or -1
  int shift;
} lt_keymap;

// Values are looked up as 8-byte `key_dtype`s. Those that it cannot hold, and NaN, are left out:
// they equal nothing. The caller releases the map, even after a failure.
lt_status lt_keymap_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype);
void lt_keymap_release(lt_keymap *map);

// Equal numbers must have equal bits, and -0 + 0 is 0.
static inline uint64_t lt_key_bits(lt_cell value, lt_dtype key_dtype) {
  if (key_dtype == LT_FLOAT64) value.f += 0.0;
  return value.u;
}

static inline lt_key_slot *lt_keymap_slot(const lt_keymap *map, uint64_t key) {
  uint64_t at = (key ^ key >> 32) * 0x9e3779b97f4a7c15U >> map->shift;
  while ((map->slots[at].key != key) & (map->slots[at].position >= 0))
    at = (at + 1) & UINT64_MAX >> map->shift;
  return &map->slots[at];
}

// The first position of a value, or -1.
static inline int64_t lt_keymap_find(const lt_keymap *map, lt_cell value, lt_dtype key_dtype) {
  return lt_keymap_slot(map, lt_key_bits(value, key_dtype))->position;
}
