// How each type of Parquet column is asked of DuckDB, and becomes one of ours.
#pragma once

#include "frame/builder.h"
#include "io/parquet/duckdb.h"

// What the caller will make of a column.
typedef enum {
  LT_FOR_ANY_USE,
  LT_FOR_ARITHMETIC, // so a decimal is never kept as an id
  LT_FOR_TEXT,       // so an integer or a decimal keeps all its digits
  LT_FOR_TIME,       // so a timestamp stays an integer beside gaps
} lt_parquet_use;

typedef struct {
  lt_parquet_use use;

  // From the first query.
  int type;      // a duckdb_type
  int item_type; // the same for the items, if it is of lists; or 0

  // From the file's own schema, which DuckDB's types do not show in full.
  int64_t precision, scale; // of a decimal
  int64_t stored_bytes;     // of a value of fixed length
  bool has_nanoseconds;

  // From lt_parquet_plan.
  enum {
    LT_PARQUET_AS_IS,
    LT_PARQUET_TEXT,
    LT_PARQUET_NANOSECONDS,
    LT_PARQUET_WIDE_DECIMAL, // a 128-bit integer, to be scaled
  } form;
  char expression[64]; // the SQL that gives it in that form
} lt_parquet_column;

// Sets the types of the file's `count` columns, from the result of a query for them all.
void lt_parquet_note_types(lt_duck_session *session, lt_parquet_column *columns, int64_t count);

// What a file says that it has.
typedef struct {
  int64_t rows, groups;
} lt_parquet_counts;

// Sets the schema's facts for the same.
lt_status lt_parquet_read_schema(lt_duck_session *session, lt_parquet_column *columns,
                                 int64_t count, lt_parquet_counts *counts);

// Chooses the form and the builder's type for the column at `place`, from 0. It may run a query.
lt_status lt_parquet_plan(lt_duck_session *session, lt_parquet_column *column, int64_t place,
                          lt_builder *builder);
