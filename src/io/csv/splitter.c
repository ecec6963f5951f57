// Each chunk guesses that its first line starts a record. That is wrong only inside quotes, and
// then the chunk before it ends elsewhere, and it is split again from there.
#include "io/csv/splitter.h"

#include <string.h>

#include "base/pool.h"
#include "io/csv/marks.h"
#include "io/csv/quotes.h"

// For the next record, which is faulty or too wide.
static lt_status refuse(const lt_csv_splitter *csv, lt_csv_record record) {
  const lt_text_window *w = &csv->base.window;
  if (!lt_csv_is_faulty(record))
    return lt_fail("line %" PRId64 " has %" PRId64 " fields, but the table has %" PRId64 "; quote "
                   "any value that holds the separator, or pass skip, skip_end, comment or sep, "
                   "which may be \"whitespace\"",
                   w->line, record.fields, csv->shape.width);
  const lt_csv_text text = lt_csv_text_of(csv);
  const char *fault = "opens a quote that is never closed";
  if (record.kind == LT_RECORD_AFTER_QUOTE)
    fault = "has a quoted field with text after its closing quote";
  const char *cure = "if quotes are plain text here, pass {quote = false}";
  if (lt_has_escaped_quote(&text, record.end, lt_csv_next_line(&text, record.end)))
    cure = "if a backslash escapes a quote here, pass {escape = \"\\\\\"}";
  return lt_fail("line %" PRId64 " %s; %s", lt_window_line_at(w, record.end), fault, cure);
}

lt_status lt_csv_peek(lt_csv_splitter *csv, lt_csv_record *record, lt_split_field *fields,
                      int64_t capacity) {
  for (;;) {
    const lt_csv_text text = lt_csv_text_of(csv);
    *record = lt_csv_split(&text, csv->base.window.at, fields, capacity);
    if (lt_csv_is_faulty(*record)) return refuse(csv, *record);
    if (record->kind != LT_RECORD_UNFINISHED) return LT_OK;
    LT_TRY(lt_window_advance(&csv->base.window));
  }
}

lt_status lt_csv_skip_line(lt_csv_splitter *csv) {
  lt_text_window *w = &csv->base.window;
  for (;;) {
    const lt_csv_text text = lt_csv_text_of(csv);
    const int64_t end = lt_csv_next_line(&text, w->at);
    if (end < w->size || w->is_last) {
      lt_window_pass(w, end);
      return LT_OK;
    }
    LT_TRY(lt_window_advance(w));
  }
}

lt_status lt_csv_go_to(lt_csv_splitter *csv, int64_t line) {
  lt_text_window *w = &csv->base.window;
  LT_TRY(lt_window_rewind(w));
  while (w->line < line && !(w->is_last && w->at == w->size)) LT_TRY(lt_csv_skip_line(csv));
  return LT_OK;
}

// Passes up to `most` of the whole rows from `*at`, and gives their count. A line with faulty
// quotes counts as a row, since a note under a table may hold anything.
static int64_t pass_rows(const lt_csv_text *text, int64_t *at, int64_t most) {
  int64_t rows = 0;
  while (rows < most && *at < text->size) {
    const lt_csv_record record = lt_csv_split(text, *at, NULL, 0);
    if (record.kind == LT_RECORD_UNFINISHED) break;
    *at = lt_csv_is_faulty(record) ? lt_csv_next_line(text, record.end) : record.end;
    if (record.kind != LT_RECORD_BLANK) rows++;
  }
  return rows;
}

// The window's last rows wait, until enough others are seen to follow them.
static void find_rows_end(lt_csv_splitter *csv) {
  const lt_csv_text text = lt_csv_text_of(csv);
  csv->rows_end = text.size;
  if (csv->skip_end == 0) return;
  int64_t end = csv->base.window.at;
  const int64_t rows = pass_rows(&text, &end, INT64_MAX);
  csv->rows_end = csv->base.window.at;
  pass_rows(&text, &csv->rows_end, rows - csv->skip_end);
}

// Splitting the chunks of one window.
typedef struct {
  lt_csv_splitter *csv;
  lt_csv_text text;
  int64_t origin;
  int64_t *joined_rows; // for each chunk, the place of a field that seems to hold some; or -1
} window_job;

