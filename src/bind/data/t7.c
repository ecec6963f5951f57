// Builds Lua values from a Torch7 file. Tables and objects are numbered, so they may be shared.
#include "io/tensors/t7.h"

#include "bind/args/arguments.h"
#include "bind/families.h"
#include "io/stream/file.h"

enum { DEEPEST = 200 };

typedef struct {
  lt_call *call;
  lt_t7 file;
  int seen; // a table, by number
} loader;

static int32_t read_int(loader *l) {
  int32_t value;
  lt_check_file(l->call, lt_t7_bytes(&l->file, &value, sizeof value));
  return value;
}

static void push_value(loader *l, int depth);

static void remember(const loader *l, int32_t number) {
  lua_pushvalue(l->call->L, -1);
  lua_rawseti(l->call->L, l->seen, number);
}

static void push_table(loader *l, int32_t number, int depth) {
  lua_State *L = l->call->L;
  int table = lt_push_list(L, 0);
  remember(l, number);
  for (int32_t pairs = read_int(l); pairs > 0; pairs--) {
    push_value(l, depth + 1);
    if (lua_isnil(L, -1) || !lua_rawequal(L, -1, -1))
      lt_check_file(l->call, lt_fail("a table has a key that is nil or NaN"));
    push_value(l, depth + 1);
    lua_rawset(L, table);
  }
}

static void push_object(loader *l, int32_t number, int depth) {
  lt_call *call = l->call;
  lt_dtype dtype;
  bool is_tensor;
  lt_t7_layout layout;
  lt_check_file(call, lt_t7_class(&l->file, &dtype, &is_tensor));
  if (is_tensor) {
    lt_check_file(call, lt_t7_tensor_layout(&l->file, dtype, &layout));
    push_value(l, depth + 1);
    const lt_box *storage = lt_to_box(call->L, call->context, -1);
    lt_check_file(call, lt_t7_view(&lt_push_result(call)->array, &layout,
                                   storage ? &storage->tensor.array : NULL));
    lua_remove(call->L, -2);
  } else {
    lt_check_file(call, lt_t7_storage(&l->file, dtype, &lt_push_result(call)->array));
  }
  remember(l, number);
}

static void push_numbered(loader *l, int32_t tag, int depth) {
  int32_t number = read_int(l);
  lua_rawgeti(l->call->L, l->seen, number);
  if (!lua_isnil(l->call->L, -1)) return;
  lua_pop(l->call->L, 1);
  (tag == LT_T7_TABLE ? push_table : push_object)(l, number, depth);
}

static void push_value(loader *l, int depth) {
  lt_call *call = l->call;
  lua_State *L = call->L;
  if (depth > DEEPEST || !lua_checkstack(L, 16))
    lt_check_file(call, lt_fail("it is nested more than %d deep", DEEPEST));
  double number;
  lt_string string;
  int32_t tag = read_int(l);
  switch (tag) {
  case LT_T7_NIL: lua_pushnil(L); break;
  case LT_T7_BOOLEAN: lua_pushboolean(L, read_int(l) == 1); break;
  case LT_T7_NUMBER:
    lt_check_file(call, lt_t7_bytes(&l->file, &number, sizeof number));
    lua_pushnumber(L, number);
    break;
  case LT_T7_STRING:
    lt_check_file(call, lt_t7_string(&l->file, &string));
    lua_pushlstring(L, string.bytes, string.length);
    break;
  case LT_T7_TABLE:
  case LT_T7_OBJECT: push_numbered(l, tag, depth); break;
  default:
    lt_check_file(call, tag > 0 && tag <= LT_T7_LAST_FUNCTION
                            ? lt_fail("it holds a serialised function, and a load never runs code")
                            : lt_fail("it is damaged, or not a binary .t7 file"));
  }
}

// Gives the first value, and whether that was the whole file.
static int parse_t7(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_array *bytes = &lt_temporary(call)->array;
  lt_check_file(call, lt_read_file(bytes, path));
  const lt_t7 file = {bytes->data, bytes->shape[0], lt_arg_flag(call, 2) ? 4 : 8};
  loader l = {call, file, lt_push_list(call->L, 0)};
  push_value(&l, 0);
  lua_pushboolean(call->L, l.file.left == 0);
  return 2;
}

const lt_function lt_t7_functions[] = {
    {"parse_t7", "path, has_short_longs", NULL, parse_t7, LT_PRIVATE, 0},
    {0},
};
