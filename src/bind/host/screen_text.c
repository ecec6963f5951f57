// Text as it shows on a terminal: its width, and what must not reach the screen.
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "bind/args/arguments.h"
#include "bind/call/binding.h"

enum {
  INVALID = -1, // the code of a byte that starts no character
  DELETE = 0x7f,
  C1_CONTROLS_END = 0xa0,
  EMOJI_SELECTOR = 0xfe0f, // makes the character before it an emoji, which is two columns wide
};

typedef struct {
  int32_t code;
  size_t size; // in bytes
} character;

static character character_at(const char *text, size_t left) {
  utf8proc_int32_t code;
  const utf8proc_ssize_t size =
      utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)left, &code);
  if (size <= 0) return (character){.code = INVALID, .size = 1};
  return (character){.code = code, .size = (size_t)size};
}

// In columns. Terminals differ from utf8proc's width for a few classes of characters.
static int width_of(int32_t code) {
  if (code < C1_CONTROLS_END) return 1;
  const utf8proc_property_t *property = utf8proc_get_property(code);
  // A spacing mark, such as a Devanagari vowel sign, combines but still takes a column.
  if (property->category == UTF8PROC_CATEGORY_MC && property->charwidth == 0) return 1;
  // A Hangul vowel or final consonant shares the columns of its syllable's first letter.
  if (property->boundclass == UTF8PROC_BOUNDCLASS_V) return 0;
  if (property->boundclass == UTF8PROC_BOUNDCLASS_T) return 0;
  // Unicode reserves places for emoji, so those that are newer than utf8proc are known too.
  const bool is_unassigned = property->category == UTF8PROC_CATEGORY_CN;
  if (is_unassigned && property->boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC) return 2;
  return property->charwidth;
}

// A character, with the marks that combine with it.
typedef struct {
  size_t size; // in bytes
  int width;   // in columns
} glyph;

static glyph glyph_at(const char *text, size_t left) {
  const character base = character_at(text, left);
  glyph whole = {.size = base.size, .width = width_of(base.code)};
  while (whole.size < left) {
    const character mark = character_at(text + whole.size, left - whole.size);
    if (width_of(mark.code) > 0) break;
    if (mark.code == EMOJI_SELECTOR && whole.width > 0) whole.width = 2;
    whole.size += mark.size;
  }
  return whole;
}

// Gives the width and the length in bytes of the longest start that is no wider than `most`.
static int measure_text(lt_call *call) {
  size_t length;
  const char *text = lt_arg_string(call, 1, &length);
  const int64_t most = lt_has_arg(call, 2) ? lt_arg_integer(call, 2) : INT64_MAX;
  int64_t width = 0;
  size_t at = 0;
  while (at < length) {
    const glyph next = glyph_at(text + at, length - at);
    if (width + next.width > most) break;
    width += next.width;
    at += next.size;
  }
  lua_pushinteger(call->L, width);
  lua_pushinteger(call->L, (lua_Integer)at);
  return 2;
}

static bool is_unsafe_byte(int32_t code) {
  if (code == INVALID) return true;
  return code < ' ' || code == DELETE;
}

static bool is_unsafe_character(int32_t code) {
  static const struct {
    int32_t first, last;
  } unsafe[] = {
      {0x80, 0x9f},     // the C1 controls
      {0x61c, 0x61c},   // the Arabic mark of direction
      {0x200e, 0x200f}, // the other marks of direction
      {0x2028, 0x202e}, // breaks of line and paragraph; embeddings and overrides of direction
      {0x2066, 0x2069}, // isolates of direction
      {0xfffe, 0xffff}, // the two that XML forbids
  };
  for (int k = 0; k < LT_COUNT_OF(unsafe) && code >= unsafe[k].first; k++)
    if (code <= unsafe[k].last) return true;
  return false;
}

// In Lua's notation: \027 for a byte, and \u{202E} for a character.
static int escape_text(lt_call *call) {
  enum { MOST_PER_BYTE = 4 };
  size_t length;
  const char *text = lt_arg_string(call, 1, &length);
  const size_t room = MOST_PER_BYTE * length + 1;
  char *escaped = lt_scratch(call, (int64_t)room, 1);
  size_t used = 0;
  size_t at = 0;
  while (at < length) {
    const character next = character_at(text + at, length - at);
    if (is_unsafe_byte(next.code)) {
      used += snprintf(escaped + used, room - used, "\\%03d", (uint8_t)text[at]);
    } else if (is_unsafe_character(next.code)) {
      used += snprintf(escaped + used, room - used, "\\u{%X}", (unsigned)next.code);
    } else {
      memcpy(escaped + used, text + at, next.size);
      used += next.size;
    }
    at += next.size;
  }
  lua_pushlstring(call->L, escaped, used);
  return 1;
}

const lt_function lt_screen_text_functions[] = {
    {"measure_text", "text, [most]", NULL, measure_text, LT_PRIVATE, 0},
    {"escape_text", "text", NULL, escape_text, LT_PRIVATE, 0},
    {0},
};
