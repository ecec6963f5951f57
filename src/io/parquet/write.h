// Writes a Parquet file, through DuckDB.
#pragma once

#include "frame/column.h"

// The tables, of which there is at least one, have the same columns. Each is one thread's work.
lt_status lt_parquet_write(const char *path, const lt_table *tables, int64_t count);
