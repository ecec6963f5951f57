// Each chunk guesses that its first line starts a record. That is wrong only inside quotes, and
// then the chunk before it ends elsewhere, and it is split again from there.
#include "io/csv/window.h"

#include <string.h>

#include "base/pool.h"

enum { CHUNK_BYTES = 64 * 1024, WINDOW_BYTES = LT_CSV_CHUNKS * CHUNK_BYTES };

static lt_status make_room(lt_csv_window *w, int64_t kept) {
  if (kept > LT_CSV_LONGEST_RECORD)
    return lt_fail("line %" PRId64 " starts a row of over %d MB; is a quote left open?", w->line,
                   LT_CSV_LONGEST_RECORD >> 20);
  int64_t capacity = lt_max(WINDOW_BYTES, lt_min(2 * kept, LT_CSV_LONGEST_RECORD + WINDOW_BYTES));
  if (capacity <= w->capacity) return LT_OK;
  LT_TRY(lt_resize(&w->buffer, kept, capacity + 1 + LT_CSV_SLACK, 1));
  w->capacity = capacity;
  return LT_OK;
}

// Drops what has been passed, and fills the room that this makes.
static lt_status advance(lt_csv_window *w) {
  int64_t kept = w->text.size - w->at, got;
  if (kept > 0) memmove(w->buffer, w->buffer + w->at, kept);
  w->at = 0;
  w->text.size = kept;
  LT_TRY(make_room(w, kept));
  w->text.bytes = w->buffer;
  LT_TRY(lt_text_read(&w->input, w->buffer + kept, w->capacity - kept, &got));
  w->text.size = kept + got;
  w->text.is_last = got == 0;
  memset(w->buffer + w->text.size, '\n', 1 + LT_CSV_SLACK);
  return LT_OK;
}

// Goes to the start of the open input, and past any byte order mark.
static lt_status rewind_window(lt_csv_window *w) {
  w->text.size = w->at = 0;
  w->line = 1;
  LT_TRY(lt_text_rewind(&w->input));
  LT_TRY(advance(w));
  if (memcmp(w->buffer, "\xef\xbb\xbf", 3) == 0) w->at = 3;
  return LT_OK;
}

int64_t lt_csv_line_at(const lt_csv_window *w, int64_t place) {
  if (place < w->at) return w->line - lt_csv_count_lines(&w->text, place, w->at);
  return w->line + lt_csv_count_lines(&w->text, w->at, place);
}

// The last line must be counted, or lt_csv_window_go_to would read it twice. The count misses it if
// it has no line end, or only a CR, which looks like half of a CRLF beside the newline after the
// text.
void lt_csv_window_pass(lt_csv_window *w, int64_t end) {
  const bool is_unended = end > w->at && end == w->text.size && w->buffer[end - 1] != '\n';
  w->line = lt_csv_line_at(w, end);
  if (is_unended) w->line++;
  w->at = end;
}

// For the record at `at`, which is faulty or of the wrong width.
static lt_status refuse(const lt_csv_window *w, lt_csv_record record) {
  if (record.kind == LT_RECORD_OPEN_QUOTE)
    return lt_fail("line %" PRId64 " opens a quote that is never closed; if quotes are plain text "
                   "here, pass {quote = false}",
                   lt_csv_line_at(w, record.end));
  if (record.kind == LT_RECORD_AFTER_QUOTE)
    return lt_fail("line %" PRId64 " has a quoted field with text after its closing quote; if "
                   "quotes are plain text here, pass {quote = false}",
                   lt_csv_line_at(w, record.end));
  return lt_fail("line %" PRId64 " has %" PRId64 " field%s, but there are %" PRId64 " columns",
                 w->line, record.fields, record.fields == 1 ? "" : "s", w->width);
}

lt_status lt_csv_window_peek(lt_csv_window *w, lt_csv_record *record, lt_csv_field *fields,
                             int64_t capacity) {
  *record = lt_csv_split(&w->text, w->at, fields, capacity);
  while (record->kind == LT_RECORD_UNFINISHED) {
    LT_TRY(advance(w));
    *record = lt_csv_split(&w->text, w->at, fields, capacity);
  }
  return lt_csv_is_faulty(*record) ? refuse(w, *record) : LT_OK;
}

static bool is_at_end(const lt_csv_window *w) { return w->text.is_last && w->at == w->text.size; }

lt_status lt_csv_window_skip_line(lt_csv_window *w) {
  while (lt_csv_next_line(&w->text, w->at) == w->text.size && !w->text.is_last) LT_TRY(advance(w));
  lt_csv_window_pass(w, lt_csv_next_line(&w->text, w->at));
  return LT_OK;
}

