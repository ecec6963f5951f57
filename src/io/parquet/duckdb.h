// The part of DuckDB's C library that we use. It is optional, so it is found at run time.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/status.h"

typedef struct {
  uint64_t opaque[6];
} lt_duck_result;

typedef struct {
  uint64_t lower, upper;
} lt_duck_hugeint;

// A short string's bytes follow its length, and a longer one's lie at `pointer`.
enum { LT_DUCK_LONGEST_INLINE = 12 };
typedef struct {
  uint32_t length;
  char prefix[4];
  const char *pointer;
} lt_duck_string;

// Where a list's items are in the vector of them all.
typedef struct {
  uint64_t offset, length;
} lt_duck_list;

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
  X(int, query, (void *, const char *, lt_duck_result *)) \
  X(int, prepare, (void *, const char *, void **)) \
  X(const char *, prepare_error, (void *)) \
  X(void, destroy_prepare, (void **)) \
  X(int, bind_varchar, (void *, uint64_t, const char *)) \
  X(int, execute_prepared_streaming, (void *, lt_duck_result *)) \
  X(int, arrow_scan, (void *, const char *, void *)) \
  X(const char *, result_error, (lt_duck_result *)) \
  X(void, destroy_result, (lt_duck_result *)) \
  X(uint64_t, column_count, (lt_duck_result *)) \
  X(const char *, column_name, (lt_duck_result *, uint64_t)) \
  X(int, column_type, (lt_duck_result *, uint64_t)) \
  X(void *, column_logical_type, (lt_duck_result *, uint64_t)) \
  X(void *, list_type_child_type, (void *)) \
  X(int, get_type_id, (void *)) \
  X(void, destroy_logical_type, (void **)) \
  X(void *, list_vector_get_child, (void *)) \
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

// A connection to DuckDB, and the result of its last query. Initialise to {0}, and close even after
// a failure.
typedef struct {
  int file;           // that the queries read, which is the caller's to close
  pid_t process;      // that opened it
  void *own_database; // or NULL, if it uses the one that all share
  void *connection, *statement;
  lt_duck_result result;
  void *chunk;      // the part of the result that is being read
  int64_t next_row; // in that
} lt_duck_session;

// Loads the library too, or says how to install it. With one thread, all of a query's work is done
// by whichever thread runs it or takes its rows.
lt_status lt_duck_open(lt_duck_session *session, int file, int threads);

// Starts a query, in which $1 is the file. Its rows are computed as they are taken.
lt_status lt_duck_query(lt_duck_session *session, const char *sql);

// How many rows `chunk` has from `next_row` on, after fetching another if need be. 0 is the end.
lt_status lt_duck_rows_ready(lt_duck_session *session, int64_t *count);

// Takes the next row of a result whose columns are all BIGINT.
lt_status lt_duck_next_integers(lt_duck_session *session, int64_t *values, int count);

// Runs a statement that gives no rows. The message of a failure is DuckDB's own.
lt_status lt_duck_run(lt_duck_session *session, const char *sql);

void lt_duck_close(lt_duck_session *session);
