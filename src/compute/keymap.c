// Open addressing. A small table tries a few hash functions for one with no collisions, since its
// look-ups then need no branch.
#include "compute/keymap.h"

#include <math.h>

#include "base/hash.h"

enum {
  SMALL = 64, // keys
  TRIES = 16, // hash functions
};

// The table has 2 ^ bits slots. For a fair chance of no collision, it needs about count ^ 2 / 2.
static int bits_for(int64_t count) {
  int64_t wanted = count <= SMALL ? count * lt_max(4, count / 2) : 3 * count;
  int bits = 1;
  while (((int64_t)1 << bits) < wanted) bits++;
  return bits;
}

static inline uint64_t last_slot(const lt_keymap *map) { return UINT64_MAX >> map->shift; }

// A key's home is the first slot that it tries.
static inline uint64_t small_home_of(const lt_keymap *map, uint64_t key) {
  return key * map->multiplier >> map->shift;
}

static inline uint64_t home_of(const lt_keymap *map, uint64_t key) {
  return map->is_small ? small_home_of(map, key) : lt_hash_word(key) >> map->shift;
}

// The slot that holds the key, or else the free one where it belongs.
static inline lt_key_slot *slot_of(const lt_keymap *map, uint64_t key) {
  uint64_t at = home_of(map, key);
  while (map->slots[at].key != key && map->slots[at].position >= 0) at = (at + 1) & last_slot(map);
  return &map->slots[at];
}

static inline lt_key_slot *claim_slot(lt_keymap *map, uint64_t key) {
  lt_key_slot *slot = slot_of(map, key);
  if (slot != &map->slots[home_of(map, key)]) map->is_perfect = false;
  slot->key = key;
  return slot;
}

// `copies` counts, for each position, the equal values from there on.
static void fill(lt_keymap *map, const lt_array *values, int64_t *copies) {
  for (uint64_t at = 0; at <= last_slot(map); at++) map->slots[at] = (lt_key_slot){.position = -1};
  map->is_perfect = map->is_small;
  // Backwards, so that each slot ends with its value's first position.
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
    // The two zeros are equal, but have different bits, so each needs a slot.
    if (map->key_dtype == LT_FLOAT64 && key.f == 0) {
      const lt_cell other_zero = {.f = -key.f};
      claim_slot(map, other_zero.u)->position = i;
    }
  }
}

lt_status lt_keymap_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype) {
  const int64_t count = lt_numel(values);
  *map = (lt_keymap){.key_dtype = key_dtype,
                     .multiplier = 1,
                     .shift = 64 - bits_for(count),
                     .is_small = count <= SMALL};
  LT_SCOPED int64_t *copies = NULL;
  LT_ALLOC(copies, count);
  LT_ALLOC(map->slots, (int64_t)1 << bits_for(count));
  LT_ALLOC(map->next, count);
  const int most_tries = map->is_small ? TRIES : 1;
  for (int tries = 0; tries < most_tries && !map->is_perfect; tries++) {
    map->multiplier *= LT_GOLDEN_RATIO;
    fill(map, values, copies);
  }
  return LT_OK;
}

void lt_keymap_find(const lt_keymap *map, const lt_cell *values, int64_t step, int64_t n,
                    int64_t *positions) {
  const lt_keymap local = *map; // a copy, which the compiler knows that no store can change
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
