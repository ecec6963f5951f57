// Text between escapes is copied a vector at a time.
#include "io/fields/field.h"

#include "base/chars.h"

size_t lt_unescape(const lt_split_rules *rules, lt_string text, char *out) {
  const signed char quote = (signed char)rules->quote;
  const signed char escape = (signed char)(rules->escape ? rules->escape : rules->quote);
  size_t at = 0;
  size_t length = 0;
  while (at < text.length) {
    const lt_chars chars = lt_chars_at(text.bytes + at);
    memcpy(out + length, &chars, sizeof chars);
    const uint64_t marks = lt_bits_of((chars == quote) | (chars == escape));
    const size_t plain = marks ? __builtin_ctzll(marks) : LT_CHARS;
    if (plain >= text.length - at) return length + (text.length - at);
    at += plain;
    length += plain;
    if (!marks) continue;
    const char next = text.bytes[at + 1];
    if (at + 1 < text.length && (next == quote || next == escape)) at++;
    out[length++] = text.bytes[at++];
  }
  return length;
}
