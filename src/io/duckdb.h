// The part of DuckDB's C library that we use. It is optional, so it is found at run time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"

typedef struct {
  uint64_t opaque[6];
} lt_duck_result;

// A string's bytes follow its length if there are at most 12, and otherwise lie at `pointer`.
typedef struct {
  uint32_t length;
  char prefix[4];
  const char *pointer;
} lt_duck_string;

// X(result, name without "duckdb_", parameters). Handles are pointers, and a state of 0 is success.
// clang-format off
#define LT_DUCKDB_FUNCTIONS(X) \
  X(int, create_config, (void **)) \
  X(int, set_config, (void *, const char *, const char *)) \
  X(void, destroy_config, (void **)) \
  X(int, open_ext, (const char *, void **, void *, char **)) \
  X(void, close, (void **)) \
  X(int, connect, (void *, void **)) \
  X(void, disconnect, (void **)) \
  X(int, prepare, (void *, const char *, void **)) \
  X(const char *, prepare_error, (void *)) \
  X(void, destroy_prepare, (void **)) \
  X(int, bind_varchar, (void *, uint64_t, const char *)) \
  X(int, execute_prepared_streaming, (void *, lt_duck_result *)) \
  X(const char *, result_error, (lt_duck_result *)) \
  X(void, destroy_result, (lt_duck_result *)) \
  X(uint64_t, column_count, (lt_duck_result *)) \
  X(const char *, column_name, (lt_duck_result *, uint64_t)) \
  X(int, column_type, (lt_duck_result *, uint64_t)) \
  X(void *, fetch_chunk, (lt_duck_result)) \
  X(void, destroy_data_chunk, (void **)) \
  X(uint64_t, data_chunk_get_size, (void *)) \
  X(void *, data_chunk_get_vector, (void *, uint64_t)) \
  X(void *, vector_get_data, (void *)) \
  X(uint64_t *, vector_get_validity, (void *))
// clang-format on

#define LT_DUCKDB_FIELD(result, name, parameters) result(*name) parameters;
typedef struct {
  LT_DUCKDB_FUNCTIONS(LT_DUCKDB_FIELD)
} lt_duckdb_api;

extern lt_duckdb_api lt_duckdb;

// Fills lt_duckdb, or says how to install the library.
lt_status lt_duckdb_load(void);
