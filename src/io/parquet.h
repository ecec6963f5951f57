// Reads a Parquet file into columns, through DuckDB.
#pragma once

#include "frame/column.h"
#include "io/duckdb.h"

// Initialise with LT_NO_PARQUET_READER, and close even after a failure.
typedef struct {
  int file;
  void *database, *connection, *statement, *chunk;
  lt_duck_result result;
  int64_t used; // of the chunk's rows
  bool at_end;
  lt_builder *columns;
  int64_t column_count;
} lt_parquet_reader;

#define LT_NO_PARQUET_READER                                                                       \
  { .file = -1 }

// Gives the count of the file's columns, whose names last until some are chosen.
lt_status lt_parquet_open(lt_parquet_reader *reader, const char *path, int64_t *count);
const char *lt_parquet_name(lt_parquet_reader *reader, int64_t place);

// By their places, from 0. There is at least one.
lt_status lt_parquet_choose(lt_parquet_reader *reader, const int64_t *places, int64_t count);

// Reads up to `limit` more rows into the columns, and leaves them to be finished.
lt_status lt_parquet_read(lt_parquet_reader *reader, int64_t limit, int64_t *rows);

void lt_parquet_close(lt_parquet_reader *reader);
