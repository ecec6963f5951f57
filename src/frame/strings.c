// The two blocks double when they are full.
#include "frame/strings.h"

#include "base/integer.h"
#include "frame/utf8.h"

enum { MOST_STRINGS = INT32_MAX - 1 }; // a column refers to them with an int32

lt_status lt_strings_reserve(lt_strings *strings, int64_t count, int64_t size) {
  count = lt_min(count, MOST_STRINGS);
  if (!strings->offsets || count > strings->room) {
    const int64_t kept = strings->offsets ? strings->count + 1 : 0;
    LT_TRY(lt_resize(&strings->offsets, kept, count + 1, sizeof *strings->offsets));
    strings->offsets[0] = 0;
    strings->room = count;
  }
  if (!strings->bytes || size > strings->room_for_bytes) {
    LT_TRY(lt_resize(&strings->bytes, strings->size, size + LT_TEXT_SLACK, 1));
    strings->room_for_bytes = size;
  }
  return LT_OK;
}

static int64_t grown(int64_t room, int64_t needed) {
  enum { LEAST = 16 };
  return needed <= room ? room : lt_max(needed, lt_max(2 * room, LEAST));
}

static lt_status make_room(lt_strings *strings, int64_t added, int64_t added_size) {
  if (strings->count + added > MOST_STRINGS)
    return lt_fail("a text column cannot hold more than %d strings", MOST_STRINGS);
  const int64_t count = strings->count + added;
  const int64_t size = strings->size + added_size;
  return lt_strings_reserve(strings, grown(strings->room, count),
                            grown(strings->room_for_bytes, size));
}

lt_status lt_strings_add(lt_strings *strings, lt_string text) {
  LT_TRY(make_room(strings, 1, (int64_t)text.length));
  memcpy(strings->bytes + strings->size, text.bytes, text.length);
  strings->size += (int64_t)text.length;
  strings->count++;
  strings->offsets[strings->count] = strings->size;
  return LT_OK;
}

lt_status lt_strings_add_chosen(lt_strings *strings, const lt_strings *from,
                                const int64_t *positions, int64_t count) {
  enum { AHEAD = 16 };
  int64_t size = 0;
  for (int64_t i = 0; i < count; i++) size += (int64_t)lt_strings_at(from, positions[i]).length;
  LT_TRY(lt_strings_reserve(strings, strings->count + count, strings->size + size));
  for (int64_t i = 0; i < count; i++) {
    if (i + AHEAD < count) __builtin_prefetch(lt_strings_at(from, positions[i + AHEAD]).bytes);
    LT_TRY(lt_strings_add_padded(strings, lt_strings_at(from, positions[i])));
  }
  return LT_OK;
}

lt_status lt_strings_add_all(lt_strings *strings, const lt_strings *from) {
  if (from->count == 0) return LT_OK;
  LT_TRY(make_room(strings, from->count, from->size));
  memcpy(strings->bytes + strings->size, from->bytes, from->size);
  int64_t *ends = strings->offsets + strings->count + 1;
  const int64_t count = from->count, before = strings->size;
  for (int64_t k = 0; k < count; k++) ends[k] = before + from->offsets[k + 1];
  strings->count += from->count;
  strings->size += from->size;
  return LT_OK;
}

lt_strings lt_strings_share(const lt_strings *strings) {
  lt_retain(strings->bytes);
  lt_retain(strings->offsets);
  return *strings;
}

// They are if their bytes are as a whole, and no character lies across two of them.
bool lt_strings_are_utf8(const lt_strings *strings) {
  if (strings->count == 0) return true;
  const size_t size = strings->offsets[strings->count];
  bool beyond_ascii = false;
  if (lt_utf8_prefix_on_threads(strings->bytes, size, &beyond_ascii) < size) return false;
  for (int64_t k = 0; beyond_ascii && k < strings->count; k++) {
    const lt_string text = lt_strings_at(strings, k);
    if (text.length > 0 && lt_continues_character(text.bytes[0])) return false;
  }
  return true;
}

void lt_strings_release(lt_strings *strings) {
  lt_release(strings->bytes);
  lt_release(strings->offsets);
  *strings = (lt_strings){0};
}
