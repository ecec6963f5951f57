// The table of well-formed sequences in chapter 3 of the Unicode standard.
#include "frame/utf8.h"

#include <stdint.h>

// Of the valid character beyond ASCII that starts here, or 0.
static size_t character_length(const uint8_t *at, size_t left) {
  size_t length = at[0] < 0xc2 ? 0 : at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : at[0] < 0xf5 ? 4 : 0;
  if (length == 0 || length > left) return 0;
  uint8_t low = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
  uint8_t high = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
  for (size_t k = 1; k < length; k++, low = 0x80, high = 0xbf)
    if (at[k] < low || at[k] > high) return 0;
  return length;
}

size_t lt_utf8_prefix(const char *text, size_t length, bool *beyond_ascii) {
  enum { RUN = 256 };
  const uint8_t *bytes = (const uint8_t *)text;
  for (size_t at = 0; at < length;) {
    size_t end = length - at > RUN ? at + RUN : length;
    uint8_t bits = 0;
    for (size_t k = at; k < end; k++) bits |= bytes[k];
    if (bits < 0x80) at = end;
    for (size_t size; at < end; at += size) {
      size = bytes[at] < 0x80 ? 1 : character_length(bytes + at, length - at);
      if (size == 0) return at;
      *beyond_ascii |= size > 1;
    }
  }
  return length;
}
