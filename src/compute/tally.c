// Open addressing, in a table that is at most half full.
#include "compute/tally.h"

#include <string.h>

#include "array/view.h"
#include "array/walk.h"
#include "base/hash.h"
#include "compute/keys.h"
#include "compute/map.h"

enum {
  MOST_DISTINCT = 1 << 16,
  REPEATS_THAT_PAY = 8, // the average count of a value, below which sorting is quicker
  LONGEST_PROBE = 64,   // slots
};

// The key's slot, or the free one where it belongs. NULL if so many keys collide that sorting is
// the safer way.
static inline lt_tally_slot *slot_of(lt_tally tally, uint64_t key) {
  const uint64_t last = ((uint64_t)1 << tally.bits) - 1;
  uint64_t at = lt_hash_word(key) >> (64 - tally.bits);
  for (int probes = 0; probes < LONGEST_PROBE; probes++) {
    if (tally.slots[at].key == key || tally.slots[at].count == 0) return &tally.slots[at];
    at = (at + 1) & last;
  }
  return NULL;
}

// Counts values, and appends the new ones to `seen`. Gives false if that would pass `most`.
static bool add_block(lt_tally tally, lt_array *seen, int64_t most, const lt_cell *values,
                      int64_t n) {
  uint64_t keys[LT_BLOCK];
  lt_make_keys(keys, values, seen->dtype, n, false);
  for (int64_t i = 0; i < n; i++) {
    lt_tally_slot *slot = slot_of(tally, keys[i]);
    if (!slot) return false;
    const bool is_new = slot->count == 0;
    slot->count++;
    if (!is_new) continue;
    if (seen->shape[0] == most) return false;
    slot->key = keys[i];
    ((lt_cell *)seen->data)[seen->shape[0]] = values[i];
    seen->shape[0]++;
  }
  return true;
}

lt_status lt_tally_few(lt_tally *tally, lt_array *distinct, const lt_array *x) {
  const int64_t count = lt_numel(x);
  const int64_t most = lt_min(MOST_DISTINCT, count / REPEATS_THAT_PAY);
  if (most == 0) return LT_OK;
  tally->bits = 64 - __builtin_clzll(2 * most - 1);
  LT_ALLOC(tally->slots, (int64_t)1 << tally->bits);
  memset(tally->slots, 0, sizeof *tally->slots << tally->bits);
  LT_SCOPED_ARRAY lt_array seen = {0};
  LT_TRY(lt_vector_new(&seen, lt_widest(x->dtype), most));
  seen.shape[0] = 0;
  lt_walk walk;
  lt_block block;
  lt_walk_init(&walk, x);
  for (int64_t at = 0; at < count; at += LT_BLOCK) {
    int64_t n = lt_min(LT_BLOCK, count - at);
    const lt_cell *values = lt_walk_read(&walk, at, n, seen.dtype, &block);
    if (!add_block(*tally, &seen, most, values, n)) return LT_OK;
  }
  return lt_array_clone(distinct, &seen, x->dtype);
}

int64_t lt_tally_count(const lt_tally *tally, lt_scalar value) {
  const lt_dtype dtype = lt_widest(value.dtype);
  lt_cell wide;
  uint64_t key;
  lt_scalar_store(value, dtype, &wide);
  lt_make_keys(&key, &wide, dtype, 1, false);
  const lt_tally_slot *slot = slot_of(*tally, key);
  return slot ? slot->count : 0;
}
