// Copies rows out of DuckDB's vectors.
#pragma once

#include "io/parquet/column.h"

// Where a column's rows go. `lengths` is used only for lists.
typedef struct {
  const lt_parquet_column *plan;
  lt_builder *values, *lengths;
} lt_parquet_target;

// Adds `count` rows from `first` on.
lt_status lt_parquet_add(lt_parquet_target target, void *vector, int64_t first, int64_t count);
