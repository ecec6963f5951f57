// Joins libFuzzer to harness.lua. The core is linked in, with malloc in place of base/pages.c.
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pages.h"

int luaopen_lutensor_core(lua_State *L);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { RUN = 1, MUTATE }; // the harness's functions, which stay on the stack
enum { HEADROOM = 64 };   // for the allocator's header

static lua_State *state;

// ASan sees neither the ends of mapped blocks nor their sizes.
void *lt_pages_take(int64_t size, bool *zeroed) {
  void *start;
  *zeroed = false;
  return posix_memalign(&start, HEADROOM, HEADROOM + (size_t)size) ? NULL
                                                                   : (char *)start + HEADROOM;
}

void lt_pages_give_back(void *data) { free((char *)data - HEADROOM); }
int64_t lt_pages_cached(void) { return 0; }
void lt_pages_drop_cache(void) {}
bool lt_pages_have_room(int64_t size) { return size >= 0; }

// Much of the checking is in Lua, so its lines guide the search as the edges of C do.
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t lines[1 << 14];

__attribute__((no_sanitize("address", "coverage"))) static void count_line(lua_State *L,
                                                                           lua_Debug *at) {
  lua_getinfo(L, "S", at);
  lines[((uintptr_t)at->source / 16 * 613 + at->currentline) % sizeof lines] = 1;
}

static void check(int status) {
  if (status == 0) return;
  fprintf(stderr, "%s\n", lua_tostring(state, -1));
  abort();
}

// LeakSanitizer looks only after this, because it takes a block of no bytes in use for a leak.
static void close_state(void) { lua_close(state); }

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  state = luaL_newstate();
  atexit(close_state);
  luaL_openlibs(state);
  check(luaL_loadfile(state, "spec/robustness/fuzz/harness.lua"));
  lua_pushcfunction(state, luaopen_lutensor_core);
  check(lua_pcall(state, 1, 2, 0));
  lua_sethook(state, count_line, LUA_MASKLINE, 0);
  return 0;
}

static const char *call(int function, const uint8_t *data, size_t *size, unsigned seed) {
  lua_settop(state, MUTATE);
  lua_pushvalue(state, function);
  lua_pushlstring(state, (const char *)data, *size);
  lua_pushinteger(state, seed);
  check(lua_pcall(state, 2, 1, 0));
  return lua_tolstring(state, -1, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  call(RUN, data, &size, 0);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  size_t length = size;
  const char *mutant = call(MUTATE, data, &length, seed);
  if (!mutant || length > room) return LLVMFuzzerMutate(data, size, room);
  memcpy(data, mutant, length);
  return length;
}
