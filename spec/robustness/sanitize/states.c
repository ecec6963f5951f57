// A host with a Lua state on each of several threads, which it closes and opens again.
//
//   states SCRIPT
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdio.h>

enum { THREADS = 4, ROUNDS = 3 };

// Gives NULL unless the script failed.
static void *run_states(void *script) {
  void *failed = NULL;
  for (int round = 0; round < ROUNDS && !failed; round++) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    if (luaL_dofile(L, script)) {
      fprintf(stderr, "%s\n", lua_tostring(L, -1));
      failed = script;
    }
    lua_close(L);
  }
  return failed;
}

int main(int count, char **arguments) {
  pthread_t threads[THREADS];
  int failures = 0;
  if (count != 2) return 2;
  for (int k = 0; k < THREADS; k++)
    if (pthread_create(&threads[k], NULL, run_states, arguments[1]) != 0) return 1;
  for (int k = 0; k < THREADS; k++) {
    void *failed;
    pthread_join(threads[k], &failed);
    failures += failed != NULL;
  }
  return failures;
}