static void split_chunk(const window_job *job, int64_t k, int64_t begin) {
  lt_csv_splitter *csv = job->csv;
  lt_csv_chunk *chunk = &csv->chunks[k];
  const int64_t limit = lt_min(job->origin + (k + 1) * LT_BLOCK_BYTES, csv->rows_end);
  lt_csv_split_rows(&job->text, csv->shape, chunk, begin, limit);
  job->joined_rows[k] = -1;
  if (chunk->has_long_rows && csv->notes.joined_line == 0)
    job->joined_rows[k] = lt_find_joined_rows(&job->text, chunk, csv->shape.width);
}

// A line that starts inside quotes seldom makes a row, and then the next line is a better guess.
static int64_t guess_start(const window_job *job, int64_t from) {
  enum { MOST_GUESSES = 16 };
  const lt_csv_splitter *csv = job->csv;
  const int64_t fewest = csv->notes.short_rows > 0 ? 1 : csv->shape.fewest;
  const int64_t first_guess = lt_csv_next_line(&job->text, from - 1);
  int64_t start = first_guess;
  for (int guess = 0; guess < MOST_GUESSES && start < from + LT_BLOCK_BYTES; guess++) {
    const lt_csv_record record = lt_csv_split(&job->text, start, NULL, 0);
    const bool is_row = record.fields >= fewest && record.filled <= csv->shape.width;
    if (record.kind == LT_RECORD_READ ? is_row : !lt_csv_is_faulty(record)) return start;
    start = lt_csv_next_line(&job->text, start);
  }
  return first_guess;
}

static lt_status guess_chunks(const void *argument, int64_t first, int64_t end) {
  const window_job *job = argument;
  for (int64_t k = first; k < end; k++) {
    const int64_t from = job->origin + k * LT_BLOCK_BYTES;
    split_chunk(job, k, k == 0 ? from : guess_start(job, from));
  }
  return LT_OK;
}

// Each field of a full row takes at least a byte, and one more row may start at a chunk's last.
// Short rows may fill a chunk early, and the next then starts there.
static lt_status allocate_fields(lt_csv_splitter *csv, int64_t chunk_count) {
  const int64_t capacity =
      (LT_BLOCK_BYTES / csv->shape.width + 2) | 1; // odd, so that columns share no cache sets
  const int64_t count = capacity * csv->shape.width;
  for (int k = 0; k < chunk_count; k++) {
    lt_csv_chunk *chunk = &csv->chunks[k];
    chunk->capacity = capacity;
    if (csv->allocated[k] >= count) continue;
    LT_TRY(lt_resize(&chunk->fields, 0, count, sizeof *chunk->fields));
    csv->allocated[k] = count;
  }
  return LT_OK;
}

static void note_blank_lines(lt_csv_splitter *csv, const lt_csv_chunk *chunk) {
  const bool was_pending = csv->pending_blank_line > 0;
  if (!was_pending && chunk->first_blank_line >= 0)
    csv->pending_blank_line = lt_window_line_at(&csv->base.window, chunk->first_blank_line);
  const bool row_follows =
      was_pending ? chunk->rows > 0 : chunk->last_row > chunk->first_blank_line;
  if (row_follows) csv->notes.blank_line = csv->pending_blank_line;
}

static void take_notes(lt_csv_splitter *csv, const lt_csv_chunk *chunk, int64_t joined_rows) {
  const lt_text_window *w = &csv->base.window;
  lt_csv_notes *notes = &csv->notes;
  if (chunk->short_rows > 0 && notes->short_line == 0)
    notes->short_line = lt_window_line_at(w, chunk->first_short_row);
  csv->short_rows += chunk->short_rows;
  notes->short_rows =
      lt_max(notes->short_rows, csv->short_rows); // an earlier pass may have gone further
  if (joined_rows >= 0 && notes->joined_line == 0)
    notes->joined_line = lt_window_line_at(w, joined_rows);
  if (csv->shape.width == 1) note_blank_lines(csv, chunk);
  if (chunk->has_several_values) notes->notes_line = 0;
  if (chunk->first_note >= 0 && notes->notes_line == 0 && csv->shape.fewest > 1)
    notes->notes_line = lt_window_line_at(w, chunk->first_note);
}

