// The window is small enough to stay in the cache while its rows are split and stored.
#include "io/stream/text_window.h"

#include <string.h>

#include "io/stream/lines.h"

static lt_status make_room(lt_text_window *w) {
  if (w->size > LT_LONGEST_ROW)
    return lt_fail("line %" PRId64 " starts a row of over %d MB; is a quote left open?", w->line,
                   LT_LONGEST_ROW >> 20);
  const int64_t largest = LT_LONGEST_ROW + LT_WINDOW_BYTES;
  const int64_t capacity = lt_max(LT_WINDOW_BYTES, lt_min(2 * w->size, largest));
  if (capacity <= w->capacity) return LT_OK;
  LT_TRY(lt_resize(&w->bytes, w->size, capacity + 1 + LT_WINDOW_SLACK, 1));
  w->capacity = capacity;
  return LT_OK;
}

static lt_status read_more(lt_text_window *w) {
  int64_t got;
  const lt_status status = lt_text_read(&w->input, w->bytes + w->size, w->capacity - w->size, &got);
  if (w->input.first_invalid) {
    const int64_t line = lt_window_line_at(w, w->input.first_invalid - w->bytes);
    if (status != LT_OK) return lt_fail("line %" PRId64 " %s", line, lt_message());
    w->not_utf8_line = line;
  }
  LT_TRY(status);
  w->size += got;
  w->is_last = got == 0;
  return LT_OK;
}

lt_status lt_window_advance(lt_text_window *w) {
  w->size -= w->at;
  if (w->size > 0) memmove(w->bytes, w->bytes + w->at, w->size);
  w->dropped += w->at;
  w->at = 0;
  LT_TRY(make_room(w));
  do { // so that a short file is known to be whole
    LT_TRY(read_more(w));
  } while (!w->is_last && w->size < w->capacity / 2);
  memset(w->bytes + w->size, '\n', 1 + LT_WINDOW_SLACK);
  return LT_OK;
}

lt_status lt_window_rewind(lt_text_window *w) {
  w->size = 0;
  w->at = 0;
  w->dropped = 0;
  w->line = 1;
  LT_TRY(lt_text_rewind(&w->input));
  LT_TRY(lt_window_advance(w));
  if (memcmp(w->bytes, "\xef\xbb\xbf", 3) == 0) w->at = 3;
  return LT_OK;
}

int64_t lt_window_line_at(const lt_text_window *w, int64_t place) {
  if (place < w->at) return w->line - lt_count_lines(w->bytes + place, w->bytes + w->at);
  return w->line + lt_count_lines(w->bytes + w->at, w->bytes + place);
}

// The last line must be counted, or a reader that goes back to the line after it would read it
// twice. The count misses it if it has no line end, or only a CR, which looks like half of a CRLF
// beside the newline after the text.
void lt_window_pass(lt_text_window *w, int64_t end) {
  const bool is_unended = end > w->at && end == w->size && w->bytes[end - 1] != '\n';
  w->line = lt_window_line_at(w, end);
  if (is_unended) w->line++;
  w->at = end;
}

void lt_window_close(lt_text_window *w) {
  lt_text_close(&w->input);
  lt_release(w->bytes);
  *w = (lt_text_window)LT_NO_TEXT_WINDOW;
}
