// Hashing is by open addressing. A small table tries a few hash functions for one with no
// collisions, since its look-ups then need no branch.
#include "compute/pick/keymap.h"

#include <math.h>
#include <string.h>

#include "array/walk.h"
#include "base/hash.h"

enum {
  SMALL = 64,              // keys, at most, in a small table
  TRIES = 16,              // hash functions that a small table tries
  SLOTS_PER_KEY = 3,       // at least, in a large table
  SMALL_SLOTS_PER_KEY = 4, // the same, in a small one
  BITS_PER_ENTRY = 32,     // of a list, so bits cover that many times the span in the same memory
  USES_PER_KEY = 16,       // that pay for the search for a hash function with no collisions
  SPAN_PER_KEY = 16, // a list of this many entries for each key is no larger than a hash table
  SHORT_LIST = 4096, // entries, which stay in the first-level cache
  MOST_SPAN_FOR_USES = 1 << 22, // entries; a longer list would be no quicker than hashing
};

// The table has 2 ^ bits slots. For a fair chance of no collision, it needs about count ^ 2 / 2.
static int bits_for(int64_t count, bool is_small) {
  const int64_t per_key = is_small ? lt_max(SMALL_SLOTS_PER_KEY, count / 2) : SLOTS_PER_KEY;
  const int64_t wanted = count * per_key;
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

// The values that can equal a key, in order.
typedef struct {
  lt_key_slot *entries;
  int64_t count;
} key_list;

static void read_keys(key_list *keys, const lt_array *values, lt_dtype key_dtype) {
  const lt_dtype wide = lt_widest(values->dtype);
  const bool all_fit = wide == key_dtype || key_dtype == LT_FLOAT64;
  const int64_t count = lt_numel(values);
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, values);
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    const int64_t n = lt_min(LT_BLOCK, count - at);
    const lt_cell *cells = lt_walk_read(&walk, at, n, all_fit ? key_dtype : wide, &block);
    for (int64_t i = 0; i < n; i++) {
      lt_cell key = cells[i];
      if (!all_fit) {
        const lt_scalar value = {.dtype = wide, .as = cells[i]};
        if (!lt_scalar_fits(value, key_dtype)) continue;
        lt_scalar_store(value, key_dtype, &key);
      }
      if (key_dtype == LT_FLOAT64 && isnan(key.f)) continue;
      keys->entries[keys->count++] = (lt_key_slot){.key = key.u, .position = at + i};
    }
  }
}

// Notes that a position comes before `later`, which has the same value or is -1.
static inline void link_position(lt_keymap *map, int64_t position, int64_t later) {
  map->next[position] = later;
  map->has_repeats |= later >= 0;
}

// Tables are filled backwards, so that each entry ends with its value's first position.
static void fill_slots(lt_keymap *map, key_list keys) {
  for (uint64_t at = 0; at <= last_slot(map); at++) map->slots[at] = (lt_key_slot){.position = -1};
  map->is_perfect = map->is_small;
  for (int64_t k = keys.count - 1; k >= 0; k--) {
    const lt_cell key = {.u = keys.entries[k].key};
    const int64_t position = keys.entries[k].position;
    lt_key_slot *slot = claim_slot(map, key.u);
    link_position(map, position, slot->position);
    slot->position = position;
    // The two zeros are equal, but have different bits, so each needs a slot.
    if (map->key_dtype == LT_FLOAT64 && key.f == 0) {
      const lt_cell other_zero = {.f = -key.f};
      claim_slot(map, other_zero.u)->position = position;
    }
  }
}

static lt_status build_hashed(lt_keymap *map, key_list keys, int64_t uses) {
  map->is_small = keys.count <= SMALL && uses >= USES_PER_KEY * keys.count;
  const int bits = bits_for(keys.count, map->is_small);
  map->shift = 64 - bits;
  map->multiplier = 1;
  LT_ALLOC(map->slots, (int64_t)1 << bits);
  const int most_tries = map->is_small ? TRIES : 1;
  for (int tries = 0; tries < most_tries && !map->is_perfect; tries++) {
    map->multiplier *= LT_GOLDEN_RATIO;
    fill_slots(map, keys);
  }
  return LT_OK;
}

// If the keys are integers in a range of at most this span, sets that range and gives true.
static bool find_range(lt_keymap *map, key_list keys, uint64_t most_span) {
  if (map->key_dtype == LT_FLOAT64 || keys.count == 0) return false;
  if (keys.entries[keys.count - 1].position > INT32_MAX) return false;
  int64_t lowest = INT64_MAX;
  int64_t highest = INT64_MIN;
  for (int64_t k = 0; k < keys.count; k++) {
    lowest = lt_min(lowest, (int64_t)keys.entries[k].key);
    highest = lt_max(highest, (int64_t)keys.entries[k].key);
  }
  const uint64_t distance = (uint64_t)highest - (uint64_t)lowest;
  map->lowest = lowest;
  map->span = distance + 1;
  return distance < most_span;
}