lt_status lt_csv_window_go_to(lt_csv_window *w, int64_t line) {
  LT_TRY(rewind_window(w));
  while (w->line < line && !is_at_end(w)) LT_TRY(lt_csv_window_skip_line(w));
  return LT_OK;
}

static int64_t fewest_fields(const lt_csv_window *w) {
  return w->last_is_spare ? w->width - 1 : w->width;
}

static void split_chunk(const lt_csv_window *w, lt_csv_chunk *chunk, int64_t begin, int64_t limit) {
  const lt_csv_row_shape shape = {fewest_fields(w), w->width};
  lt_csv_split_rows(&w->text, shape, chunk, begin, limit);
}

// A line that starts inside quotes seldom makes a row, and then the next line is a better guess.
static void guess_chunk(const lt_csv_window *w, lt_csv_chunk *chunk, int64_t from) {
  enum { MOST_GUESSES = 16 };
  const int64_t limit = from + CHUNK_BYTES;
  int64_t start = lt_csv_next_line(&w->text, from - 1);
  for (int guess = 0; guess < MOST_GUESSES; guess++) {
    split_chunk(w, chunk, start, limit);
    const bool is_stopped = chunk->stop.kind == LT_RECORD_READ || lt_csv_is_faulty(chunk->stop);
    if (chunk->rows > 0 || !is_stopped) return;
    start = lt_csv_next_line(&w->text, chunk->end);
  }
}

static lt_status guess_chunks(const void *job, int64_t first, int64_t end) {
  lt_csv_window *w = *(lt_csv_window *const *)job;
  for (int64_t k = first; k < end; k++) {
    if (k == 0)
      split_chunk(w, &w->chunks[0], w->at, w->at + CHUNK_BYTES);
    else
      guess_chunk(w, &w->chunks[k], w->at + k * CHUNK_BYTES);
  }
  return LT_OK;
}

// Each field takes at least a byte, and one more row may start at a chunk's last byte.
static lt_status allocate_fields(lt_csv_window *w) {
  for (int k = 0; k < w->chunk_count; k++) {
    lt_csv_chunk *chunk = &w->chunks[k];
    chunk->capacity = CHUNK_BYTES / fewest_fields(w) + 2;
    chunk->capacity |= 1; // odd, so that columns share no cache sets
    if (w->allocated[k] >= chunk->capacity * w->width) continue;
    LT_TRY(lt_resize(&chunk->fields, 0, chunk->capacity * w->width, sizeof *chunk->fields));
    w->allocated[k] = chunk->capacity * w->width;
  }
  return LT_OK;
}

static lt_status split_window(lt_csv_window *w) {
  const int64_t origin = w->at;
  w->chunk_count = (int)lt_min(LT_CSV_CHUNKS, lt_ceil_div(w->text.size - origin, CHUNK_BYTES));
  LT_TRY(allocate_fields(w));
  LT_TRY(lt_parallel_for(w->chunk_count, 1, guess_chunks, &w));
  for (int64_t k = 0; k < w->chunk_count; k++) {
    lt_csv_chunk *chunk = &w->chunks[k];
    if (chunk->begin != w->at) split_chunk(w, chunk, w->at, origin + (k + 1) * CHUNK_BYTES);
    w->at = chunk->end;
    w->line += chunk->lines;
    w->rows += chunk->rows;
    if (chunk->stop.kind == LT_RECORD_UNFINISHED)
      w->chunk_count = (int)k + 1;
    else if (chunk->stop.kind != LT_RECORD_BLANK)
      return refuse(w, chunk->stop);
  }
  return LT_OK;
}

// More is read only when it is needed, since a window that is mostly unread would have to grow.
lt_status lt_csv_window_split(lt_csv_window *w) {
  w->rows = 0;
  w->chunk_count = 0;
  bool is_stuck = false;
  while (w->rows == 0 && !is_at_end(w)) {
    const bool is_mostly_passed = w->text.size - w->at <= WINDOW_BYTES / 2;
    if (!w->text.is_last && (is_stuck || is_mostly_passed)) LT_TRY(advance(w));
    const int64_t before = w->at;
    LT_TRY(split_window(w));
    is_stuck = w->at == before;
  }
  return LT_OK;
}

void lt_csv_window_close(lt_csv_window *w) {
  lt_text_close(&w->input);
  lt_release(w->buffer);
  for (int k = 0; k < LT_CSV_CHUNKS; k++) lt_release(w->chunks[k].fields);
  *w = (lt_csv_window)LT_NO_CSV_WINDOW;
}
