// Trimming strings, and showing them in messages.
#include "frame/string.h"

#include <string.h>

lt_string lt_trimmed(lt_string text) {
  while (text.length > 0 && lt_is_blank(text.bytes[text.length - 1])) text.length--;
  while (text.length > 0 && lt_is_blank(text.bytes[0])) {
    text.bytes++;
    text.length--;
  }
  return text;
}

lt_phrase lt_quoted(lt_string text) {
  enum { SHOWN = 50 };
  lt_phrase phrase = {"\""};
  for (size_t i = 0; i < text.length && i < SHOWN; i++) {
    const unsigned char c = text.bytes[i];
    lt_phrase_add(&phrase, c < ' ' || c == 0x7f ? "\\%03d" : "%c", c);
  }
  lt_phrase_add(&phrase, text.length > SHOWN ? "...\"" : "\"");
  return phrase;
}

lt_string lt_take_piece(lt_string *rest, lt_string mark) {
  const char *found = memmem(rest->bytes, rest->length, mark.bytes, mark.length);
  lt_string piece = *rest;
  if (!found) {
    rest->length = 0;
    return piece;
  }
  piece.length = found - piece.bytes;
  rest->bytes = found + mark.length;
  rest->length -= piece.length + mark.length;
  return piece;
}
