// Numbers are stored first, a block at a time, so that any count of columns keeps the threads busy.
// What that leaves is added with a task for each column: text, and numbers that may change their
// column's type.
#include "io/fields/filling.h"

#include <stdatomic.h>

#include "base/pool.h"
#include "io/fields/adding.h"

// In a file of over twice as many columns, a block has so few rows that threads would fight over
// the cache lines that they store to. So the columns are shared out, and not the blocks.
enum { COLUMNS_IN_A_TASK = 128 };

typedef struct {
  const lt_splitter *splitter;
  int64_t rows_before, count, expected_rows;
  struct {
    int64_t skipped, count; // of the block's rows
    int64_t row;            // in the columns, of the first to be added
  } parts[LT_BLOCKS];
  atomic_bool *is_stored; // for each column: every block has stored its rows, or may yet
} filling;

static void find_parts(filling *job) {
  int64_t to_skip = job->splitter->used;
  int64_t added = 0;
  for (int b = 0; b < job->splitter->block_count; b++) {
    const int64_t rows = job->splitter->blocks[b].rows;
    job->parts[b].skipped = lt_min(to_skip, rows);
    job->parts[b].count = lt_min(job->count - added, rows - job->parts[b].skipped);
    job->parts[b].row = job->rows_before + added;
    to_skip -= job->parts[b].skipped;
    added += job->parts[b].count;
  }
}

static lt_field_run run_of(const filling *job, int64_t b, int64_t column) {
  const lt_block *block = &job->splitter->blocks[b];
  const lt_split_field *fields = block->fields + column * block->stride + job->parts[b].skipped;
  return (lt_field_run){&job->splitter->rules, block->bytes, fields, block->items,
                        job->parts[b].count};
}

static bool is_due(const filling *job, const lt_field_column *column) {
  return lt_takes_fields(column) && column->rows == job->rows_before;
}

static void store_block(const filling *job, int64_t b, int64_t first_column, int64_t end_column) {
  for (int64_t k = first_column; k < end_column; k++) {
    if (!job->is_stored[k]) continue;
    const lt_field_run run = run_of(job, b, k);
    if (!lt_store_familiar(&job->splitter->columns[k], &run, job->parts[b].row))
      job->is_stored[k] = false;
  }
}

static lt_status store_some_blocks(const void *argument, int64_t begin, int64_t end) {
  const filling *job = argument;
  for (int64_t b = begin; b < end; b++) store_block(job, b, 0, job->splitter->column_count);
  return LT_OK;
}

static lt_status store_some_columns(const void *argument, int64_t begin, int64_t end) {
  const filling *job = argument;
  for (int64_t b = 0; b < job->splitter->block_count; b++) store_block(job, b, begin, end);
  return LT_OK;
}

static lt_status store_numbers(const filling *job) {
  const lt_splitter *splitter = job->splitter;
  bool has_any = false;
  for (int64_t k = 0; k < splitter->column_count; k++) {
    lt_field_column *column = &splitter->columns[k];
    const bool suits = is_due(job, column) && lt_has_familiar_values(column);
    atomic_init(&job->is_stored[k], suits);
    if (suits) LT_TRY(lt_field_column_reserve(column, job->count, job->expected_rows));
    has_any |= suits;
  }
  if (!has_any) return LT_OK;
  if (splitter->column_count > 2 * COLUMNS_IN_A_TASK)
    return lt_parallel_for(splitter->column_count, COLUMNS_IN_A_TASK, store_some_columns, job);
  const int64_t block_fields = job->count * splitter->column_count / splitter->block_count;
  return lt_parallel_for(splitter->block_count, lt_grain(64 * block_fields), store_some_blocks,
                         job);
}

static lt_status add_blocks(const filling *job, lt_field_column *column, int64_t k) {
  LT_TRY(lt_field_column_reserve(column, job->count, job->expected_rows));
  if (column->rows > 0)
    LT_TRY(lt_pool_expect(&column->strings, (double)column->capacity / (double)column->rows));
  for (int b = 0; b < job->splitter->block_count && lt_takes_fields(column); b++) {
    const lt_field_run run = run_of(job, b, k);
    if (lt_add_fields(column, &run) == LT_OK) continue;
    if (!column->has_misfit) return LT_ERROR;
    const int64_t row = job->splitter->used + (column->rows - job->rows_before);
    return lt_fail("line %" PRId64 ", %s", lt_line_of_row(job->splitter, row), lt_message());
  }
  return LT_OK;
}

static lt_status add_to_column(const filling *job, lt_field_column *column, int64_t k) {
  LT_TRY(add_blocks(job, column, k));
  if (column->kind != LT_COLUMN_LATE_TEXT || job->rows_before > 0) return LT_OK;
  // All its fields are still in the window, so it need not wait for a second pass.
  column->kind = LT_COLUMN_TEXT;
  return add_blocks(job, column, k);
}

static lt_status add_to_columns(const void *argument, int64_t begin, int64_t end) {
  const filling *job = argument;
  for (int64_t k = begin; k < end; k++) {
    lt_field_column *shared = &job->splitter->columns[k];
    if (job->is_stored[k]) {
      shared->rows += job->count;
    } else if (is_due(job, shared)) {
      lt_field_column column = *shared; // neighbours would fight over its cache line
      const lt_status status = add_to_column(job, &column, k);
      *shared = column;
      LT_TRY(status);
    }
  }
  return LT_OK;
}

lt_status lt_fill_columns(lt_splitter *splitter, int64_t count, int64_t rows_before,
                          int64_t expected_rows) {
  LT_SCOPED atomic_bool *is_stored = NULL;
  LT_ALLOC(is_stored, splitter->column_count);
  filling job = {splitter, rows_before, count, expected_rows, .is_stored = is_stored};
  find_parts(&job);
  LT_TRY(store_numbers(&job));
  return lt_parallel_for(splitter->column_count, lt_grain(32 * count), add_to_columns, &job);
}
