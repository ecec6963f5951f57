// DuckDB shares a file between its threads only by groups of rows, and most files have few. So each
// of our threads streams a query of its own, for some of the columns.
#include "io/parquet/read.h"

#include <stdio.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/pool.h"
#include "io/parquet/vector.h"
#include "io/stream/file.h"
#include "io/stream/signature.h"

// DuckDB would say only that its last bytes are wrong.
static lt_status check_start(int file) {
  char start[LT_SIGNATURE_BYTES];
  int64_t size;
  LT_TRY(lt_read_bytes(file, start, sizeof start, &size));
  if (size >= 3 && memcmp(start, "PAR", 3) == 0) return LT_OK;
  const lt_packing packing = lt_packing_of(start, size);
  if (packing != LT_UNPACKED)
    return lt_fail("it is packed with %s; unpack it first, if it is Parquet inside",
                   lt_packing_name(packing));
  const char *kind = lt_binary_kind(start, size);
  return lt_fail("it is %s", kind ? kind : "not a Parquet file");
}

lt_status lt_parquet_open(lt_parquet_reader *reader, const char *path, int64_t *count) {
  LT_TRY(lt_open_regular(&reader->file, &reader->file_size, path));
  LT_TRY(check_start(reader->file));
  LT_TRY(lt_duck_open(&reader->session, reader->file, 1));
  LT_TRY(lt_duck_query(&reader->session, "SELECT * FROM read_parquet($1) LIMIT 0"));
  *count = reader->file_column_count = (int64_t)lt_duckdb.column_count(&reader->session.result);
  return LT_OK;
}

const char *lt_parquet_name(lt_parquet_reader *reader, int64_t place) {
  return lt_duckdb.column_name(&reader->session.result, place);
}

// Each lane reads the footer again, so a wide file gets no more than there are threads.
static lt_status make_lanes(lt_parquet_reader *reader) {
  enum { VALUES_FOR_A_LANE = 1 << 16, FEW_COLUMNS = 64, LANES_FOR_A_THREAD = 4 };
  const int64_t columns = reader->column_count;
  const int64_t wanted = (int64_t)lt_threads() * (columns <= FEW_COLUMNS ? LANES_FOR_A_THREAD : 1);
  const int64_t worthwhile = 1 + lt_capped_mul(reader->rows_left, columns) / VALUES_FOR_A_LANE;
  const int64_t count = lt_threads() == 1 ? 1 : lt_min(columns, lt_min(wanted, worthwhile));
  LT_ALLOC(reader->lanes, count);
  for (int64_t k = 0; k < count; k++) {
    const int64_t first = columns * k / count;
    reader->lanes[k] =
        (lt_parquet_lane){.first = first, .count = columns * (k + 1) / count - first};
  }
  reader->lane_count = count;
  return LT_OK;
}

// Kept while planning runs other queries.
typedef struct {
  char chars[81];
} short_name;

lt_status lt_parquet_choose(lt_parquet_reader *reader, const int64_t *places,
                            const lt_parquet_use *uses, int64_t count) {
  lt_duck_session *session = &reader->session;
  LT_SCOPED short_name *names = NULL;
  LT_SCOPED lt_parquet_column *schema = NULL;
  LT_ALLOC(names, count);
  LT_ALLOC(schema, reader->file_column_count);
  LT_ALLOC(reader->plans, count);
  LT_ALLOC(reader->columns, count);
  LT_ALLOC(reader->lengths, count);
  lt_parquet_note_types(session, schema, reader->file_column_count);
  for (int64_t k = 0; k < count; k++) {
    snprintf(names[k].chars, sizeof names[k].chars, "%s", lt_parquet_name(reader, places[k]));
    reader->columns[k] = (lt_builder){0};
    reader->lengths[k] =
        (lt_builder){.dtype = schema[places[k]].item_type ? LT_INT64 : LT_NO_DTYPE};
  }
  reader->column_count = count;
  LT_TRY(lt_parquet_read_schema(session, schema, reader->file_column_count, &reader->rows_left));
  reader->rows_left = lt_max(reader->rows_left, 0);
  for (int64_t k = 0; k < count; k++) {
    reader->plans[k] = schema[places[k]];
    reader->plans[k].use = uses[k];
    if (lt_parquet_plan(session, &reader->plans[k], places[k], &reader->columns[k]) != LT_OK)
      return lt_fail("column \"%s\" %s", names[k].chars, lt_message());
  }
  return make_lanes(reader);
}

