// lutensor for C and C++ programs that embed Lua. A host includes this header, and links nothing of
// lutensor's: it calls the library that `require "lutensor"` loads. docs/hosts.md has an example.
#ifndef LUTENSOR_H
#define LUTENSOR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <lauxlib.h>
#include <lua.h>

// A later version only adds to the end of lutensor_api, so a host keeps working with it.
#define LUTENSOR_API_VERSION 1
#define LUTENSOR_API_KEY "lutensor.api" // in Lua's registry

// DLPack's DLTensor. If <dlpack/dlpack.h> was included first, it is that very type.
#ifdef DLPACK_DLPACK_H_
typedef DLTensor lutensor_tensor;
#else
typedef struct {
  void *data;
  struct {
    int32_t device_type; // LUTENSOR_CPU
    int32_t device_id;
  } device;
  int32_t ndim;
  struct {
    uint8_t code; // such as LUTENSOR_FLOAT
    uint8_t bits;
    uint16_t lanes; // 1
  } dtype;
  int64_t *shape;
  int64_t *strides;     // in elements. For `push`, NULL means row-major
  uint64_t byte_offset; // from `data` to the first element. `check` gives 0
} lutensor_tensor;
#endif

// DLPack's numbers for the device, and for the kinds of dtype.
enum { LUTENSOR_CPU = 1 };
enum {
  LUTENSOR_INT = 0,
  LUTENSOR_UINT = 1,
  LUTENSOR_FLOAT = 2,
  LUTENSOR_BFLOAT = 4,
  LUTENSOR_BOOL = 6, // of 8 bits, which must be 0 or 1
};

// What the side that receives the memory may do, or needs. Join them with |.
enum {
  LUTENSOR_READ = 0,
  LUTENSOR_WRITE = 1,
  LUTENSOR_CONTIGUOUS = 2, // for `check`: the elements are in row-major order, with no gaps
};

// The functions raise Lua errors, so call them where Lua can catch one, as in a lua_CFunction.
typedef struct {
  uint32_t version;

  // Pushes a tensor over the host's memory. It copies the shape and the strides, but no element.
  // Lua may write to it only with LUTENSOR_WRITE. Unless `release` is NULL, release(owner) is
  // called once: when no tensor needs the memory any more, or before an error. It must not call
  // Lua.
  void (*push)(lua_State *L, const lutensor_tensor *tensor, unsigned access,
               void (*release)(void *owner), void *owner);

  // Describes the argument at this index, which must be a tensor that allows the access. The
  // pointers are valid while it stays on the stack, until the host next calls Lua code.
  lutensor_tensor (*check)(lua_State *L, int index, unsigned access);
} lutensor_api;

// Loads lutensor in this state, if that has not been done, and gives its functions. They are the
// same for every state.
static inline const lutensor_api *lutensor_open(lua_State *L) {
  const int top = lua_gettop(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "lutensor");
  lua_call(L, 1, 0);
  lua_getfield(L, LUA_REGISTRYINDEX, LUTENSOR_API_KEY);
  const lutensor_api *api = (const lutensor_api *)lua_touserdata(L, -1);
  lua_settop(L, top);
  if (!api || api->version < LUTENSOR_API_VERSION)
    luaL_error(L, "this program needs a later lutensor, with version %d of the C interface",
               LUTENSOR_API_VERSION);
  return api;
}

#ifdef __cplusplus
}
#endif

#endif
