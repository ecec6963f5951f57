// Sharing memory with other libraries: raw pointers, DLPack and Arrow.
#include "array/foreign.h"
#include "bind/columns.h"
#include "bind/families.h"
#include "bind/lease.h"
#include "bind/options.h"
#include "bind/shapes.h"
#include "io/arrow.h"
#include "io/dlpack.h"
#include "tensor/labels.h"

// A light userdata; or on LuaJIT a cdata pointer, array or struct.
static void *arg_pointer(lt_call *call, int index) {
  lua_State *L = call->L;
  void *pointer = lua_islightuserdata(L, index) ? lua_touserdata(L, index) : NULL;
  if (lua_type(L, index) == LT_TYPE_CDATA && lt_push_stored(L, call->context, LT_HOOK_ADDRESS)) {
    lua_pushvalue(L, index);
    lua_pushlightuserdata(L, &pointer);
    lt_call_back(call, 2, 0);
  }
  if (!pointer) lt_refuse_value(call, index, "a pointer other than NULL");
  return pointer;
}

static int pointer(lt_call *call) {
  const lt_tensor *x = lt_arg_target(call, 1);
  if (lt_is_batch(x)) lt_refuse(call, "a batch has no one layout; use its data");
  if (!lt_push_stored(call->L, call->context, LT_HOOK_POINTER))
    lt_refuse(call, "this needs LuaJIT's FFI");
  lua_pushlightuserdata(call->L, x->array.data);
  lua_pushstring(call->L, lt_dtype_name(x->array.dtype));
  lt_call_back(call, 2, 1);
  return 1;
}

// That of a typed pointer's elements, or else float64.
static lt_dtype pointed_dtype(lt_call *call, int index) {
  lua_State *L = call->L;
  if (lua_type(L, index) != LT_TYPE_CDATA ||
      !lt_push_stored(L, call->context, LT_HOOK_POINTED_DTYPE))
    return LT_FLOAT64;
  lua_pushvalue(L, index);
  lt_call_back(call, 1, 1);
  return lt_arg_dtype(call, lua_gettop(L));
}

static int from_pointer(lt_call *call) {
  lt_shape shape = lt_arg_new_shape(call);
  lt_array view = lt_array_over(arg_pointer(call, 2), lt_option_dtype(call, pointed_dtype(call, 2)),
                                shape.ndim, shape.sizes);
  int owner = lt_option(call, "owner");
  lt_tensor *result = lt_push_result(call);
  lt_lease *lease = lt_lease_value(call, owner ? owner : 2);
  lt_check(call, lt_array_adopt(&result->array, &view, lease, lt_end_lease));
  lt_begin_lease(lease);
  return lt_finish(call, lt_set_labels(result, shape.labels));
}

static int to_dlpack(lt_call *call) {
  lt_dl_managed *managed;
  lt_check(call, lt_dlpack_export(&managed, &lt_arg_tensor(call, 1)->array));
  lua_pushlightuserdata(call->L, managed);
  return 1;
}

static int from_dlpack(lt_call *call) {
  lt_dl_managed *managed = arg_pointer(call, 1);
  return lt_finish(call, lt_dlpack_import(&lt_push_result(call)->array, managed));
}

static int to_arrow(lt_call *call) {
  lt_arrow_stream *stream = arg_pointer(call, 1);
  lt_table table = lt_arg_table(call, 2);
  lt_check(call, lt_arrow_export(stream, &table));
  return 0;
}

static void close_import(void *import) { lt_arrow_close(import); }

static int from_arrow(lt_call *call) {
  lt_arrow_stream *stream = arg_pointer(call, 1);
  lt_arrow_import *import =
      lt_scratch_object(call, &(lt_arrow_import){0}, sizeof *import, close_import);
  lt_check(call, lt_arrow_read(import, stream));
  int names = lt_push_list(call->L, import->count);
  for (int64_t k = 0; k < import->count; k++) {
    const char *name = import->schema.children[k]->name;
    lua_pushstring(call->L, name ? name : "");
    lt_set_item(call->L, names, k + 1);
  }
  return 1 + lt_push_built(call, names, import->columns, import->count, import->rows);
}

const lt_function lt_exchange_functions[] = {
    {"pointer", "x", NULL, pointer, LT_METHOD | LT_ON_LISTS | LT_EFFECTS, 0},
    {"from_pointer", "shape, ptr", "dtype names owner", from_pointer, LT_ON_LISTS | LT_EFFECTS, 0},
    {"to_dlpack", "x", NULL, to_dlpack, LT_METHOD | LT_ON_LISTS | LT_EFFECTS, 0},
    {"from_dlpack", "p", NULL, from_dlpack, LT_ON_LISTS | LT_EFFECTS, 0},
    {"to_arrow", "stream, names, vectors, levels", NULL, to_arrow, LT_PRIVATE, 0},
    {"from_arrow", "stream", NULL, from_arrow, LT_PRIVATE, 0},
    {0},
};
