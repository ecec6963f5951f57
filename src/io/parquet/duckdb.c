// A database takes 10 ms to start, so one with no threads of its own is kept for all to share. Work
// is then spread over our own threads, by giving each a connection.
#include "io/parquet/duckdb.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "io/stream/libraries.h"

lt_duckdb_api lt_duckdb;

static struct {
  pthread_mutex_t lock;
  bool is_loaded;
  void *database;
  pid_t process; // that started it. The child of a fork may have copied it in any state.
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static lt_status load(void) {
  void *library = lt_open_duckdb();
  if (!library)
    return lt_fail("Parquet needs DuckDB's C library, which was not found or did not load "
                   "(%.200s). Install it with `micromamba create -p "
                   "~/.cache/lutensor/duckdb -c conda-forge 'libduckdb>=1.1'`, or set "
                   "LUTENSOR_DUCKDB to the path of the library",
                   dlerror());
#define FIND(result, name, parameters)                                                             \
  *(void **)&lt_duckdb.name = dlsym(library, "duckdb_" #name);                                     \
  if (!lt_duckdb.name)                                                                             \
    return lt_fail("this DuckDB has no duckdb_" #name "; install a version from 1.1 to 1.5");
  LT_DUCKDB_FUNCTIONS(FIND)
  shared.is_loaded = true;
  return LT_OK;
}

// Every file is /dev/fd/N to DuckDB, so it must not remember one by its path. Versions before 1.3
// have no such cache, and refuse the setting.
static void forget_files(void *database) {
  void *connection = NULL;
  if (lt_duckdb.connect(database, &connection) != 0) return;
  lt_duckdb.query(connection, "SET GLOBAL enable_external_file_cache = false", NULL);
  lt_duckdb.disconnect(&connection);
}

// DuckDB may fetch nothing, and leave nothing behind.
static lt_status start_database(void **database, int threads) {
  char count[16];
  snprintf(count, sizeof count, "%d", threads);
  const char *settings[][2] = {{"autoinstall_known_extensions", "false"},
                               {"autoload_known_extensions", "false"},
                               {"temp_directory", ""},
                               {"threads", count}};
  void *config = NULL;
  int failed = lt_duckdb.create_config(&config);
  for (int k = 0; k < LT_COUNT_OF(settings) && !failed; k++)
    failed = lt_duckdb.set_config(config, settings[k][0], settings[k][1]);
  failed = failed || lt_duckdb.open_ext(NULL, database, config, NULL);
  lt_duckdb.destroy_config(&config);
  if (failed) return lt_fail("cannot start DuckDB");
  forget_files(*database);
  return LT_OK;
}

// With the lock held.
static lt_status start_shared(void) {
  if (!shared.is_loaded) LT_TRY(load());
  if (shared.process == getpid()) return LT_OK;
  LT_TRY(start_database(&shared.database, 1));
  shared.process = getpid();
  return LT_OK;
}

lt_status lt_duck_open(lt_duck_session *session, int file, int threads) {
  pthread_mutex_lock(&shared.lock);
  const lt_status status = start_shared();
  pthread_mutex_unlock(&shared.lock);
  LT_TRY(status);
  session->file = file;
  session->process = getpid();
  if (threads > 1) LT_TRY(start_database(&session->own_database, threads));
  void *database = threads > 1 ? session->own_database : shared.database;
  return lt_duckdb.connect(database, &session->connection) ? lt_fail("cannot start DuckDB") : LT_OK;
}

static lt_status fail_with(const char *lead, const char *error) {
  if (!error) error = "DuckDB gave no reason";
  if (strstr(error, "Out of Memory") || strstr(error, "bad_alloc"))
    return lt_fail(LT_NO_MEMORY " for DuckDB");
  const int length = (int)lt_min((int64_t)strcspn(error, "\n"), 300);
  return lt_fail("%s%.*s", lead, length, error);
}

static lt_status fail_to_read(const char *error) {
  return fail_with("cannot read it as Parquet: ", error);
}

static void end_query(lt_duck_session *session) {
  lt_duckdb.destroy_data_chunk(&session->chunk);
  lt_duckdb.destroy_result(&session->result);
  lt_duckdb.destroy_prepare(&session->statement);
}

// DuckDB would take a path for a URL or a pattern, so it is given the file that we have opened.
lt_status lt_duck_query(lt_duck_session *session, const char *sql) {
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", session->file);
  end_query(session);
  if (lt_duckdb.prepare(session->connection, sql, &session->statement))
    return fail_to_read(lt_duckdb.prepare_error(session->statement));
  if (lt_duckdb.bind_varchar(session->statement, 1, path) ||
      lt_duckdb.execute_prepared_streaming(session->statement, &session->result))
    return fail_to_read(lt_duckdb.result_error(&session->result));
  return LT_OK;
}

lt_status lt_duck_run(lt_duck_session *session, const char *sql) {
  end_query(session);
  if (lt_duckdb.query(session->connection, sql, &session->result) == 0) return LT_OK;
  return fail_with("", lt_duckdb.result_error(&session->result));
}

static int64_t rows_in_chunk(const lt_duck_session *session) {
  return session->chunk ? (int64_t)lt_duckdb.data_chunk_get_size(session->chunk) : 0;
}

lt_status lt_duck_rows_ready(lt_duck_session *session, int64_t *count) {
  if (session->next_row >= rows_in_chunk(session)) {
    lt_duckdb.destroy_data_chunk(&session->chunk);
    session->chunk = lt_duckdb.fetch_chunk(session->result);
    session->next_row = 0;
    const char *error = session->chunk ? NULL : lt_duckdb.result_error(&session->result);
    if (error) return fail_to_read(error);
  }
  *count = rows_in_chunk(session) - session->next_row;
  return LT_OK;
}

lt_status lt_duck_next_integers(lt_duck_session *session, int64_t *values, int count) {
  int64_t ready;
  LT_TRY(lt_duck_rows_ready(session, &ready));
  if (ready == 0) return fail_to_read("its schema is damaged");
  for (int k = 0; k < count; k++) {
    const int64_t *column =
        lt_duckdb.vector_get_data(lt_duckdb.data_chunk_get_vector(session->chunk, k));
    values[k] = column[session->next_row];
  }
  session->next_row++;
  return LT_OK;
}

// In a forked child, closing could wait for threads that are not there.
void lt_duck_close(lt_duck_session *session) {
  if (session->process == getpid()) {
    end_query(session);
    lt_duckdb.disconnect(&session->connection);
    if (session->own_database) lt_duckdb.close(&session->own_database);
  }
  *session = (lt_duck_session){0};
}
