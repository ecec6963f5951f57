// Finding libduckdb, and running queries on one file.
#include "io/exchange/duckdb.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/pool.h"
#include "io/stream/file.h"

#ifdef __APPLE__
#define LIBRARY "libduckdb.dylib"
#else
#define LIBRARY "libduckdb.so"
#endif

lt_duckdb_api lt_duckdb;

static void *open_under(const char *variable, const char *rest) {
  const char *folder = getenv(variable);
  char path[PATH_MAX];
  if (!folder || !*folder) return NULL;
  snprintf(path, sizeof path, "%s%s", folder, rest);
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static void *find_library(void) {
  const char *chosen = getenv("LUTENSOR_DUCKDB");
  if (chosen && *chosen) return dlopen(chosen, RTLD_NOW | RTLD_LOCAL);
  void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (!library) library = open_under("CONDA_PREFIX", "/lib/" LIBRARY);
  if (!library) library = open_under("XDG_CACHE_HOME", "/lutensor/duckdb/lib/" LIBRARY);
  return library ? library : open_under("HOME", "/.cache/lutensor/duckdb/lib/" LIBRARY);
}

static lt_status load(void) {
  void *library = find_library();
  if (!library)
    return lt_fail("Parquet needs DuckDB's C library, which was not found or did not load "
                   "(%.200s). Install it with `micromamba create -p "
                   "~/.cache/lutensor/duckdb -c conda-forge 'libduckdb>=1.1'`, or set "
                   "LUTENSOR_DUCKDB to the path of " LIBRARY,
                   dlerror());
#define FIND(result, name, parameters)                                                             \
  *(void **)&lt_duckdb.name = dlsym(library, "duckdb_" #name);                                     \
  if (!lt_duckdb.name)                                                                             \
    return lt_fail("this DuckDB has no duckdb_" #name "; install version 1.1 or later");
  LT_DUCKDB_FUNCTIONS(FIND)
  return LT_OK;
}

static lt_status load_once(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static lt_status status = LT_ERROR;
  pthread_mutex_lock(&lock);
  lt_status now = status = status == LT_OK ? LT_OK : load();
  pthread_mutex_unlock(&lock);
  return now;
}

static lt_status fail_with(const char *error) {
  if (!error) error = "DuckDB gave no reason";
  const int length = (int)lt_min((int64_t)strcspn(error, "\n"), 300);
  return lt_fail("cannot read it as Parquet: %.*s", length, error);
}

// DuckDB may fetch nothing, and leave nothing behind.
static lt_status connect_privately(lt_duck_session *session) {
  char threads[16];
  snprintf(threads, sizeof threads, "%d", lt_threads());
  const char *settings[][2] = {{"autoinstall_known_extensions", "false"},
                               {"autoload_known_extensions", "false"},
                               {"temp_directory", ""},
                               {"threads", threads}};
  void *config = NULL;
  int failed = lt_duckdb.create_config(&config);
  for (int k = 0; k < LT_COUNT_OF(settings) && !failed; k++)
    failed = lt_duckdb.set_config(config, settings[k][0], settings[k][1]);
  failed = failed || lt_duckdb.open_ext(NULL, &session->database, config, NULL) ||
           lt_duckdb.connect(session->database, &session->connection);
  lt_duckdb.destroy_config(&config);
  return failed ? lt_fail("cannot start DuckDB") : LT_OK;
}

lt_status lt_duck_open(lt_duck_session *session, const char *path) {
  int64_t size;
  LT_TRY(lt_open_regular(&session->file, &size, path));
  LT_TRY(load_once());
  session->process = getpid();
  LT_TRY(connect_privately(session));
  // This saves parsing the footer for each query. Older versions lack it, and work all the same.
  lt_duckdb.query(session->connection, "SET parquet_metadata_cache = true", NULL);
  return LT_OK;
}

static void end_query(lt_duck_session *session) {
  lt_duckdb.destroy_data_chunk(&session->chunk);
  lt_duckdb.destroy_result(&session->result);
  lt_duckdb.destroy_prepare(&session->statement);
}

// DuckDB would take a path for a URL or a pattern, so it is given the file that we have opened.
lt_status lt_duck_query(lt_duck_session *session, const char *sql) {
  if (session->process != getpid()) return lt_fail("it was opened before a fork; open it again");
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", session->file);
  end_query(session);
  if (lt_duckdb.prepare(session->connection, sql, &session->statement))
    return fail_with(lt_duckdb.prepare_error(session->statement));
  if (lt_duckdb.bind_varchar(session->statement, 1, path) ||
      lt_duckdb.execute_prepared(session->statement, &session->result))
    return fail_with(lt_duckdb.result_error(&session->result));
  return LT_OK;
}

static int64_t rows_in_chunk(const lt_duck_session *session) {
  return session->chunk ? (int64_t)lt_duckdb.data_chunk_get_size(session->chunk) : 0;
}

int64_t lt_duck_rows_ready(lt_duck_session *session) {
  if (session->next_row >= rows_in_chunk(session)) {
    lt_duckdb.destroy_data_chunk(&session->chunk);
    session->chunk = lt_duckdb.fetch_chunk(session->result);
    session->next_row = 0;
  }
  return rows_in_chunk(session) - session->next_row;
}

lt_status lt_duck_next_integers(lt_duck_session *session, int64_t *values, int count) {
  if (lt_duck_rows_ready(session) == 0) return fail_with("its schema is damaged");
  for (int k = 0; k < count; k++) {
    const int64_t *column =
        lt_duckdb.vector_get_data(lt_duckdb.data_chunk_get_vector(session->chunk, k));
    values[k] = column[session->next_row];
  }
  session->next_row++;
  return LT_OK;
}

// In a forked child, closing the database would wait for threads that are not there.
void lt_duck_close(lt_duck_session *session) {
  if (session->database && session->process == getpid()) {
    end_query(session);
    lt_duckdb.disconnect(&session->connection);
    lt_duckdb.close(&session->database);
  }
  lt_close_file(&session->file);
}
