// An open-addressing hash table over one arena of text.
#include "frame/dictionary.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/integer.h"

enum { HEAD = LT_TEXT_SLACK, WORDS = HEAD / 8 };

// The first bytes, or as many as there are followed by zeros.
static void load_padded(uint64_t *words, const char *text, uint32_t length) {
  static const uint64_t ones_then_zeros[2 * WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                      UINT64_MAX};
  const char *mask = (const char *)ones_then_zeros + HEAD - lt_min(length, HEAD);
  for (int k = 0; k < WORDS; k++) {
    uint64_t word, kept;
    memcpy(&word, text + 8 * k, 8);
    memcpy(&kept, mask + 8 * k, 8);
    words[k] = word & kept;
  }
}

// Up to eight bytes, from loads that overlap: a copy of unknown length would stall the read of it.
static uint64_t load_word(const char *text, uint32_t length) {
  const uint8_t *bytes = (const uint8_t *)text;
  if (length == 0) return 0;
  if (length < 4)
    return bytes[0] | bytes[length / 2] << length / 2 * 8 | bytes[length - 1] << (length - 1) * 8;
  uint32_t low, high;
  memcpy(&low, text, 4);
  memcpy(&high, text + length - 4, 4);
  return low | (uint64_t)high << (length - 4) * 8;
}

// As load_padded, for a string that cannot be read past.
static void load_exactly(uint64_t *words, const char *text, uint32_t length) {
  for (uint32_t k = 0; k < WORDS; k++)
    words[k] = length > 8 * k ? load_word(text + 8 * k, lt_min(length - 8 * k, 8)) : 0;
}

static uint64_t absorb(uint64_t hash, const uint64_t *words) {
  return lt_fold_multiply(words[0] ^ 0x9e3779b97f4a7c15U, words[1] ^ hash ^ 0xbf58476d1ce4e5b9U) +
         lt_fold_multiply(words[2] ^ 0x94d049bb133111ebU, words[3] ^ 0xd6e8feb86659fd93U) + hash;
}

static inline lt_level describe(const char *text, uint32_t length,
                                void (*load)(uint64_t *, const char *, uint32_t)) {
  lt_level level = {.length = length};
  load(level.head, text, length);
  uint64_t hash = absorb(length, level.head), words[WORDS];
  for (uint32_t at = HEAD; at < length; at += HEAD) {
    load(words, text + at, length - at);
    hash = absorb(hash, words);
  }
  level.hash = (uint32_t)(hash ^ hash >> 32);
  return level;
}

static inline bool matches(const lt_dictionary *d, const lt_level *known, const lt_level *wanted,
                           const char *text) {
  uint64_t difference = known->length ^ wanted->length;
  for (int k = 0; k < WORDS; k++) difference |= known->head[k] ^ wanted->head[k];
  if (difference) return false;
  return known->length <= HEAD ||
         (known->hash == wanted->hash && memcmp(d->text + known->start, text, known->length) == 0);
}

// A small table is kept sparse: each collision is a missed branch.
static int64_t room_in(int64_t slot_count) { return slot_count >> (slot_count <= 4096 ? 3 : 1); }

static lt_status grow_table(lt_dictionary *d) {
  if (d->count >= 1 << 30) return lt_fail("a text column has too many distinct values");
  int64_t slot_count = lt_max(256, 2 * d->slot_count);
  LT_TRY(lt_resize(&d->levels, d->count, room_in(slot_count), sizeof *d->levels));
  LT_TRY(lt_resize(&d->slots, 0, slot_count, sizeof *d->slots));
  d->slot_count = slot_count;
  memset(d->slots, 0, slot_count * sizeof *d->slots);
  for (int32_t code = 1; code <= d->count; code++) {
    int64_t at = d->levels[code - 1].hash & (slot_count - 1);
    while (d->slots[at]) at = (at + 1) & (slot_count - 1);
    d->slots[at] = code;
  }
  return LT_OK;
}

static lt_status append(lt_dictionary *d, lt_level level, const char *text) {
  if (!d->text || d->text_used + level.length > d->text_capacity) {
    int64_t capacity = 2 * (d->text_used + level.length) + 64;
    LT_TRY(lt_resize(&d->text, d->text_used, capacity, 1));
    d->text_capacity = capacity;
  }
  level.start = d->text_used;
  memcpy(d->text + level.start, text, level.length);
  d->text_used += level.length;
  d->levels[d->count++] = level;
  return LT_OK;
}

// The slot that holds the string's code, or else the free one where it belongs.
static inline int32_t *slot_of(const lt_dictionary *d, const lt_level *wanted, const char *text) {
  int64_t at = wanted->hash & (d->slot_count - 1);
  while (d->slots[at] && !matches(d, &d->levels[d->slots[at] - 1], wanted, text))
    at = (at + 1) & (d->slot_count - 1);
  return &d->slots[at];
}

static inline int32_t add(lt_dictionary *d, lt_level wanted, const char *text) {
  if (d->count == room_in(d->slot_count) && grow_table(d) != LT_OK) return 0;
  int32_t *slot = slot_of(d, &wanted, text);
  if (*slot) return *slot;
  return append(d, wanted, text) == LT_OK ? *slot = (int32_t)d->count : 0;
}

int32_t lt_dictionary_add(lt_dictionary *d, const char *text, uint32_t length) {
  return add(d, describe(text, length, load_padded), text);
}

int32_t lt_dictionary_add_unpadded(lt_dictionary *d, const char *text, size_t length) {
  if (length > INT32_MAX) return lt_set_message("a string of %zu bytes is too long", length), 0;
  return add(d, describe(text, length, load_exactly), text);
}

int32_t lt_dictionary_find(const lt_dictionary *d, const char *text, size_t length) {
  if (d->count == 0 || length > INT32_MAX) return 0;
  lt_level wanted = describe(text, length, load_exactly);
  return *slot_of(d, &wanted, text);
}

typedef struct {
  const char *text;
  uint32_t length;
  int32_t code;
} sort_item;

static int compare_bytewise(const void *left, const void *right) {
  const sort_item *a = left, *b = right;
  int order = memcmp(a->text, b->text, lt_min(a->length, b->length));
  return order ? order : (a->length > b->length) - (a->length < b->length);
}

lt_status lt_dictionary_sort(lt_dictionary *d, int32_t *codes, int64_t count) {
  if (d->count == 0) return LT_OK;
  LT_SCOPED sort_item *items = NULL;
  LT_ALLOC(items, d->count);
  for (int32_t i = 0; i < d->count; i++)
    items[i] = (sort_item){d->text + d->levels[i].start, d->levels[i].length, i + 1};
  qsort(items, d->count, sizeof *items, compare_bytewise);
  int32_t *renumbered = d->slots; // which has room, and is of no more use
  renumbered[0] = 0;
  for (int32_t i = 0; i < d->count; i++) {
    d->levels[i] = (lt_level){.start = items[i].text - d->text, .length = items[i].length};
    renumbered[items[i].code] = i + 1;
  }
  for (int64_t i = 0; i < count; i++) codes[i] = renumbered[codes[i]];
  return LT_OK;
}

void lt_dictionary_release(lt_dictionary *d) {
  lt_release(d->levels);
  lt_release(d->slots);
  lt_release(d->text);
  *d = (lt_dictionary){0};
}
