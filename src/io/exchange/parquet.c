// DuckDB's stable interface computes a whole result before it gives any. So, to stay in bounded
// memory, each query asks for one window of the rows.
#include "io/exchange/parquet.h"

#include <stdio.h>
#include <string.h>

#include "base/interrupt.h"
#include "frame/number.h"

enum { FIRST_WINDOW_ROWS = 1 << 13, WINDOW_BYTES = 64 << 20 };

lt_status lt_parquet_open(lt_parquet_reader *reader, const char *path, int64_t *count) {
  LT_TRY(lt_duck_open(&reader->session, path));
  LT_TRY(lt_duck_query(&reader->session, "SELECT * FROM read_parquet($1) LIMIT 0"));
  *count = reader->file_column_count = (int64_t)lt_duckdb.column_count(&reader->session.result);
  reader->has_row_numbers = true;
  for (int64_t place = 0; place < *count; place++) {
    const char *name = lt_parquet_name(reader, place);
    if (lt_is_word(name, strlen(name), "file_row_number")) reader->has_row_numbers = false;
  }
  return LT_OK;
}

const char *lt_parquet_name(lt_parquet_reader *reader, int64_t place) {
  return lt_duckdb.column_name(&reader->session.result, place);
}

// What the first query showed of a column, kept while planning runs others.
typedef struct {
  int type;
  char name[81];
} first_look;

lt_status lt_parquet_choose(lt_parquet_reader *reader, const int64_t *places,
                            const bool *quantities, int64_t count) {
  LT_SCOPED first_look *looks = NULL;
  LT_SCOPED lt_parquet_column *schema = NULL;
  LT_ALLOC(looks, count);
  LT_ALLOC(schema, reader->file_column_count);
  LT_ALLOC(reader->plans, count);
  LT_ALLOC(reader->columns, count);
  for (int64_t k = 0; k < count; k++) {
    looks[k].type = lt_duckdb.column_type(&reader->session.result, places[k]);
    snprintf(looks[k].name, sizeof looks[k].name, "%s", lt_parquet_name(reader, places[k]));
    reader->columns[k] = (lt_builder){0};
  }
  reader->column_count = count;
  LT_TRY(lt_parquet_read_schema(&reader->session, schema, reader->file_column_count));
  for (int64_t k = 0; k < count; k++) {
    reader->plans[k] = schema[places[k]];
    reader->plans[k].is_quantity = quantities[k];
    if (lt_parquet_plan(&reader->session, &reader->plans[k], places[k], looks[k].type,
                        &reader->columns[k]) != LT_OK)
      return lt_fail("column \"%s\" %s", looks[k].name, lt_message());
  }
  return LT_OK;
}

// A condition on the row's number skips whole groups of rows unread, which OFFSET does not.
static void write_source(char *sql, const lt_parquet_reader *reader) {
  const int64_t start = reader->window_start, rows = reader->window_rows;
  if (reader->has_row_numbers)
    sprintf(sql,
            " FROM read_parquet($1, file_row_number = true) WHERE file_row_number >= %" PRId64
            " AND file_row_number < %" PRId64,
            start, start + rows);
  else
    sprintf(sql, " FROM read_parquet($1) LIMIT %" PRId64 " OFFSET %" PRId64, rows, start);
}

static lt_status query_window(lt_parquet_reader *reader) {
  enum { ROOM_FOR_SOURCE = 256 };
  LT_SCOPED char *sql = NULL;
  LT_ALLOC(sql, reader->column_count * (sizeof reader->plans->expression + 2) + ROOM_FOR_SOURCE);
  char *end = sql;
  for (int64_t k = 0; k < reader->column_count; k++)
    end += sprintf(end, "%s %s", k ? "," : "SELECT", reader->plans[k].expression);
  write_source(end, reader);
  return lt_duck_query(&reader->session, sql);
}

// Its size goes by the rows of the last one. A caller that holds many rows can afford a larger
// window, which DuckDB shares out on its threads better.
static lt_status next_window(lt_parquet_reader *reader, int64_t rows_held) {
  reader->window_start += reader->window_rows;
  if (reader->window_rows == 0) {
    reader->window_rows = FIRST_WINDOW_ROWS;
  } else {
    const int64_t row_bytes = lt_ceil_div(reader->taken_bytes, reader->taken_rows);
    reader->window_rows = lt_max(lt_ceil_div(WINDOW_BYTES, row_bytes), rows_held / 4);
  }
  reader->taken_rows = reader->taken_bytes = 0;
  return query_window(reader);
}

static lt_status take_rows(lt_parquet_reader *reader, int64_t count) {
  lt_duck_session *session = &reader->session;
  for (int64_t k = 0; k < reader->column_count; k++) {
    void *vector = lt_duckdb.data_chunk_get_vector(session->chunk, k);
    LT_TRY(lt_parquet_add(&reader->columns[k], &reader->plans[k], vector, session->next_row, count,
                          &reader->taken_bytes));
  }
  session->next_row += count;
  reader->taken_rows += count;
  return LT_OK;
}

lt_status lt_parquet_read(lt_parquet_reader *reader, int64_t limit, int64_t *rows) {
  for (int64_t k = 0; k < reader->column_count; k++) lt_builder_reset(&reader->columns[k]);
  *rows = 0;
  while (*rows < limit && !reader->at_end) {
    LT_TRY(lt_check_interrupt());
    if (reader->taken_rows == reader->window_rows) LT_TRY(next_window(reader, *rows));
    const int64_t count = lt_min(lt_duck_rows_ready(&reader->session), limit - *rows);
    reader->at_end = count == 0;
    if (count > 0) LT_TRY(take_rows(reader, count));
    *rows += count;
  }
  return LT_OK;
}

void lt_parquet_close(lt_parquet_reader *reader) {
  for (int64_t k = 0; k < reader->column_count; k++) lt_builder_reset(&reader->columns[k]);
  lt_release(reader->columns);
  lt_release(reader->plans);
  lt_duck_close(&reader->session);
}
