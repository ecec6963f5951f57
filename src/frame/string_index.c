// An open-addressing hash table. A tag spares nearly every comparison with the wrong string.
#include "frame/string_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SLOTS_IN_CACHE = 1 << 16, FETCHED_AHEAD = 16 };

static uint64_t hash_of(lt_string text) { return XXH3_64bits(text.bytes, text.length); }

static bool holds(const lt_string_index *index, lt_index_slot slot, uint32_t tag, lt_string text) {
  if (slot.tag != tag) return false;
  const lt_string own = lt_strings_at(&index->strings, slot.place - 1);
  return own.length == text.length && memcmp(own.bytes, text.bytes, text.length) == 0;
}

// The slot that holds the string, or else the free one where it belongs.
static inline lt_index_slot *slot_of(const lt_string_index *index, lt_string text, uint64_t hash) {
  uint64_t at = hash & index->mask;
  while (index->slots[at].place && !holds(index, index->slots[at], hash >> 32, text))
    at = (at + 1) & index->mask;
  return &index->slots[at];
}

// Each of the three passes needs what the one before it has fetched.
void lt_index_prefetch(const lt_string_index *index, const lt_strings *strings, int64_t first,
                       int64_t count) {
  if (index->mask < SLOTS_IN_CACHE) return;
  uint64_t hashes[LT_MOST_PREFETCHED];
  int32_t places[LT_MOST_PREFETCHED];
  for (int64_t k = 0; k < count; k++) {
    hashes[k] = hash_of(lt_strings_at(strings, first + k));
    __builtin_prefetch(&index->slots[hashes[k] & index->mask]);
  }
  for (int64_t k = 0; k < count; k++) {
    uint64_t at = hashes[k] & index->mask;
    while (index->slots[at].place && index->slots[at].tag != hashes[k] >> 32)
      at = (at + 1) & index->mask;
    places[k] = index->slots[at].place;
    __builtin_prefetch(index->strings.offsets + places[k]);
  }
  for (int64_t k = 0; k < count; k++)
    __builtin_prefetch(lt_string_of_place(&index->strings, places[k]).bytes);
}

lt_status lt_index_strings(lt_string_index *index) {
  const int64_t count = index->strings.count;
  if (count == 0) return LT_OK;
  if (count > 1 << 30) return lt_fail("a text column has too many distinct values");
  int64_t slot_count = 64;
  while (2 * slot_count < 3 * count) slot_count *= 2;
  LT_ALLOC(index->slots, slot_count);
  memset(index->slots, 0, slot_count * sizeof *index->slots);
  index->mask = slot_count - 1;
  for (int32_t k = 0; k < count; k++) {
    if (k + FETCHED_AHEAD < count && slot_count > SLOTS_IN_CACHE)
      __builtin_prefetch(
          &index->slots[hash_of(lt_strings_at(&index->strings, k + FETCHED_AHEAD)) & index->mask]);
    const lt_string text = lt_strings_at(&index->strings, k);
    const uint64_t hash = hash_of(text);
    lt_index_slot *slot = slot_of(index, text, hash);
    if (slot->place == 0) *slot = (lt_index_slot){hash >> 32, k + 1};
  }
  return LT_OK;
}

int32_t lt_index_find(const lt_string_index *index, lt_string text) {
  return index->slots ? slot_of(index, text, hash_of(text))->place : 0;
}

void lt_index_release(lt_string_index *index) {
  lt_strings_release(&index->strings);
  lt_release(index->slots);
  *index = (lt_string_index){0};
}