static lt_status split_window(lt_csv_splitter *csv) {
  lt_splitter *base = &csv->base;
  lt_text_window *w = &base->window;
  int64_t joined_rows[LT_BLOCKS];
  const window_job job = {csv, lt_csv_text_of(csv), w->at, joined_rows};
  const int64_t count = lt_min(LT_BLOCKS, lt_ceil_div(csv->rows_end - w->at, LT_BLOCK_BYTES));
  LT_TRY(allocate_fields(csv, count));
  LT_TRY(lt_parallel_for(count, 1, guess_chunks, &job));
  base->block_count = 0;
  for (int64_t k = 0; k < count; k++) {
    const lt_csv_chunk *chunk = &csv->chunks[k];
    if (chunk->begin != w->at) split_chunk(&job, k, w->at);
    take_notes(csv, chunk, joined_rows[k]);
    w->at = chunk->end;
    w->line += chunk->lines;
    base->rows += chunk->rows;
    base->blocks[base->block_count++] =
        (lt_block){w->bytes, chunk->fields, .stride = chunk->capacity, .rows = chunk->rows};
    if (chunk->stop.kind == LT_RECORD_UNFINISHED) break;
    if (chunk->stop.kind != LT_RECORD_BLANK) return refuse(csv, chunk->stop);
  }
  return lt_check_density(base, base->rows, csv->shape.width);
}

static lt_status split(lt_splitter *base) {
  lt_csv_splitter *csv = (lt_csv_splitter *)base;
  lt_text_window *w = &base->window;
  if (csv->shape.width == 0) return LT_OK;
  if (base->rows_passed == 0) find_rows_end(csv);
  bool is_stuck = false;
  while (base->rows == 0) {
    if (!w->is_last && (is_stuck || lt_window_is_mostly_passed(w))) {
      LT_TRY(lt_window_advance(w));
      find_rows_end(csv);
    }
    if (w->is_last && w->at >= csv->rows_end) break;
    const int64_t before = w->at;
    if (w->at < csv->rows_end) LT_TRY(split_window(csv));
    is_stuck = w->at == before;
  }
  return LT_OK;
}

static lt_status restart(lt_splitter *base) {
  lt_csv_splitter *csv = (lt_csv_splitter *)base;
  csv->short_rows = 0;
  csv->pending_blank_line = 0;
  // A later value in a dropped column then makes its row too wide, which is an error and not a
  // loss.
  if (base->is_settled) csv->shape.width = csv->kept_width;
  return lt_csv_go_to(csv, csv->first_line);
}

static int64_t line_of(const lt_splitter *base, int block, int64_t row) {
  const lt_csv_splitter *csv = (const lt_csv_splitter *)base;
  const lt_csv_text text = lt_csv_text_of(csv);
  int64_t at = csv->chunks[block].begin;
  pass_rows(&text, &at, row);
  for (;;) {
    const lt_csv_record record = lt_csv_split(&text, at, NULL, 0);
    if (record.kind != LT_RECORD_BLANK) return lt_window_line_at(&base->window, at);
    at = record.end;
  }
}

static void review(lt_splitter *base) {
  lt_csv_splitter *csv = (lt_csv_splitter *)base;
  if (!csv->numbers.thousands)
    lt_detect_marks(base->columns, base->column_count, csv->numbers.decimal,
                    csv->dialect.separator);
  for (csv->kept_width = csv->shape.width; csv->kept_width > 0; csv->kept_width--) {
    lt_field_column *last = &base->columns[csv->kept_width - 1];
    if (!last->is_spare || last->kind == LT_COLUMN_SKIPPED) return;
    lt_field_column_reset(last, LT_COLUMN_SKIPPED);
  }
}

static void close_splitter(lt_splitter *base) {
  lt_csv_splitter *csv = (lt_csv_splitter *)base;
  lt_splitter_close(base);
  lt_release(csv->header);
  for (int k = 0; k < LT_BLOCKS; k++) lt_release(csv->chunks[k].fields);
}

const lt_format lt_csv_format = {split, restart, line_of, review, close_splitter};
