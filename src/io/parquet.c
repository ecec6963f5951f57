// None of the user's text reaches the SQL: columns go by their place, and the file as a bound
// value.
#include "io/parquet.h"

#include <stdio.h>
#include <string.h>

#include "base/interrupt.h"
#include "base/pool.h"
#include "io/file.h"

// The numbers of duckdb_type that are not simply a dtype.
enum {
  DUCK_DOUBLE = 11,
  DUCK_TIMESTAMP,
  DUCK_DATE,
  DUCK_BLOB = 18,
  DUCK_DECIMAL,
  DUCK_SECONDS,
  DUCK_MILLISECONDS,
  DUCK_NANOSECONDS,
  DUCK_LIST = 24,
  DUCK_STRUCT,
  DUCK_MAP,
  DUCK_UNION = 28,
  DUCK_ZONED = 31,
  DUCK_ARRAY = 33
};

static lt_status fail_with(const char *error) {
  if (!error) error = "DuckDB gave no reason";
  return lt_fail("cannot read it as Parquet: %.*s", (int)lt_min((int64_t)strcspn(error, "\n"), 300),
                 error);
}

// DuckDB may fetch nothing, and leave nothing behind.
static lt_status connect_privately(lt_parquet_reader *reader) {
  char threads[16];
  snprintf(threads, sizeof threads, "%d", lt_threads());
  const char *settings[][2] = {{"autoinstall_known_extensions", "false"},
                               {"autoload_known_extensions", "false"},
                               {"temp_directory", ""},
                               {"threads", threads}};
  void *config = NULL;
  int failed = lt_duckdb.create_config(&config);
  for (int k = 0; k < LT_COUNT_OF(settings) && !failed; k++)
    failed = lt_duckdb.set_config(config, settings[k][0], settings[k][1]);
  failed = failed || lt_duckdb.open_ext(NULL, &reader->database, config, NULL) ||
           lt_duckdb.connect(reader->database, &reader->connection);
  lt_duckdb.destroy_config(&config);
  return failed ? lt_fail("cannot start DuckDB") : LT_OK;
}

static void end_query(lt_parquet_reader *reader) {
  lt_duckdb.destroy_data_chunk(&reader->chunk);
  lt_duckdb.destroy_result(&reader->result);
  lt_duckdb.destroy_prepare(&reader->statement);
}

// DuckDB would take a path for a URL or a pattern, so it is given the file that we have opened.
static lt_status query(lt_parquet_reader *reader, const char *sql) {
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", reader->file);
  end_query(reader);
  if (lt_duckdb.prepare(reader->connection, sql, &reader->statement))
    return fail_with(lt_duckdb.prepare_error(reader->statement));
  if (lt_duckdb.bind_varchar(reader->statement, 1, path) ||
      lt_duckdb.execute_prepared_streaming(reader->statement, &reader->result))
    return fail_with(lt_duckdb.result_error(&reader->result));
  return LT_OK;
}

lt_status lt_parquet_open(lt_parquet_reader *reader, const char *path, int64_t *count) {
  int64_t size;
  LT_TRY(lt_open_regular(&reader->file, &size, path));
  LT_TRY(lt_duckdb_load());
  LT_TRY(connect_privately(reader));
  LT_TRY(query(reader, "SELECT * FROM read_parquet(?) LIMIT 0"));
  *count = (int64_t)lt_duckdb.column_count(&reader->result);
  return LT_OK;
}

const char *lt_parquet_name(lt_parquet_reader *reader, int64_t place) {
  return lt_duckdb.column_name(&reader->result, place);
}

