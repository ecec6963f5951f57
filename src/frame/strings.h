// A list of strings, kept as Arrow keeps one: their bytes end to end, and the offset of each.
#pragma once

#include <string.h>

#include "base/memory.h"
#include "frame/string.h"

// Bytes after a padded string that may be read, so that a short one needs no loop. Every string in
// a list is padded.
enum { LT_TEXT_SLACK = 32 };

// Initialise to {0}. Both pointers are counted blocks, so lists can share them.
typedef struct {
  char *bytes;
  int64_t *offsets; // string k is from offsets[k] to offsets[k + 1]
  int64_t count;
  int64_t size;           // of the bytes in use
  int64_t room;           // for strings
  int64_t room_for_bytes; // not counting the slack
} lt_strings;

// `k` counts from 0.
static inline lt_string lt_strings_at(const lt_strings *strings, int64_t k) {
  const int64_t start = strings->offsets[k];
  return (lt_string){strings->bytes + start, strings->offsets[k + 1] - start};
}

// The same for a place, which counts from 1. Place 0 is a gap, and gives an empty string.
static inline lt_string lt_string_of_place(const lt_strings *strings, int64_t place) {
  return place == 0 ? (lt_string){"", 0} : lt_strings_at(strings, place - 1);
}

// Makes room for this many strings and bytes in all.
lt_status lt_strings_reserve(lt_strings *strings, int64_t count, int64_t size);

lt_status lt_strings_add(lt_strings *strings, lt_string text);

// The same for a padded string, and quicker.
static inline lt_status lt_strings_add_padded(lt_strings *strings, lt_string text) {
  const int64_t end = strings->size + (int64_t)text.length;
  const bool has_room = strings->count < strings->room && end <= strings->room_for_bytes;
  if (!has_room || text.length > LT_TEXT_SLACK) return lt_strings_add(strings, text);
  memcpy(strings->bytes + strings->size, text.bytes, LT_TEXT_SLACK);
  strings->size = end;
  strings->count++;
  strings->offsets[strings->count] = end;
  return LT_OK;
}

// Adds those of `from` at `count` positions, which count from 0.
lt_status lt_strings_add_chosen(lt_strings *strings, const lt_strings *from,
                                const int64_t *positions, int64_t count);

lt_status lt_strings_add_all(lt_strings *strings, const lt_strings *from);

// Another reference to the same strings. Nothing may be added to either afterwards.
lt_strings lt_strings_share(const lt_strings *strings);

bool lt_strings_are_utf8(const lt_strings *strings);

void lt_strings_release(lt_strings *strings);
