// An open-addressing hash table.
#include "frame/dictionary.h"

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
  if (length < 4) {
    const uint32_t middle = length / 2;
    const uint32_t last = length - 1;
    return bytes[0] | (bytes[middle] << 8 * middle) | (bytes[last] << 8 * last);
  }
  uint32_t low, high;
  memcpy(&low, text, 4);
  memcpy(&high, text + length - 4, 4);
  return low | ((uint64_t)high << 8 * (length - 4));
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

typedef void (*loader)(uint64_t *words, const char *text, uint32_t length);

static inline lt_fingerprint fingerprint_of(lt_string text, loader load) {
  const uint32_t length = (uint32_t)text.length;
  lt_fingerprint print = {.length = length};
  load(print.head, text.bytes, length);
  uint64_t hash = absorb(length, print.head);
  for (uint32_t at = HEAD; at < length; at += HEAD) {
    uint64_t words[WORDS];
    load(words, text.bytes + at, length - at);
    hash = absorb(hash, words);
  }
  print.hash = (uint32_t)(hash ^ (hash >> 32));
  return print;
}

static inline bool has_code(const lt_dictionary *d, int32_t code, const lt_fingerprint *wanted,
                            const char *text) {
  const lt_fingerprint *known = &d->fingerprints[code - 1];
  uint64_t difference = known->length ^ wanted->length;
  for (int k = 0; k < WORDS; k++) difference |= known->head[k] ^ wanted->head[k];
  if (difference) return false;
  if (known->length <= HEAD) return true;
  if (known->hash != wanted->hash) return false;
  return memcmp(lt_strings_at(&d->strings, code - 1).bytes, text, known->length) == 0;
}

// A small table is kept sparse, since each collision is a missed branch.
static int64_t room_in(int64_t slot_count) {
  return slot_count <= 4096 ? slot_count / 8 : slot_count / 2;
}

// Makes room for `count` strings in all.
static lt_status grow_table(lt_dictionary *d, int64_t count) {
  if (count > 1 << 30) return lt_fail("a text column has too many distinct values");
  int64_t slot_count = 256;
  while (room_in(slot_count) < count) slot_count *= 2;
  LT_TRY(
      lt_resize(&d->fingerprints, d->strings.count, room_in(slot_count), sizeof *d->fingerprints));
  LT_TRY(lt_resize(&d->slots, 0, slot_count, sizeof *d->slots));
  d->slot_count = slot_count;
  memset(d->slots, 0, slot_count * sizeof *d->slots);
  for (int32_t code = 1; code <= d->strings.count; code++) {
    int64_t at = d->fingerprints[code - 1].hash & (slot_count - 1);
    while (d->slots[at]) at = (at + 1) & (slot_count - 1);
    d->slots[at] = code;
  }
  return LT_OK;
}

// The slot that holds the string's code, or else the free one where it belongs.
static inline int32_t *slot_of(const lt_dictionary *d, const lt_fingerprint *wanted,
                               const char *text) {
  int64_t at = wanted->hash & (d->slot_count - 1);
  while (d->slots[at] && !has_code(d, d->slots[at], wanted, text))
    at = (at + 1) & (d->slot_count - 1);
  return &d->slots[at];
}

static inline int32_t add(lt_dictionary *d, lt_string text, loader load) {
  if (text.length > INT32_MAX) {
    lt_set_message("a string of %zu bytes is too long", text.length);
    return 0;
  }
  const int64_t count = d->strings.count;
  if (count == room_in(d->slot_count) && grow_table(d, count + 1) != LT_OK) return 0;
  const lt_fingerprint print = fingerprint_of(text, load);
  int32_t *slot = slot_of(d, &print, text.bytes);
  if (*slot) return *slot;
  if (lt_strings_add(&d->strings, text) != LT_OK) return 0;
  d->fingerprints[count] = print;
  *slot = (int32_t)count + 1;
  return *slot;
}

int32_t lt_dictionary_add(lt_dictionary *d, lt_string text) { return add(d, text, load_exactly); }

int32_t lt_dictionary_add_padded(lt_dictionary *d, lt_string text) {
  return add(d, text, load_padded);
}

int32_t lt_dictionary_find(const lt_dictionary *d, lt_string text) {
  if (d->strings.count == 0 || text.length > INT32_MAX) return 0;
  const lt_fingerprint print = fingerprint_of(text, load_exactly);
  return *slot_of(d, &print, text.bytes);
}

lt_strings lt_dictionary_take_strings(lt_dictionary *d) {
  const lt_strings strings = d->strings;
  d->strings = (lt_strings){0};
  lt_dictionary_release(d);
  return strings;
}

void lt_dictionary_release(lt_dictionary *d) {
  lt_strings_release(&d->strings);
  lt_release(d->fingerprints);
  lt_release(d->slots);
  *d = (lt_dictionary){0};
}