static lt_status start_lane(const lt_parquet_reader *reader, lt_parquet_lane *lane) {
  static const char source[] = " FROM read_parquet($1)";
  LT_SCOPED char *sql = NULL;
  LT_ALLOC(sql,
           lane->count * (sizeof reader->plans->expression + sizeof "SELECT ") + sizeof source);
  char *end = sql;
  for (int64_t k = 0; k < lane->count; k++)
    end += sprintf(end, "%s %s", k ? "," : "SELECT", reader->plans[lane->first + k].expression);
  memcpy(end, source, sizeof source);
  lane->has_started = true;
  LT_TRY(lt_duck_open(&lane->session, reader->file, 1));
  return lt_duck_query(&lane->session, sql);
}

static lt_status take_rows(const lt_parquet_reader *reader, lt_parquet_lane *lane, int64_t count) {
  lt_duck_session *session = &lane->session;
  for (int64_t k = 0; k < lane->count; k++) {
    const int64_t column = lane->first + k;
    const lt_parquet_target target = {&reader->plans[column], &reader->columns[column],
                                      &reader->lengths[column]};
    void *vector = lt_duckdb.data_chunk_get_vector(session->chunk, k);
    LT_TRY(lt_parquet_add(target, vector, session->next_row, count));
  }
  session->next_row += count;
  lane->rows += count;
  return LT_OK;
}

// A damaged file may claim any count of rows, so room is made at once only for a likely one.
static lt_status reserve_rows(const lt_parquet_reader *reader, const lt_parquet_lane *lane,
                              int64_t limit) {
  enum { LIKELY_VALUES_IN_A_BYTE = 16 };
  const int64_t likely = LIKELY_VALUES_IN_A_BYTE * reader->file_size / reader->column_count;
  const int64_t rows = lt_min(lt_min(limit, reader->rows_left), likely);
  for (int64_t k = lane->first; k < lane->first + lane->count; k++)
    LT_TRY(lt_builder_reserve(
        reader->plans[k].item_type ? &reader->lengths[k] : &reader->columns[k], rows));
  return LT_OK;
}

static lt_status read_lane(const lt_parquet_reader *reader, lt_parquet_lane *lane, int64_t limit) {
  if (!lane->has_started) LT_TRY(start_lane(reader, lane));
  LT_TRY(reserve_rows(reader, lane, limit));
  lane->rows = 0;
  while (lane->rows < limit) {
    int64_t ready;
    LT_TRY(lt_check_interrupt());
    LT_TRY(lt_duck_rows_ready(&lane->session, &ready));
    if (ready == 0) break;
    LT_TRY(take_rows(reader, lane, lt_min(ready, limit - lane->rows)));
  }
  if (lane->rows < limit) lt_duck_close(&lane->session);
  return LT_OK;
}

typedef struct {
  const lt_parquet_reader *reader;
  int64_t limit;
} read_job;

static lt_status read_lanes(const void *argument, int64_t begin, int64_t end) {
  const read_job *job = argument;
  for (int64_t k = begin; k < end; k++)
    LT_TRY(read_lane(job->reader, &job->reader->lanes[k], job->limit));
  return LT_OK;
}

static void reset_columns(const lt_parquet_reader *reader) {
  for (int64_t k = 0; k < reader->column_count; k++) {
    lt_builder_reset(&reader->columns[k]);
    lt_builder_reset(&reader->lengths[k]);
  }
}

lt_status lt_parquet_read(lt_parquet_reader *reader, int64_t limit, int64_t *rows) {
  if (reader->session.process != getpid())
    return lt_fail("it was opened before a fork; open it again");
  reset_columns(reader);
  LT_TRY(lt_parallel_for(reader->lane_count, 1, read_lanes, &(read_job){reader, limit}));
  *rows = reader->lanes[0].rows;
  bool is_whole = *rows >= lt_min(limit, reader->rows_left);
  for (int64_t k = 1; k < reader->lane_count; k++) is_whole &= reader->lanes[k].rows == *rows;
  if (!is_whole) return lt_fail("cannot read it as Parquet: it has fewer rows than it says");
  reader->rows_left = lt_max(reader->rows_left - *rows, 0);
  return LT_OK;
}

void lt_parquet_close(lt_parquet_reader *reader) {
  reset_columns(reader);
  for (int64_t k = 0; k < reader->lane_count; k++) lt_duck_close(&reader->lanes[k].session);
  lt_duck_close(&reader->session);
  lt_release(reader->lanes);
  lt_release(reader->columns);
  lt_release(reader->lengths);
  lt_release(reader->plans);
  lt_close_file(&reader->file);
}
