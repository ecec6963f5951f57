// The terminal's size, and text as it shows there: its width, and what must not reach the screen.
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "bind/args/arguments.h"
#include "bind/families.h"
#include "frame/utf8.h"
#include "io/stream/file.h"

enum { INVALID = -1, EMOJI_SELECTOR = 0xfe0f };

typedef struct {
  int32_t code; // INVALID for a byte that starts no character
  size_t size;
} character;

static character character_at(const char *text, size_t left) {
  const uint8_t *bytes = (const uint8_t *)text;
  if (bytes[0] < 0x80) return (character){bytes[0], 1};
  size_t size = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  bool beyond_ascii = false;
  if (size > left || lt_utf8_prefix(text, size, &beyond_ascii) < size)
    return (character){INVALID, 1};
  int32_t code = bytes[0] & (0x7f >> size);
  for (size_t k = 1; k < size; k++) code = code << 6 | (bytes[k] & 0x3f);
  return (character){code, size};
}

static locale_t utf8_locale; // kept for the life of the process

static void find_utf8_locale(void) {
  utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  if (!utf8_locale) utf8_locale = newlocale(LC_CTYPE_MASK, "en_US.UTF-8", (locale_t)0);
}

// Borrows a locale for this thread alone, so that the host's own neither matters nor changes.
static int known_width(int32_t code) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_utf8_locale);
  if (!utf8_locale) return -1;
  locale_t previous = uselocale(utf8_locale);
  int width = wcwidth((wchar_t)code);
  uselocale(previous);
  return width;
}

static int width_of(int32_t code) {
  if (code < 0xa0) return 1;
  int width = known_width(code);
  // Emoji and ideographs that are newer than the C library are in these planes.
  return width >= 0 ? width : code >= 0x1f300 && code < 0x40000 ? 2 : 1;
}

typedef struct {
  size_t size;
  int width;
} glyph;

// A character, with the marks that combine with it.
static glyph glyph_at(const char *text, size_t left) {
  character base = character_at(text, left);
  glyph whole = {base.size, width_of(base.code)};
  while (whole.size < left) {
    character mark = character_at(text + whole.size, left - whole.size);
    if (width_of(mark.code) > 0) break;
    if (mark.code == EMOJI_SELECTOR && whole.width > 0) whole.width = 2;
    whole.size += mark.size;
  }
  return whole;
}

// Gives the width and the length in bytes of the longest start that is no wider than `most`.
static int measure_text(lt_call *call) {
  size_t length, at = 0;
  const char *text = lt_arg_string(call, 1, &length);
  int64_t most = lt_has_arg(call, 2) ? lt_arg_integer(call, 2) : INT64_MAX, width = 0;
  while (at < length) {
    glyph next = glyph_at(text + at, length - at);
    if (width + next.width > most) break;
    width += next.width;
    at += next.size;
  }
  lua_pushinteger(call->L, width);
  lua_pushinteger(call->L, (lua_Integer)at);
  return 2;
}

// C1 controls, whatever breaks a line or changes its direction, and the two that XML forbids.
static bool is_unsafe(int32_t code) {
  return (code >= 0x80 && code < 0xa0) || code == 0x61c || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
         code == 0xfffe || code == 0xffff;
}

// In Lua's notation: \027 for a byte, and \u{202E} for a character.
static int escape_text(lt_call *call) {
  enum { MOST_PER_BYTE = 4 };
  size_t length, used = 0;
  const char *text = lt_arg_string(call, 1, &length);
  size_t room = MOST_PER_BYTE * length + 1;
  char *escaped = lt_scratch(call, (int64_t)room, 1);
  for (size_t at = 0; at < length;) {
    character next = character_at(text + at, length - at);
    if (next.code < ' ' || next.code == 0x7f) {
      used += snprintf(escaped + used, room - used, "\\%03d", (uint8_t)text[at]);
    } else if (is_unsafe(next.code)) {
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

static int is_terminal(lt_call *call) {
  lua_pushboolean(call->L, isatty((int)lt_arg_integer(call, 1)));
  return 1;
}

// Gives the columns and then the rows, or nothing if standard output is no terminal.
static int terminal_width(lt_call *call) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return 0;
  lua_pushinteger(call->L, size.ws_col);
  lua_pushinteger(call->L, size.ws_row);
  return 2;
}

// Lua's print ignores a failed write, but the C library remembers it.
static int flush_output(lt_call *call) {
  if (fflush(stdout) != 0) lt_leave(call, lt_fail_system("write to standard output"));
  if (ferror(stdout)) lt_refuse(call, "cannot write to standard output");
  return 0;
}

const lt_function lt_terminal_functions[] = {
    {"flush_output:output", "", NULL, flush_output, LT_PRIVATE, 0},
    {"is_terminal", "descriptor", NULL, is_terminal, LT_PRIVATE, 0},
    {"terminal_width", "", NULL, terminal_width, LT_PRIVATE, 0},
    {"measure_text", "text, [most]", NULL, measure_text, LT_PRIVATE, 0},
    {"escape_text", "text", NULL, escape_text, LT_PRIVATE, 0},
    {0},
};
