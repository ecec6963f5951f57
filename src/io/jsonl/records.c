// Only brackets and quotes are looked at. The parser checks each object later.
#include "io/jsonl/records.h"

#include <string.h>

#include "base/chars.h"
#include "frame/string.h"

enum { UNFINISHED = -1 };

static bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// A bit for each quote, backslash and brace. Square brackets nest within braces, so they can be
// left out.
static uint64_t marks_at(const char *bytes) {
  const lt_chars c = lt_chars_at(bytes);
  return lt_bits_of((c == '"') | (c == '\\') | (c == '{') | (c == '}'));
}

static int64_t end_of_object(const lt_text_window *w, int64_t start) {
  int64_t depth = 0;
  int64_t escaped = -1; // the place of a byte that follows a backslash
  bool is_in_string = false;
  for (int64_t base = start; base < w->size; base += LT_CHARS) {
    for (uint64_t marks = marks_at(w->bytes + base); marks; marks &= marks - 1) {
      const int64_t at = base + __builtin_ctzll(marks);
      const char mark = w->bytes[at];
      if (at == escaped) continue;
      if (mark == '\\') escaped = at + 1;
      if (mark == '"') is_in_string = !is_in_string;
      if (is_in_string) continue;
      if (mark == '{') depth++;
      if (mark == '}') depth--;
      if (depth == 0) return at + 1;
    }
  }
  return w->is_last ? w->size : UNFINISHED;
}

static int64_t end_of_line(const lt_text_window *w, int64_t start) {
  const char *newline = memchr(w->bytes + start, '\n', w->size - start);
  if (newline) return newline - w->bytes;
  return w->is_last ? w->size : UNFINISHED;
}

// Lines are quicker to find, and a fault in one cannot swallow the next.
static bool has_line_to_itself(const lt_text_window *w, int64_t start, int64_t end) {
  if (memchr(w->bytes + start, '\n', end - start)) return false;
  while (w->bytes[end] == ' ' || w->bytes[end] == '\r') end++;
  return w->bytes[end] == '\n';
}

static lt_status add_record(lt_json_records *found, int64_t start, int64_t end) {
  if (found->count == found->room) {
    const int64_t room = 2 * found->room + 1024;
    LT_TRY(lt_resize(&found->records, found->count, room, sizeof *found->records));
    found->room = room;
  }
  found->records[found->count++] = (lt_json_record){start, end};
  return LT_OK;
}

static lt_status refuse_start(const lt_text_window *w, int64_t at) {
  const lt_string rest = {w->bytes + at, strcspn(w->bytes + at, "\r\n")};
  return lt_fail("line %" PRId64 " has %s where an object should start; the file must hold one "
                 "{...} on each line, or one array of them",
                 lt_window_line_at(w, at), lt_quoted(rest).chars);
}

// Whether this byte may lie between two objects. A bracket changes the layout.
static bool passes_between(lt_json_records *found, char c) {
  if (is_space(c)) return true;
  if (found->layout == LT_JSON_LINES) return false;
  if (c == ',') return found->layout != LT_JSON_UNSEEN;
  const bool is_in_array = found->layout == LT_JSON_IN_ARRAY;
  if (c != (is_in_array ? ']' : '[')) return false;
  found->layout = is_in_array ? LT_JSON_SEQUENCE : LT_JSON_IN_ARRAY;
  return true;
}

static lt_status list_records(lt_json_records *found, lt_text_window *w) {
  const int64_t limit = lt_min(w->size, w->at + LT_WINDOW_BYTES);
  int64_t at = w->at;
  while (at < limit) {
    if (w->bytes[at] != '{') {
      if (passes_between(found, w->bytes[at])) {
        at++;
        continue;
      }
      if (found->count > 0) break; // so that a fault in an earlier object is told first
      return refuse_start(w, at);
    }
    const int64_t end = found->layout == LT_JSON_LINES ? end_of_line(w, at) : end_of_object(w, at);
    if (end == UNFINISHED) break;
    if (found->layout == LT_JSON_UNSEEN)
      found->layout = has_line_to_itself(w, at, end) ? LT_JSON_LINES : LT_JSON_SEQUENCE;
    LT_TRY(add_record(found, at, end));
    at = end;
  }
  // The LF of a CRLF may be in the next window.
  if (at == w->size && at > w->at && !w->is_last && w->bytes[at - 1] == '\r') at--;
  w->line = lt_window_line_at(w, at);
  w->at = at;
  return LT_OK;
}

lt_status lt_find_records(lt_json_records *found, lt_text_window *w) {
  found->count = 0;
  bool is_stuck = false;
  while (found->count == 0 && !(w->is_last && w->at == w->size)) {
    if (!w->is_last && (is_stuck || lt_window_is_mostly_passed(w))) LT_TRY(lt_window_advance(w));
    const int64_t before = w->at;
    LT_TRY(list_records(found, w));
    is_stuck = w->at == before;
  }
  if (found->count == 0 && found->layout == LT_JSON_IN_ARRAY)
    return lt_fail("its array is never closed, so it may be cut short");
  return LT_OK;
}
