// How each type of Parquet column is asked of DuckDB, and becomes one of ours.
#pragma once

#include "frame/builder.h"
#include "io/exchange/duckdb.h"

typedef struct {
  // From the file's own schema, which DuckDB's types do not show in full.
  int64_t precision, scale; // of a decimal
  int64_t stored_bytes;     // of a value of fixed length
  bool has_nanoseconds;

  bool is_quantity; // the caller will compute with it, so a decimal is never kept as an id

  // From lt_parquet_plan.
  enum {
    LT_PARQUET_AS_IS,
    LT_PARQUET_TEXT,
    LT_PARQUET_NANOSECONDS,
    LT_PARQUET_WIDE_DECIMAL, // a 128-bit integer, to be scaled
  } form;
  char expression[64]; // the SQL that gives it in that form
} lt_parquet_column;

// Sets the schema's facts, for each of the file's `count` columns.
lt_status lt_parquet_read_schema(lt_duck_session *session, lt_parquet_column *columns,
                                 int64_t count);

// Chooses the form and the builder's type for the column at `place`, from 0, whose duckdb_type is
// `type`. It may run a query.
lt_status lt_parquet_plan(lt_duck_session *session, lt_parquet_column *column, int64_t place,
                          int type, lt_builder *builder);

// Adds some rows of one of DuckDB's vectors, and adds the bytes that they took there to `bytes`.
lt_status lt_parquet_add(lt_builder *builder, const lt_parquet_column *column, void *vector,
                         int64_t first, int64_t count, int64_t *bytes);
