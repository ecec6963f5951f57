// Open addressing. A small table tries a few hash functions for one with no collisions, since its
// look-ups then need no branch.
#include "compute/keymap.h"

#include <math.h>

#include "base/hash.h"

enum { SMALL = 64, TRIES = 16 };

static int bits_for(int64_t count) {
  int64_t wanted = count <= SMALL ? count * lt_max(4, count / 2) : 3 * count;
  int bits = 1;
  while (((int64_t)1 << bits) < wanted) bits++;
  return bits;
}

static inline uint64_t small_home_of(const lt_keymap *map, uint64_t key) {
  return key * map->multiplier >> map->shift;
}

static inline uint64_t home_of(const lt_keymap *map, uint64_t key) {
  return map->is_small ? small_home_of(map, key) : lt_hash_word(key) >> map->shift;
}

static inline lt_key_slot *slot_of(const lt_keymap *map, uint64_t key) {
  uint64_t at = home_of(map, key);
  while (map->slots[at].key != key && map->slots[at].position >= 0)
    at = (at + 1) & UINT64_MAX >> map->shift;
  return &map->slots[at];
}

static lt_key_slot *claim_slot(lt_keymap *map, uint64_t key) {
  lt_key_slot *slot = slot_of(map, key);
  map->is_perfect &= slot == &map->slots[home_of(map, key)];
  slot->key = key;
  return slot;
}

// `copies` counts, for each position, the equal values from there on.
static void fill(lt_keymap *map, const lt_array *values, int64_t *copies) {
  for (uint64_t at = 0; at <= UINT64_MAX >> map->shift; at++) map->slots[at] = (lt_key_slot){0, -1};
  map->is_perfect = map->is_small;
  for (int64_t i = lt_numel(values) - 1; i >= 0; i--) {
    lt_scalar value = lt_value_at(values, i);
    if (!lt_scalar_fits(value, map->key_dtype) || isnan(lt_scalar_double(value))) continue;
    lt_cell key;
    lt_scalar_store(value, map->key_dtype, &key);
    lt_key_slot *slot = claim_slot(map, key.u);
    map->next[i] = slot->position;
    copies[i] = slot->position < 0 ? 1 : copies[slot->position] + 1;
    map->most_repeats = lt_max(map->most_repeats, copies[i]);
    slot->position = i;
    if (map->key_dtype == LT_FLOAT64 && key.f == 0) // the two zeros are equal, but not their bits
      claim_slot(map, (lt_cell){.f = -key.f}.u)->position = i;
  }
}

lt_status lt_keymap_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype) {
  const int64_t count = lt_numel(values);
  *map = (lt_keymap){key_dtype, .multiplier = 1, .shift = 64 - bits_for(count),
                     .is_small = count <= SMALL};
  LT_SCOPED int64_t *copies = NULL;
  LT_ALLOC(copies, count);
  LT_ALLOC(map->slots, (int64_t)1 << bits_for(count));
  LT_ALLOC(map->next, count);
  for (int tries = map->is_small ? TRIES : 1; tries > 0 && !map->is_perfect; tries--) {
    map->multiplier *= LT_GOLDEN_RATIO;
    fill(map, values, copies);
  }
  return LT_OK;
}

void lt_keymap_find(const lt_keymap *map, const lt_cell *values, int64_t step, int64_t n,
                    int64_t *positions) {
  const lt_keymap local = *map; // which the stores cannot change
  if (!local.is_perfect) {
    for (int64_t i = 0; i < n; i++) positions[i] = slot_of(&local, values[i * step].u)->position;
    return;
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < n; i++) {
    const lt_key_slot slot = local.slots[small_home_of(&local, values[i * step].u)];
    positions[i] = slot.key == values[i * step].u ? slot.position : -1;
  }
}

void lt_keymap_release(lt_keymap *map) {
  lt_release(map->slots);
  lt_release(map->next);
  *map = (lt_keymap){0};
}
