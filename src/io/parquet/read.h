// Reads a Parquet file into columns, through DuckDB.
#pragma once

#include "io/parquet/column.h"

// One query, for some of the columns in one part of the rows.
typedef struct {
  lt_duck_session session;
  int64_t first, count; // among the chosen columns
  int64_t part;
  bool has_started;
  int64_t rows; // that it gave in the last read
} lt_parquet_lane;

// Initialise with LT_NO_PARQUET_READER, and close even after a failure.
typedef struct {
  int file;
  int64_t file_size, file_column_count;
  lt_parquet_counts counts; // its rows are those that are left
  bool has_row_numbers;     // DuckDB can number its rows, since no column has the name that it uses
  lt_duck_session session;

  // For each column that was chosen.
  lt_parquet_column *plans;
  lt_builder *columns;
  lt_builder *lengths; // of its lists, as int64; the others' have no dtype
  int64_t column_count;

  // From the first read. `columns` and `lengths` then go on, with a set for each later part.
  int64_t part_count;
  lt_parquet_lane *lanes;
  int64_t lane_count;
} lt_parquet_reader;

#define LT_NO_PARQUET_READER                                                                       \
  { .file = -1 }

// Gives the count of the file's columns, whose names last until some are chosen.
lt_status lt_parquet_open(lt_parquet_reader *reader, const char *path, int64_t *count);
const char *lt_parquet_name(lt_parquet_reader *reader, int64_t place);

// By their places, from 0. There is at least one.
lt_status lt_parquet_choose(lt_parquet_reader *reader, const int64_t *places,
                            const lt_parquet_use *uses, int64_t count);

// Reads up to `limit` more rows into the columns.
lt_status lt_parquet_read(lt_parquet_reader *reader, int64_t limit, int64_t *rows);

void lt_parquet_close(lt_parquet_reader *reader);
