// Checking UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { LT_LONGEST_CHARACTER = 4 }; // bytes

// Whether a byte is not the first of its character.
static inline bool lt_continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// The length of the longest start of the text that is whole, valid characters. Sets `*beyond_ascii`
// if any of those characters is not ASCII, and otherwise leaves it as it was.
size_t lt_utf8_prefix(const char *text, size_t length, bool *beyond_ascii);

// The same, and quicker for a long text.
size_t lt_utf8_prefix_on_threads(const char *text, size_t length, bool *beyond_ascii);

static inline bool lt_is_utf8(const char *text, size_t length) {
  bool beyond_ascii = false;
  return lt_utf8_prefix(text, length, &beyond_ascii) == length;
}
