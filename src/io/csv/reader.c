// Takes the rows window by window, with a task per column.
#include "io/csv/reader.h"

#include "base/pool.h"
#include "io/csv/marks.h"

#define ALL_ROWS INT64_MAX

enum { ROWS_THAT_FIX_TYPES = 100000 };

// Adding the next rows to every column.
typedef struct {
  lt_csv_rows next;
  lt_csv_column *columns;
  const lt_missing *missing;
  int64_t rows;          // before these
  int64_t expected_rows; // in the end
} column_job;

// A column that was read whole in an earlier pass is ahead of `rows`.
static lt_status add_to_columns(const void *argument, int64_t begin, int64_t end) {
  const column_job *job = argument;
  for (int64_t k = begin; k < end; k++) {
    if (job->columns[k].rows != job->rows) continue;
    lt_csv_column column = job->columns[k]; // neighbours would fight over its cache line
    lt_status status = lt_csv_column_add(&column, k, job->next, job->missing, job->expected_rows);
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

// From the share of the file that gave the rows so far. Where that is not known, twice as many.
static int64_t expect_rows(const lt_byte_input *input, int64_t rows) {
  if (input->size < input->position) return 2 * rows;
  return (int64_t)(1.1 * (double)rows * (double)input->size / (double)input->position) + 1;
}

static lt_status read_rows(lt_csv_reader *reader, const lt_missing *missing, int64_t limit,
                           int64_t *rows) {
  lt_csv_window *w = &reader->window;
  *rows = 0;
  while (*rows < limit && w->width > 0) {
    if (reader->used == w->rows) {
      reader->used = 0;
      LT_TRY(lt_csv_window_split(w));
      if (w->rows == 0) break;
    }
    lt_csv_rows next = {w, reader->used, lt_min(w->rows - reader->used, limit - *rows)};
    const int64_t so_far = *rows + next.count;
    const int64_t expected = limit == ALL_ROWS ? expect_rows(&w->input.bytes, so_far) : 2 * so_far;
    column_job job = {next, reader->columns, missing, *rows, lt_min(limit, expected)};
    LT_TRY(lt_parallel_for(w->width, lt_grain(16 * next.count), add_to_columns, &job));
    reader->used += next.count;
    *rows += next.count;
  }
  return LT_OK;
}

static lt_status restart(lt_csv_reader *reader) {
  reader->used = reader->window.rows = 0;
  return lt_csv_window_go_to(&reader->window, reader->first_line);
}

// Reads again for any column that has been reset, or has turned out to be text.
static lt_status catch_up(lt_csv_reader *reader, const lt_missing *missing, int64_t limit,
                          int64_t rows) {
  bool behind = false;
  for (int64_t k = 0; k < reader->column_count; k++) {
    lt_csv_column *column = &reader->columns[k];
    if (column->kind == LT_COLUMN_LATE_TEXT) lt_csv_column_reset(column, LT_COLUMN_TEXT);
    behind |= column->kind != LT_COLUMN_SKIPPED && column->rows < rows;
  }
  if (!behind) return LT_OK;
  int64_t again;
  LT_TRY(restart(reader));
  LT_TRY(read_rows(reader, missing, limit, &again));
  if (again != rows) return lt_fail("it changed while it was being read");
  return catch_up(reader, missing, limit, rows);
}

// A later value in a spare column then makes its row too wide, which is an error and not a loss.
static void drop_spare_columns(lt_csv_reader *reader) {
  lt_csv_window *w = &reader->window;
  while (w->width > 0) {
    lt_csv_column *last = &reader->columns[w->width - 1];
    if (!last->is_spare || last->kind == LT_COLUMN_SKIPPED) return;
    lt_csv_column_reset(last, LT_COLUMN_SKIPPED);
    w->last_is_spare = false;
    w->width--;
  }
}

static lt_status infer(lt_csv_reader *reader, const lt_missing *missing, int64_t limit,
                       int64_t *rows) {
  LT_TRY(read_rows(reader, missing, limit, rows));
  LT_TRY(catch_up(reader, missing, limit, *rows));
  if (!reader->numbers.thousands)
    lt_detect_marks(reader->columns, reader->column_count, reader->numbers.decimal,
                    reader->window.text.dialect.separator);
  LT_TRY(catch_up(reader, missing, limit, *rows));
  drop_spare_columns(reader);
  return LT_OK;
}

static lt_status finish(const lt_csv_reader *reader, int64_t rows) {
  return lt_parallel_for(reader->column_count, lt_grain(rows), finish_columns,
                         &(column_job){.columns = reader->columns});
}

lt_status lt_csv_read(lt_csv_reader *reader, const lt_missing *missing, int64_t *rows) {
  LT_TRY(infer(reader, missing, ALL_ROWS, rows));
  return finish(reader, *rows);
}

lt_status lt_csv_fix_types(lt_csv_reader *reader, const lt_missing *missing) {
  int64_t rows;
  LT_TRY(infer(reader, missing, ROWS_THAT_FIX_TYPES, &rows));
  for (int64_t k = 0; k < reader->column_count; k++) lt_csv_column_fix(&reader->columns[k]);
  reader->window.input.bytes.is_last_pass = true;
  return restart(reader);
}

lt_status lt_csv_read_some(lt_csv_reader *reader, const lt_missing *missing, int64_t limit,
                           int64_t *rows) {
  for (int64_t k = 0; k < reader->column_count; k++)
    lt_csv_column_reset(&reader->columns[k], reader->columns[k].kind);
  LT_TRY(read_rows(reader, missing, limit, rows));
  return finish(reader, *rows);
}

void lt_csv_close(lt_csv_reader *reader) {
  for (int64_t k = 0; k < reader->column_count; k++)
    lt_csv_column_reset(&reader->columns[k], LT_COLUMN_SKIPPED);
  lt_release(reader->columns);
  lt_release(reader->header);
  lt_csv_window_close(&reader->window);
  *reader = (lt_csv_reader)LT_NO_CSV_READER;
}
