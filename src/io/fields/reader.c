// No text is kept, so a column whose type changes late is read again, in a second pass.
#include "io/fields/reader.h"

#include "base/interrupt.h"
#include "base/pool.h"
#include "io/fields/filling.h"
#include "io/fields/strays.h"

#define ALL_ROWS INT64_MAX

// From the share of the file that gave the rows so far. Where that is not known, twice as many.
static int64_t expect_rows(const lt_raw_input *input, int64_t rows) {
  if (input->size < input->position) return 2 * rows;
  return (int64_t)(1.1 * (double)rows * (double)input->size / (double)input->position) + 1;
}

static lt_status read_rows(lt_splitter *splitter, int64_t limit, int64_t *rows) {
  *rows = 0;
  while (*rows < limit) {
    LT_TRY(lt_check_interrupt());
    if (splitter->used == splitter->rows) LT_TRY(lt_split_next(splitter));
    if (splitter->rows == 0) break;
    const int64_t count = lt_min(splitter->rows - splitter->used, limit - *rows);
    const int64_t so_far = *rows + count;
    const int64_t expected =
        limit == ALL_ROWS ? expect_rows(&splitter->window.input.bytes.raw, so_far) : 2 * so_far;
    LT_TRY(lt_fill_columns(splitter, count, *rows, lt_min(limit, expected)));
    splitter->used += count;
    *rows = so_far;
  }
  return LT_OK;
}

// Reads again for any column that has been reset, has turned out to be text, or was met late.
static lt_status catch_up(lt_splitter *splitter, int64_t limit, int64_t rows) {
  bool behind = false;
  for (int64_t k = 0; k < splitter->column_count; k++) {
    lt_field_column *column = &splitter->columns[k];
    if (column->kind == LT_COLUMN_LATE_TEXT) lt_field_column_reset(column, LT_COLUMN_TEXT);
    behind |= column->kind != LT_COLUMN_SKIPPED && column->rows < rows;
  }
  if (!behind) return LT_OK;
  int64_t again;
  LT_TRY(lt_split_from_start(splitter));
  LT_TRY(read_rows(splitter, limit, &again));
  if (again != rows) return lt_fail("it changed while it was being read");
  return catch_up(splitter, limit, rows);
}

static lt_status infer(lt_splitter *splitter, int64_t limit, int64_t *rows) {
  LT_TRY(read_rows(splitter, limit, rows));
  LT_TRY(catch_up(splitter, limit, *rows));
  splitter->format->review(splitter);
  LT_TRY(catch_up(splitter, limit, *rows));
  return lt_find_strays(splitter);
}

static lt_status finish_columns(const void *job, int64_t begin, int64_t end) {
  const lt_splitter *splitter = job;
  for (int64_t k = begin; k < end; k++) LT_TRY(lt_field_column_finish(&splitter->columns[k]));
  return LT_OK;
}

static lt_status finish(const lt_splitter *splitter, int64_t rows) {
  return lt_parallel_for(splitter->column_count, lt_grain(rows), finish_columns, splitter);
}

lt_status lt_fields_read(lt_splitter *splitter, int64_t *rows) {
  LT_TRY(infer(splitter, ALL_ROWS, rows));
  return finish(splitter, *rows);
}

lt_status lt_fields_fix_types(lt_splitter *splitter, int64_t *rows) {
  LT_TRY(infer(splitter, LT_ROWS_THAT_FIX_TYPES, rows));
  for (int64_t k = 0; k < splitter->column_count; k++)
    lt_field_column_settle(&splitter->columns[k]);
  splitter->is_settled = true;
  splitter->window.input.bytes.raw.is_last_pass = true;
  return lt_split_from_start(splitter);
}

lt_status lt_fields_read_some(lt_splitter *splitter, int64_t limit, int64_t *rows) {
  for (int64_t k = 0; k < splitter->column_count; k++)
    lt_field_column_reset(&splitter->columns[k], splitter->columns[k].kind);
  LT_TRY(read_rows(splitter, limit, rows));
  return finish(splitter, *rows);
}