static lt_status build_list(lt_keymap *map, key_list keys) {
  LT_ALLOC(map->list, (int64_t)map->span + 1);
  memset(map->list, -1, (map->span + 1) * sizeof *map->list);
  for (int64_t k = keys.count - 1; k >= 0; k--) {
    int32_t *entry = &map->list[keys.entries[k].key - map->lowest];
    link_position(map, keys.entries[k].position, *entry);
    *entry = (int32_t)keys.entries[k].position;
  }
  return LT_OK;
}

static lt_status build_bits(lt_keymap *map, key_list keys) {
  const int64_t words = (int64_t)(map->span / 64) + 1;
  LT_ALLOC(map->bits, words);
  memset(map->bits, 0, words * sizeof *map->bits);
  for (int64_t k = 0; k < keys.count; k++) {
    const uint64_t distance = keys.entries[k].key - map->lowest;
    map->bits[distance / 64] |= (uint64_t)1 << distance % 64;
  }
  return LT_OK;
}

static lt_status build(lt_keymap *map, const lt_array *values, int64_t uses, bool needs_positions) {
  const int64_t count = lt_numel(values);
  LT_SCOPED lt_key_slot *entries = NULL;
  LT_ALLOC(entries, count);
  LT_ALLOC(map->next, count);
  memset(map->next, -1, count * sizeof *map->next);
  key_list keys = {.entries = entries};
  read_keys(&keys, values, map->key_dtype);
  const int64_t longest_list = SPAN_PER_KEY * keys.count + lt_min(uses, MOST_SPAN_FOR_USES);
  const int64_t most_span = needs_positions ? longest_list : BITS_PER_ENTRY * longest_list;
  if (!find_range(map, keys, most_span)) return build_hashed(map, keys, uses);
  if (needs_positions || map->span <= SHORT_LIST) return build_list(map, keys);
  return build_bits(map, keys);
}

lt_status lt_keymap_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype,
                          int64_t uses) {
  *map = (lt_keymap){.key_dtype = key_dtype};
  return build(map, values, uses, true);
}

lt_status lt_keyset_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype,
                          int64_t uses) {
  *map = (lt_keymap){.key_dtype = key_dtype};
  return build(map, values, uses, false);
}

lt_status lt_keymap_most_repeats(const lt_keymap *map, int64_t count, int64_t *most) {
  *most = 1;
  if (!map->has_repeats) return LT_OK;
  LT_SCOPED int64_t *copies = NULL; // for each position, the equal values from there on
  LT_ALLOC(copies, count);
  for (int64_t i = count - 1; i >= 0; i--) {
    copies[i] = map->next[i] < 0 ? 1 : copies[map->next[i]] + 1;
    *most = lt_max(*most, copies[i]);
  }
  return LT_OK;
}

// The place of a key in the list or the bits. All keys outside the range share the last.
static inline uint64_t entry_of(lt_keymap map, uint64_t key) {
  const uint64_t distance = key - map.lowest;
  return distance < map.span ? distance : map.span;
}

// Gives 0 for a key, and -1 for any other value.
static inline int64_t find_in_bits(lt_keymap map, uint64_t key) {
  const uint64_t entry = entry_of(map, key);
  return (int64_t)((map.bits[entry / 64] >> entry % 64) & 1) - 1;
}

// For a table with no collisions.
static inline int64_t find_at_home(lt_keymap map, uint64_t key) {
  const lt_key_slot slot = map.slots[small_home_of(&map, key)];
  return slot.key == key ? slot.position : -1;
}

void lt_keymap_find(const lt_keymap *map, const lt_cell *values, int64_t step, int64_t n,
                    int64_t *positions) {
  const lt_keymap local = *map; // a copy, which the compiler knows that no store can change
  if (local.list) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < n; i++) positions[i] = local.list[entry_of(local, values[i * step].u)];
  } else if (local.bits) {
    for (int64_t i = 0; i < n; i++) positions[i] = find_in_bits(local, values[i * step].u);
  } else if (local.is_perfect) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < n; i++) positions[i] = find_at_home(local, values[i * step].u);
  } else {
    for (int64_t i = 0; i < n; i++) positions[i] = slot_of(&local, values[i * step].u)->position;
  }
}

void lt_keymap_release(lt_keymap *map) {
  lt_release(map->list);
  lt_release(map->bits);
  lt_release(map->slots);
  lt_release(map->next);
  *map = (lt_keymap){0};
}
