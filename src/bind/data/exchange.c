// Sharing memory with other libraries: raw pointers, DLPack and Arrow.
#include "array/foreign.h"
#include "bind/args/options.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "bind/call/lease.h"
#include "bind/call/taping.h"
#include "bind/data/columns.h"
#include "io/exchange/arrow.h"
#include "io/exchange/dlpack.h"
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
  const lt_box *box = lt_arg_box(call, 1);
  if (!box) lt_refuse_value(call, 1, "a tensor");
  const lt_tensor *x = &box->tensor;
  if (lt_is_batch(x)) lt_refuse(call, "a batch has no one layout; use its data");
  if (!lt_push_stored(call->L, call->context, LT_HOOK_POINTER))
    lt_refuse(call, "this needs LuaJIT's FFI");
  lt_announce_write(call, 1);
  lt_check(call, lt_expose(&x->array));
  lua_pushlightuserdata(call->L, x->array.data);
  lua_pushstring(call->L, lt_dtype_name(x->array.dtype));
  lt_call_back(call, 2, 1);
  return 1;
}

// What a pointer's C type says of the memory.
typedef struct {
  lt_dtype dtype; // float64 if it has no type, and LT_NO_DTYPE if that is no number's
  int64_t size;   // in bytes, or INT64_MAX if that is not known
} pointed_type;

static pointed_type arg_pointed_type(lt_call *call, int index) {
  lua_State *L = call->L;
  pointed_type type = {LT_FLOAT64, INT64_MAX};
  if (lua_type(L, index) != LT_TYPE_CDATA ||
      !lt_push_stored(L, call->context, LT_HOOK_POINTED_TYPE))
    return type;
  lua_pushvalue(L, index);
  lt_call_back(call, 1, 2);
  type.dtype = lua_isnil(L, -2) ? LT_NO_DTYPE : lt_arg_dtype(call, lua_gettop(L) - 1);
  if (!lua_isnil(L, -1)) type.size = lua_tointeger(L, -1);
  return type;
}

static lt_array arg_pointed_array(lt_call *call, const lt_shape *shape) {
  const void *data = arg_pointer(call, 2);
  const pointed_type type = arg_pointed_type(call, 2);
  lt_dtype dtype = lt_option_dtype(call, type.dtype);
  if (dtype == LT_NO_DTYPE) {
    lt_warn(call, "the pointer's type is no dtype's, so it is read as float64; pass dtype");
    dtype = LT_FLOAT64;
  }
  lt_check(call, lt_check_shape(shape->ndim, shape->sizes));
  const lt_array view = lt_array_over(data, dtype, shape->ndim, shape->sizes);
  const int64_t size = lt_numel(&view) * lt_dtype_size(dtype);
  if (size > type.size)
    lt_refuse(call, "%s %s takes %" PRId64 " bytes, but the array has only %" PRId64,
              lt_dtype_name(dtype), lt_shape_text(&view).chars, size, type.size);
  return view;
}

static int from_pointer(lt_call *call) {
  const lt_shape shape = lt_arg_new_shape(call);
  const lt_array view = arg_pointed_array(call, &shape);
  int owner = lt_option(call, "owner");
  lt_tensor *result = lt_push_result(call);
  lt_lease *lease = lt_lease_value(call, owner ? owner : 2);
  lt_check(call, lt_array_adopt(&result->array, &view, (lt_foreign){LT_LENT, lease, lt_end_lease}));
  lt_begin_lease(lease);
  return lt_finish(call, lt_set_labels(result, shape.labels));
}

static int to_dlpack(lt_call *call) {
  const lt_array *x = &lt_arg_tensor(call, 1)->array;
  lt_announce_write(call, 1);
  lt_check(call, lt_expose(x));
  void *managed;
  lt_check(call, lt_dlpack_export(&managed, x, lt_option_flag(call, "versioned", false)));
  lua_pushlightuserdata(call->L, managed);
  return 1;
}

static int from_dlpack(lt_call *call) {
  void *managed = arg_pointer(call, 1);
  return lt_finish(call, lt_dlpack_import(&lt_push_result(call)->array, managed));
}

static int to_arrow(lt_call *call) {
  lt_arrow_stream *stream = arg_pointer(call, 1);
  lt_table table = lt_arg_table(call, 2);
  for (int64_t k = 0; k < table.count; k++) lt_check(call, lt_expose(&table.columns[k].values));
  lt_check(call, lt_arrow_export(stream, &table, LT_TO_SHARE));
  return 0;
}

static void close_import(void *import) { lt_arrow_close(import); }

// Gives the names, the columns' parts and the count of rows.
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
  lt_push_built(call, names, import->columns, import->lengths, import->count);
  lua_pushinteger(call->L, import->rows);
  return 3;
}

const lt_function lt_exchange_functions[] = {
    {"pointer", "x", NULL, pointer, LT_METHOD | LT_ON_LISTS | LT_EFFECTS, 0},
    {"from_pointer", "shape, ptr", "dtype names owner", from_pointer, LT_ON_LISTS | LT_EFFECTS, 0},
    {"to_dlpack", "x", "versioned", to_dlpack, LT_METHOD | LT_ON_LISTS | LT_EFFECTS, 0},
    {"from_dlpack", "p", NULL, from_dlpack, LT_ON_LISTS | LT_EFFECTS, 0},
    {"to_arrow", "stream, names, vectors, pools", NULL, to_arrow, LT_PRIVATE, 0},
    {"from_arrow", "stream", NULL, from_arrow, LT_PRIVATE | LT_STREAMS, 0},
    {0},
};