// Sets the column's type, and gives the SQL to put around it; or NULL for a nested one.
static const char *conversion(int type, lt_builder *column, const char **after) {
  static const lt_dtype plain[] = {LT_NO_DTYPE, LT_BOOL,   LT_INT8,    LT_INT16,
                                   LT_INT32,    LT_INT64,  LT_UINT8,   LT_UINT16,
                                   LT_UINT32,   LT_UINT64, LT_FLOAT32, LT_FLOAT64};
  bool is_plain = type >= 1 && type <= DUCK_DOUBLE;
  *column = (lt_builder){is_plain ? plain[type] : LT_INT64, .is_text = false};
  *after = ")";
  switch (type) {
  case DUCK_TIMESTAMP:
  case DUCK_DATE:
  case DUCK_SECONDS:
  case DUCK_MILLISECONDS:
  case DUCK_NANOSECONDS:
  case DUCK_ZONED: return "epoch_us(";
  case DUCK_LIST:
  case DUCK_STRUCT:
  case DUCK_MAP:
  case DUCK_UNION:
  case DUCK_ARRAY: return NULL;
  case DUCK_DECIMAL:
    column->dtype = LT_FLOAT64;
    *after = ")::DOUBLE";
    return "(";
  default:
    column->is_text = !is_plain;
    if (!is_plain && type != DUCK_BLOB) *after = ")::VARCHAR";
    return "(";
  }
}

lt_status lt_parquet_choose(lt_parquet_reader *reader, const int64_t *places, int64_t count) {
  enum { ROOM_PER_COLUMN = 48 };
  LT_SCOPED char *sql = NULL;
  LT_ALLOC(sql, (count + 1) * ROOM_PER_COLUMN);
  LT_ALLOC(reader->columns, count);
  char *end = sql;
  for (int64_t k = 0; k < count; k++) {
    const char *after, *before = conversion(lt_duckdb.column_type(&reader->result, places[k]),
                                            &reader->columns[k], &after);
    if (!before)
      return lt_fail("column \"%.80s\" is nested; leave it out with the option select",
                     lt_parquet_name(reader, places[k]));
    end += sprintf(end, "%s %s#%" PRId64 "%s", k ? "," : "SELECT", before, places[k] + 1, after);
  }
  reader->column_count = count;
  sprintf(end, " FROM read_parquet(?)");
  return query(reader, sql);
}

static lt_status add_vector(lt_builder *column, void *vector, int64_t first, int64_t count) {
  const void *data = lt_duckdb.vector_get_data(vector),
             *validity = lt_duckdb.vector_get_validity(vector);
  if (!column->is_text) return lt_builder_add(column, data, validity, first, count);
  for (int64_t i = first; i < first + count; i++) {
    const lt_duck_string *text = (const lt_duck_string *)data + i;
    size_t length = lt_is_valid(validity, i) ? text->length : 0;
    LT_TRY(lt_builder_add_text(
        column, (lt_string){length <= 12 ? (const char *)text + sizeof text->length : text->pointer,
                            length}));
  }
  return LT_OK;
}

static lt_status next_chunk(lt_parquet_reader *reader) {
  LT_TRY(lt_check_interrupt());
  lt_duckdb.destroy_data_chunk(&reader->chunk);
  reader->chunk = lt_duckdb.fetch_chunk(reader->result);
  reader->used = 0;
  reader->at_end = !reader->chunk;
  const char *error = lt_duckdb.result_error(&reader->result);
  return error ? fail_with(error) : LT_OK;
}

lt_status lt_parquet_read(lt_parquet_reader *reader, int64_t limit, int64_t *rows) {
  for (int64_t k = 0; k < reader->column_count; k++) lt_builder_reset(&reader->columns[k]);
  for (*rows = 0; *rows < limit && !reader->at_end;) {
    int64_t held = reader->chunk ? (int64_t)lt_duckdb.data_chunk_get_size(reader->chunk) : 0;
    int64_t count = lt_min(held - reader->used, limit - *rows);
    for (int64_t k = 0; count > 0 && k < reader->column_count; k++)
      LT_TRY(add_vector(&reader->columns[k], lt_duckdb.data_chunk_get_vector(reader->chunk, k),
                        reader->used, count));
    reader->used += count;
    *rows += count;
    if (count == 0) LT_TRY(next_chunk(reader));
  }
  return LT_OK;
}

void lt_parquet_close(lt_parquet_reader *reader) {
  for (int64_t k = 0; k < reader->column_count; k++) lt_builder_reset(&reader->columns[k]);
  lt_release(reader->columns);
  if (reader->database) {
    end_query(reader);
    lt_duckdb.disconnect(&reader->connection);
    lt_duckdb.close(&reader->database);
  }
  lt_close_file(&reader->file);
}
