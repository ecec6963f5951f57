// What is the same for every format.
#include "io/fields/splitter.h"

lt_status lt_check_density(const lt_splitter *splitter, int64_t rows, int64_t columns) {
  enum { FREE_FIELDS = 1 << 24, FIELDS_FOR_EACH_BYTE = 64 };
  const int64_t bytes = splitter->window.dropped + splitter->window.size;
  const int64_t fields = lt_capped_mul(splitter->rows_passed + rows, columns);
  if (fields <= FREE_FIELDS + FIELDS_FOR_EACH_BYTE * bytes) return LT_OK;
  return lt_fail("it has %" PRId64 " columns or more, and its rows leave nearly all of them out; "
                 "that is over %d gaps for each byte",
                 columns, FIELDS_FOR_EACH_BYTE);
}

int64_t lt_line_of_row(const lt_splitter *splitter, int64_t row) {
  int block = 0;
  while (row >= splitter->blocks[block].rows) {
    row -= splitter->blocks[block].rows;
    block++;
  }
  return splitter->format->line_of(splitter, block, row);
}

static void forget_rows(lt_splitter *splitter) {
  splitter->block_count = 0;
  splitter->rows = 0;
  splitter->used = 0;
}

lt_status lt_split_next(lt_splitter *splitter) {
  splitter->rows_passed += splitter->rows;
  forget_rows(splitter);
  return splitter->format->split(splitter);
}

lt_status lt_split_from_start(lt_splitter *splitter) {
  splitter->rows_passed = 0;
  forget_rows(splitter);
  return splitter->format->restart(splitter);
}

void lt_splitter_close(lt_splitter *splitter) {
  for (int64_t k = 0; k < splitter->column_count; k++)
    lt_field_column_reset(&splitter->columns[k], LT_COLUMN_SKIPPED);
  lt_release(splitter->columns);
  lt_missing_release(&splitter->rules.missing);
  lt_window_close(&splitter->window);
}
