// DuckDB is given the tables as one Arrow stream, whose batches it shares between its threads. The
// columns' names are in that stream, and so never in the SQL.
#include "io/parquet/write.h"

#include <errno.h>
#include <stdio.h>

#include "base/interrupt.h"
#include "base/pool.h"
#include "io/exchange/arrow.h"
#include "io/parquet/duckdb.h"
#include "io/stream/output.h"

// What the stream gives. Initialise to {0}.
typedef struct {
  lt_arrow_stream *parts; // one for each table
  int64_t count, next;
  lt_arrow_schema schema;
} batches;

static void release_batches(batches *b) {
  for (int64_t k = 0; k < b->count; k++) b->parts[k].release(&b->parts[k]);
  if (b->schema.release) b->schema.release(&b->schema);
  lt_release(b->parts);
}

// The strings of a column of text or tokens, or NULL.
static lt_arrow_schema *strings_in(const lt_arrow_schema *column) {
  return column->n_children > 0 ? column->children[0]->dictionary : column->dictionary;
}

// A column is binary if any part of it is not UTF-8.
static lt_status add_schema(batches *b, lt_arrow_stream *part) {
  lt_arrow_schema own;
  if (part->get_schema(part, &own) != 0) return lt_fail(LT_NO_MEMORY);
  if (!b->schema.release) {
    b->schema = own;
    return LT_OK;
  }
  for (int64_t k = 0; k < own.n_children; k++) {
    const lt_arrow_schema *strings = strings_in(own.children[k]);
    if (strings && strings->format[0] == 'Z') strings_in(b->schema.children[k])->format = "Z";
  }
  own.release(&own);
  return LT_OK;
}

static lt_status export_tables(batches *b, const lt_table *tables, int64_t count) {
  LT_ALLOC(b->parts, count);
  for (int64_t k = 0; k < count; k++) {
    LT_TRY(lt_arrow_export(&b->parts[k], &tables[k], LT_TO_STORE));
    b->count++;
    LT_TRY(add_schema(b, &b->parts[k]));
  }
  return LT_OK;
}

// DuckDB only borrows the stream and its schema.
static void keep_schema(lt_arrow_schema *schema) { schema->release = NULL; }
static void keep_stream(lt_arrow_stream *stream) { (void)stream; }

static int get_schema(lt_arrow_stream *stream, lt_arrow_schema *out) {
  *out = ((batches *)stream->private_data)->schema;
  out->release = keep_schema;
  return 0;
}

static int get_next(lt_arrow_stream *stream, lt_arrow_array *out) {
  batches *b = stream->private_data;
  *out = (lt_arrow_array){0};
  if (lt_check_interrupt() != LT_OK) return EINTR;
  if (b->next == b->count) return 0;
  lt_arrow_stream *part = &b->parts[b->next++];
  return part->get_next(part, out);
}

static const char *get_last_error(lt_arrow_stream *stream) {
  (void)stream;
  return lt_message();
}

// The file's descriptor makes the view's name unique in the shared database.
static lt_status copy_rows(batches *b, int file) {
  lt_arrow_stream stream = {get_schema, get_next, get_last_error, keep_stream, b};
  __attribute__((cleanup(lt_duck_close))) lt_duck_session session = {0};
  char view[32], sql[160];
  snprintf(view, sizeof view, "rows_for_%d", file);
  LT_TRY(lt_duck_open(&session, file, (int)lt_min(lt_threads(), b->count)));
  if (lt_duckdb.arrow_scan(session.connection, view, &stream) != 0)
    return lt_fail("DuckDB refused its columns");
  snprintf(sql, sizeof sql, "COPY %s TO '/dev/fd/%d' (FORMAT parquet, USE_TMP_FILE false)", view,
           file);
  const lt_status status = lt_duck_run(&session, sql);
  snprintf(sql, sizeof sql, "DROP VIEW %s", view);
  lt_duckdb.query(session.connection, sql, NULL);
  return status == LT_OK ? LT_OK : lt_fail("cannot write it: %s", lt_message());
}

static void close_spool(FILE **spool) {
  if (*spool) fclose(*spool);
}

// DuckDB opens the file anew, which would empty a log that standard output is appending to.
static lt_status copy_rows_to_stream(batches *b, lt_output *output) {
  __attribute__((cleanup(close_spool))) FILE *spool = tmpfile();
  if (!spool) return lt_fail_system("make a temporary file for it");
  LT_TRY(copy_rows(b, fileno(spool)));
  rewind(spool);
  char buffer[1 << 16];
  size_t count;
  while ((count = fread(buffer, 1, sizeof buffer, spool)) > 0)
    LT_TRY(lt_output_write(output, buffer, (int64_t)count));
  return ferror(spool) ? lt_fail_system("read its temporary file") : LT_OK;
}

lt_status lt_parquet_write(const char *path, const lt_table *tables, int64_t count) {
  __attribute__((cleanup(release_batches))) batches b = {0};
  LT_SCOPED_OUTPUT lt_output output = LT_NO_OUTPUT;
  LT_TRY(export_tables(&b, tables, count));
  LT_TRY(lt_output_open(&output, path));
  LT_TRY(output.is_stream ? copy_rows_to_stream(&b, &output) : copy_rows(&b, output.descriptor));
  return lt_output_commit(&output);
}
