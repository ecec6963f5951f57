// Building the hash table.
#include "compute/keymap.h"

#include <math.h>

// A small table is kept sparse: it is in the cache anyway, and each collision is a missed branch.
static int bits_for(int64_t count) {
  int64_t wanted = lt_max(2 * count, lt_min(8 * count, 1024));
  int bits = 1;
  while (((int64_t)1 << bits) < wanted) bits++;
  return bits;
}

lt_status lt_keymap_build(lt_keymap *map, const lt_array *values, lt_dtype key_dtype) {
  int64_t count = lt_numel(values), size = (int64_t)1 << bits_for(count);
  map->shift = 64 - bits_for(count);
  LT_ALLOC(map->slots, size);
  LT_ALLOC(map->next, count);
  for (int64_t i = 0; i < size; i++) map->slots[i] = (lt_key_slot){0, -1};
  for (int64_t i = count - 1; i >= 0; i--) {
    lt_scalar value = lt_value_at(values, i);
    if (!lt_scalar_fits(value, key_dtype) || isnan(lt_scalar_double(value))) continue;
    lt_cell cell;
    LT_TRY(lt_scalar_store(value, key_dtype, &cell));
    uint64_t key = lt_key_bits(cell, key_dtype);
    lt_key_slot *slot = lt_keymap_slot(map, key);
    map->next[i] = slot->position;
    *slot = (lt_key_slot){key, i};
  }
  return LT_OK;
}

void lt_keymap_release(lt_keymap *map) {
  lt_release(map->slots);
  lt_release(map->next);
  *map = (lt_keymap){0};
}
