// A program that embeds Lua, lends it buffers as tensors, and takes tensors back. It stands for a
// game whose particles are moved by a script. docs/hosts.md says how to build and run it.
#include <lualib.h>
#include <lutensor.h>
#include <stdio.h>
#include <stdlib.h>

static const lutensor_api *lutensor;
static int buffers_lent;

static void take_back(void *buffer) {
  free(buffer);
  buffers_lent--;
}

// spawn(n, [is_fixed]) gives n positions on a line, as {n, 2}. Lua cannot write to fixed ones.
static int spawn(lua_State *L) {
  const int64_t count = luaL_checkinteger(L, 1);
  luaL_argcheck(L, count >= 0 && count <= 1000000, 1, "out of range");
  float *positions = calloc(2 * count + 1, sizeof *positions);
  if (!positions) return luaL_error(L, "not enough memory");
  for (int64_t i = 0; i < count; i++) positions[2 * i] = (float)i;
  buffers_lent++;

  const lutensor_tensor tensor = {.data = positions,
                                  .device = {LUTENSOR_CPU, 0},
                                  .ndim = 2,
                                  .dtype = {LUTENSOR_FLOAT, 32, 1},
                                  .shape = (int64_t[]){count, 2}};
  const unsigned access = lua_toboolean(L, 2) ? LUTENSOR_READ : LUTENSOR_WRITE;
  lutensor->push(L, &tensor, access, take_back, positions);
  return 1;
}

static lutensor_tensor check_positions(lua_State *L, int index, unsigned access) {
  const lutensor_tensor x = lutensor->check(L, index, access);
  luaL_argcheck(L, x.dtype.code == LUTENSOR_FLOAT && x.dtype.bits == 32, index, "not float32");
  luaL_argcheck(L, x.ndim == 2 && x.shape[1] == 2, index, "not of shape {n, 2}");
  return x;
}

// draw(positions) reads a tensor in any layout, by its strides.
static int draw(lua_State *L) {
  const lutensor_tensor x = check_positions(L, 1, LUTENSOR_READ);
  for (int64_t i = 0; i < x.shape[0]; i++) {
    const float *position = (const float *)x.data + i * x.strides[0];
    printf("(%g, %g) ", position[0], position[x.strides[1]]);
  }
  printf("\n");
  return 0;
}

// fall(positions) writes to a tensor, which it needs to be contiguous.
static int fall(lua_State *L) {
  const lutensor_tensor x = check_positions(L, 1, LUTENSOR_WRITE | LUTENSOR_CONTIGUOUS);
  float *positions = x.data;
  for (int64_t i = 0; i < x.shape[0]; i++) positions[2 * i + 1] -= 1;
  return 0;
}

static int run_script(lua_State *L) {
  lutensor = lutensor_open(L);
  lua_register(L, "spawn", spawn);
  lua_register(L, "draw", draw);
  lua_register(L, "fall", fall);
  if (luaL_loadfile(L, lua_tostring(L, 1)) != 0) return lua_error(L);
  lua_call(L, 0, 0);
  return 0;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: host SCRIPT\n");
    return 2;
  }
  lua_State *L = luaL_newstate();
  if (!L) return 1;
  luaL_openlibs(L);
  lua_pushcfunction(L, run_script);
  lua_pushstring(L, argv[1]);
  const int status = lua_pcall(L, 1, 0, 0);
  if (status != 0) fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  printf("%d buffers are still lent\n", buffers_lent);
  return status != 0;
}
