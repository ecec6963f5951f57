// DuckDB shares a file between its threads only by groups of rows, and most files have few. So each
// of our threads streams a query of its own, for some of the columns. If those are few, the rows
// are cut into parts too.
#include "io/parquet/read.h"

#include <stdio.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/pool.h"
#include "frame/number.h"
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
  reader->part_count = 1;
  LT_TRY(lt_parquet_read_schema(session, schema, reader->file_column_count, &reader->counts));
  for (int64_t k = 0; k < count; k++) {
    reader->plans[k] = schema[places[k]];
    reader->plans[k].use = uses[k];
    if (lt_parquet_plan(session, &reader->plans[k], places[k], &reader->columns[k]) != LT_OK)
      return lt_fail("column \"%s\" %s", names[k].chars, lt_message());
  }
  return LT_OK;
}

static lt_status add_parts(lt_parquet_reader *reader, int64_t parts) {
  const int64_t columns = reader->column_count;
  LT_TRY(lt_resize(&reader->columns, columns, parts * columns, sizeof *reader->columns));
  LT_TRY(lt_resize(&reader->lengths, columns, parts * columns, sizeof *reader->lengths));
  for (int64_t k = columns; k < parts * columns; k++) {
    reader->columns[k] = reader->columns[k % columns];
    reader->lengths[k] = reader->lengths[k % columns];
  }
  reader->part_count = parts;
  return LT_OK;
}

// More lanes than threads even out columns of different costs. But each lane reads the footer
// again, which takes long in a wide file.
static lt_status make_lanes(lt_parquet_reader *reader, bool reads_all) {
  enum { VALUES_FOR_A_LANE = 1 << 16, FEW_COLUMNS = 64, LANES_FOR_A_THREAD = 4 };
  const int64_t columns = reader->column_count;
  int64_t wanted = lt_threads();
  if (wanted > 1 && columns <= FEW_COLUMNS) wanted *= LANES_FOR_A_THREAD;
  wanted = lt_min(wanted, 1 + lt_capped_mul(reader->counts.rows, columns) / VALUES_FOR_A_LANE);
  const int64_t sets = lt_min(columns, wanted);
  const int64_t parts = lt_min(lt_min(wanted / sets, lt_threads()), reader->counts.groups);
  if (parts > 1 && reads_all && reader->has_row_numbers) LT_TRY(add_parts(reader, parts));
  LT_ALLOC(reader->lanes, sets * reader->part_count);
  for (int64_t k = 0; k < sets; k++) {
    const int64_t first = columns * k / sets;
    const int64_t count = columns * (k + 1) / sets - first;
    for (int64_t part = 0; part < reader->part_count; part++)
      reader->lanes[reader->lane_count++] =
          (lt_parquet_lane){.first = first, .count = count, .part = part};
  }
  return LT_OK;
}

// A condition on the row's number skips whole groups of rows unread, which OFFSET does not.
static lt_phrase source_of(const lt_parquet_reader *reader, int64_t part) {
  if (reader->part_count == 1) return (lt_phrase){" FROM read_parquet($1)"};
  const int64_t part_rows = reader->counts.rows / reader->part_count;
  lt_phrase sql = {" FROM read_parquet($1, file_row_number = true)"};
  lt_phrase_add(&sql, " WHERE file_row_number >= %" PRId64, part * part_rows);
  if (part + 1 < reader->part_count)
    lt_phrase_add(&sql, " AND file_row_number < %" PRId64, (part + 1) * part_rows);
  return sql;
}

static lt_status start_lane(const lt_parquet_reader *reader, lt_parquet_lane *lane) {
  const lt_phrase source = source_of(reader, lane->part);
  LT_SCOPED char *sql = NULL;
  LT_ALLOC(sql,
           lane->count * (sizeof reader->plans->expression + sizeof "SELECT ") + sizeof source);
  char *end = sql;
  for (int64_t k = 0; k < lane->count; k++)
    end += sprintf(end, "%s %s", k ? "," : "SELECT", reader->plans[lane->first + k].expression);
  memcpy(end, source.chars, sizeof source);
  lane->has_started = true;
  LT_TRY(lt_duck_open(&lane->session, reader->file, 1));
  return lt_duck_query(&lane->session, sql);
}

static lt_parquet_target target_of(const lt_parquet_reader *reader, int64_t part, int64_t column) {
  const int64_t k = part * reader->column_count + column;
  return (lt_parquet_target){&reader->plans[column], &reader->columns[k], &reader->lengths[k]};
}

static lt_status take_rows(const lt_parquet_reader *reader, lt_parquet_lane *lane, int64_t count) {
  lt_duck_session *session = &lane->session;
  for (int64_t k = 0; k < lane->count; k++) {
    const lt_parquet_target target = target_of(reader, lane->part, lane->first + k);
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
  int64_t rows = lt_min(lt_min(limit, reader->counts.rows), likely);
  if (lane->part > 0)
    rows = rows / reader->part_count + reader->part_count; // the first takes them all
  for (int64_t k = lane->first; k < lane->first + lane->count; k++) {
    const lt_parquet_target target = target_of(reader, lane->part, k);
    LT_TRY(lt_builder_reserve(target.plan->item_type ? target.lengths : target.values, rows));
  }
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

static lt_status join_parts(const void *job, int64_t begin, int64_t end) {
  const lt_parquet_reader *reader = job;
  for (int64_t k = begin; k < end; k++) {
    const lt_parquet_target whole = target_of(reader, 0, k);
    for (int64_t part = 1; part < reader->part_count; part++) {
      const lt_parquet_target later = target_of(reader, part, k);
      LT_TRY(lt_builder_absorb(whole.values, later.values));
      if (whole.plan->item_type) LT_TRY(lt_builder_absorb(whole.lengths, later.lengths));
    }
  }
  return LT_OK;
}

// Gives -1 if the lanes of a part disagree.
static int64_t rows_read(const lt_parquet_reader *reader) {
  int64_t rows = 0;
  for (int64_t k = 0; k < reader->lane_count; k++) {
    const lt_parquet_lane *lane = &reader->lanes[k];
    if (lane->rows != reader->lanes[lane->part].rows) return -1;
    if (lane->first == 0) rows += lane->rows;
  }
  return rows;
}

static void reset_columns(const lt_parquet_reader *reader) {
  for (int64_t k = 0; k < reader->part_count * reader->column_count; k++) {
    lt_builder_reset(&reader->columns[k]);
    lt_builder_reset(&reader->lengths[k]);
  }
}

lt_status lt_parquet_read(lt_parquet_reader *reader, int64_t limit, int64_t *rows) {
  if (reader->session.process != getpid())
    return lt_fail("it was opened before a fork; open it again");
  reset_columns(reader);
  if (!reader->lanes) LT_TRY(make_lanes(reader, limit == INT64_MAX));
  LT_TRY(lt_parallel_for(reader->lane_count, 1, read_lanes, &(read_job){reader, limit}));
  *rows = rows_read(reader);
  if (*rows < lt_min(limit, reader->counts.rows))
    return lt_fail("cannot read it as Parquet: it has fewer rows than it says");
  reader->counts.rows = lt_max(reader->counts.rows - *rows, 0);
  return reader->part_count == 1 ? LT_OK
                                 : lt_parallel_for(reader->column_count, 1, join_parts, reader);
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
