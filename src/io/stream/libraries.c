// A process can have only one C++ runtime, and DuckDB from conda-forge needs the newer one that it
// comes with. Debian's libarchive and simdjson work with either. So DuckDB's is loaded first, or
// reading a .zst file would leave the process unable to read Parquet.
#include "io/stream/libraries.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/sibling.h"

#ifdef __APPLE__
#define DUCKDB "libduckdb.dylib"
#else
#define DUCKDB "libduckdb.so"
#endif

static const char *chosen_duckdb(void) {
  const char *chosen = getenv("LUTENSOR_DUCKDB");
  return chosen && *chosen ? chosen : NULL;
}

// Looks where conda would have put it.
static bool find_installed_duckdb(char path[PATH_MAX]) {
  static const struct {
    const char *variable, *folder;
  } places[] = {{"CONDA_PREFIX", "lib"},
                {"XDG_CACHE_HOME", "lutensor/duckdb/lib"},
                {"HOME", ".cache/lutensor/duckdb/lib"}};
  for (int k = 0; k < LT_COUNT_OF(places); k++) {
    const char *top = getenv(places[k].variable);
    if (!top || !*top) continue;
    snprintf(path, PATH_MAX, "%s/%s/" DUCKDB, top, places[k].folder);
    if (access(path, R_OK) == 0) return true;
  }
  return false;
}

void *lt_open_duckdb(void) {
  if (chosen_duckdb()) return dlopen(chosen_duckdb(), RTLD_NOW | RTLD_LOCAL);
  void *library = dlopen(DUCKDB, RTLD_NOW | RTLD_LOCAL);
  char path[PATH_MAX];
  if (!library && find_installed_duckdb(path)) library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  return library;
}

static void load_runtime_of_duckdb(void) {
  static const char runtime[] = "libstdc++.so.6";
  if (dlopen(runtime, RTLD_NOW | RTLD_NOLOAD)) return;
  char path[PATH_MAX + sizeof runtime];
  if (chosen_duckdb())
    snprintf(path, PATH_MAX, "%s", chosen_duckdb());
  else if (!find_installed_duckdb(path))
    return;
  char *slash = strrchr(path, '/');
  if (!slash) return;
  memcpy(slash + 1, runtime, sizeof runtime);
  dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

const void *lt_find_in_sibling(const char *name, const char *symbol) {
  load_runtime_of_duckdb();
  void *library = lt_open_sibling(name);
  return library ? dlsym(library, symbol) : NULL;
}
