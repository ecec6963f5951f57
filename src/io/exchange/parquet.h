// Reads a Parquet file into columns, through DuckDB.
#pragma once

#include "io/exchange/parquet_column.h"

// Initialise with LT_NO_PARQUET_READER, and close even after a failure.
typedef struct {
  lt_duck_session session;
  int64_t file_column_count;
  bool has_row_numbers; // DuckDB can number its rows, since no column has the name that it uses

  // For each column that was chosen.
  lt_parquet_column *plans;
  lt_builder *columns;
  int64_t column_count;

  // The rows are asked for a window at a time.
  int64_t window_start, window_rows; // in the file
  int64_t taken_rows, taken_bytes;   // of this window, so far
  bool at_end;
} lt_parquet_reader;

#define LT_NO_PARQUET_READER                                                                       \
  { .session = LT_NO_DUCK_SESSION }

// Gives the count of the file's columns, whose names last until some are chosen.
lt_status lt_parquet_open(lt_parquet_reader *reader, const char *path, int64_t *count);
const char *lt_parquet_name(lt_parquet_reader *reader, int64_t place);

// By their places, from 0. There is at least one. For `quantities`, see lt_parquet_column.
lt_status lt_parquet_choose(lt_parquet_reader *reader, const int64_t *places,
                            const bool *quantities, int64_t count);

// Reads up to `limit` more rows into the columns, and leaves them to be finished.
lt_status lt_parquet_read(lt_parquet_reader *reader, int64_t limit, int64_t *rows);

void lt_parquet_close(lt_parquet_reader *reader);
