// Finding libduckdb.
#include "io/duckdb.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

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

lt_status lt_duckdb_load(void) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static lt_status status = LT_ERROR;
  pthread_mutex_lock(&lock);
  lt_status now = status = status == LT_OK ? LT_OK : load();
  pthread_mutex_unlock(&lock);
  return now;
}
