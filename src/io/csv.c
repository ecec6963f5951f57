// Finds where the data starts, and then takes the file window by window, with a task per column.
#include "io/csv.h"

#include <string.h>

#include "base/pool.h"

// A title is at most this many lines. So a file of one column is known for one without reading it
// all.
enum { LONGEST_TITLE = 64 };

// Passes blank lines. At the end of the file, the record is still blank.
static lt_status peek_filled(lt_csv_window *w, lt_csv_record *record) {
  for (;;) {
    LT_TRY(lt_csv_window_peek(w, record, NULL, 0));
    if (record->kind == LT_RECORD_READ || record->end == w->at) return LT_OK;
    lt_csv_window_pass(w, record->end);
  }
}

static lt_status go_to_line(lt_csv_window *w, int64_t line) {
  LT_TRY(lt_csv_window_start(w));
  while (w->line < line && !(w->text.is_last && w->at == w->text.size))
    LT_TRY(lt_csv_window_skip_line(w));
  return LT_OK;
}

// Passes leading lines that fill only their first field, if a line of several follows them.
static lt_status pass_title(lt_csv_window *w, bool header, lt_csv_record *record) {
  const int64_t first_line = w->line;
  for (int lines = 0; lines <= LONGEST_TITLE; lines++) {
    LT_TRY(peek_filled(w, record));
    if (record->kind == LT_RECORD_BLANK) break;
    if ((header ? record->filled : record->fields) > 1) return LT_OK;
    lt_csv_window_pass(w, record->end);
  }
  LT_TRY(go_to_line(w, first_line));
  return peek_filled(w, record);
}

static lt_status read_header(lt_csv_reader *reader) {
  lt_csv_window *w = &reader->window;
  lt_csv_record record;
  LT_ALLOC(reader->header, w->width);
  LT_TRY(lt_csv_window_peek(w, &record, reader->header, w->width));
  lt_csv_window_pass(w, record.end);
  return LT_OK;
}

static lt_status choose_width(lt_csv_window *w, const lt_csv_layout *layout, lt_csv_record first) {
  int64_t found = first.kind == LT_RECORD_READ ? first.fields : 0;
  if (layout->width && found && (found < layout->width || first.filled > layout->width))
    return lt_fail("line %" PRId64 " has %" PRId64 " fields, but column_names has %" PRId64,
                   w->line, found, layout->width);
  if (found > LT_CSV_MOST_COLUMNS)
    return lt_fail("it has more than %d columns", LT_CSV_MOST_COLUMNS);
  w->width = layout->width ? layout->width : found;
  return LT_OK;
}

lt_status lt_csv_open(lt_csv_reader *reader, const char *path, const lt_csv_layout *layout) {
  lt_csv_window *w = &reader->window;
  lt_csv_record first;
  w->text.dialect = layout->dialect;
  LT_TRY(lt_text_open(&w->input, path, layout->encoding));
  LT_TRY(go_to_line(w, lt_capped_add(layout->skip, 1)));
  LT_TRY(layout->width == 1 ? peek_filled(w, &first) : pass_title(w, layout->header, &first));
  LT_TRY(choose_width(w, layout, first));
  if (layout->header && first.kind == LT_RECORD_READ) LT_TRY(read_header(reader));
  reader->first_line = w->line;
  LT_ALLOC(reader->columns, w->width);
  memset(reader->columns, 0, w->width * sizeof *reader->columns);
  return LT_OK;
}

typedef struct {
  const lt_csv_window *window;
  lt_csv_column *columns;
  const lt_csv_rules *rules;
  int64_t rows, expected_rows;
} column_job;

// A column that was read whole in an earlier pass is ahead of `rows`.
static lt_status add_to_columns(const void *argument, int64_t begin, int64_t end) {
  const column_job *job = argument;
  for (int64_t k = begin; k < end; k++) {
    if (job->columns[k].rows != job->rows) continue;
    lt_csv_column column = job->columns[k]; // neighbours would fight over its cache line
    lt_status status = lt_csv_column_add(&column, k, job->window, job->rules, job->expected_rows);
    job->columns[k] = column;
    LT_TRY(status);
  }
  return LT_OK;
}

static lt_status finish_columns(const void *argument, int64_t begin, int64_t end) {
  const column_job *job = argument;
  for (int64_t k = begin; k < end; k++) LT_TRY(lt_csv_column_finish(&job->columns[k]));
  return LT_OK;
}

// From the share of the file that gave these rows. Where that is not known, twice as many.
static int64_t expect_rows(const lt_csv_window *w, int64_t rows) {
  int64_t read = w->passed + w->at;
  if (w->input.size < read) return 2 * rows;
  return rows + rows / 32 +
         (int64_t)((double)rows * (double)(w->input.size - read) / (double)read * 1.05) + 1;
}

static lt_status read_rows(lt_csv_window *w, column_job *job) {
  for (job->rows = 0;; job->rows += w->rows) {
    LT_TRY(lt_csv_window_split(w));
    if (w->rows == 0) return LT_OK;
    job->expected_rows = expect_rows(w, job->rows + w->rows);
    LT_TRY(lt_parallel_for(w->width, lt_grain(16 * w->rows), add_to_columns, job));
  }
}

static bool restart_late_text(lt_csv_reader *reader) {
  bool any = false;
  for (int64_t k = 0; k < reader->window.width; k++) {
    if (reader->columns[k].kind != LT_COLUMN_LATE_TEXT) continue;
    lt_csv_column_reset(&reader->columns[k], LT_COLUMN_TEXT);
    any = true;
  }
  return any;
}

lt_status lt_csv_read(lt_csv_reader *reader, const lt_csv_rules *rules, int64_t *rows) {
  lt_csv_window *w = &reader->window;
  column_job job = {w, reader->columns, rules, 0, 0};
  if (w->width > 0) LT_TRY(read_rows(w, &job));
  *rows = job.rows;
  if (restart_late_text(reader)) {
    LT_TRY(go_to_line(w, reader->first_line));
    LT_TRY(read_rows(w, &job));
    if (job.rows != *rows) return lt_fail("it changed while it was being read");
  }
  return lt_parallel_for(w->width, lt_grain(*rows), finish_columns, &job);
}

void lt_csv_close(lt_csv_reader *reader) {
  for (int64_t k = 0; reader->columns && k < reader->window.width; k++)
    lt_csv_column_reset(&reader->columns[k], LT_COLUMN_SKIPPED);
  lt_release(reader->columns);
  lt_release(reader->header);
  lt_csv_window_close(&reader->window);
  *reader = (lt_csv_reader)LT_NO_CSV_READER;
}
