// Builds Lua values from a Torch7 file. Tables and objects are numbered, so they may be shared.
#include "io/tensors/t7.h"

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "io/stream/file.h"

enum { DEEPEST = 200, SLOTS_PER_LEVEL = 16 };

typedef struct {
  lt_call *call;
  lt_t7 file;
  int seen; // the index of a table of the tables and objects read so far, by their numbers
} loader;

static int32_t read_int(loader *l) {
  int32_t value;
  lt_check_file(l->call, lt_t7_bytes(&l->file, &value, sizeof value));
  return value;
}

static void push_value(loader *l, int depth);

// Records the value on top of the stack, for later references to its number.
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
    const bool is_nan = !lua_rawequal(L, -1, -1);
    if (lua_isnil(L, -1) || is_nan)
      lt_check_file(l->call, lt_fail("a table has a key that is nil or NaN"));
    push_value(l, depth + 1);
    lua_rawset(L, table);
  }
}

// A tensor is its layout, and then the storage that it views.
static void push_tensor(loader *l, lt_dtype dtype, int depth) {
  lt_call *call = l->call;
  lt_t7_layout layout;
  lt_check_file(call, lt_t7_tensor_layout(&l->file, dtype, &layout));
  push_value(l, depth + 1);
  const lt_box *box = lt_to_box(call->L, call->context, -1);
  const lt_array *storage = box ? &box->tensor.array : NULL;
  lt_check_file(call, lt_t7_view(&lt_push_result(call)->array, &layout, storage));
  lua_remove(call->L, -2);
}

// An object is a tensor or a storage.
static void push_object(loader *l, int32_t number, int depth) {
  lt_call *call = l->call;
  lt_dtype dtype;
  bool is_tensor;
  lt_check_file(call, lt_t7_class(&l->file, &dtype, &is_tensor));
  if (is_tensor)
    push_tensor(l, dtype, depth);
  else
    lt_check_file(call, lt_t7_storage(&l->file, dtype, &lt_push_result(call)->array));
  remember(l, number);
}

// A table or an object is written in full only the first time, and after that as its number alone.
static void push_numbered(loader *l, int32_t tag, int depth) {
  int32_t number = read_int(l);
  lua_rawgeti(l->call->L, l->seen, number);
  if (!lua_isnil(l->call->L, -1)) return;
  lua_pop(l->call->L, 1);
  if (tag == LT_T7_TABLE)
    push_table(l, number, depth);
  else
    push_object(l, number, depth);
}

static void push_number(loader *l) {
  double number;
  lt_check_file(l->call, lt_t7_bytes(&l->file, &number, sizeof number));
  lua_pushnumber(l->call->L, number);
}

static void push_string(loader *l) {
  lt_string string;
  lt_check_file(l->call, lt_t7_string(&l->file, &string));
  lua_pushlstring(l->call->L, string.bytes, string.length);
}

static lt_status fail_on_tag(int32_t tag) {
  const bool is_function = tag > LT_T7_NIL && tag <= LT_T7_LAST_FUNCTION;
  if (is_function) return lt_fail("it holds a serialised function, and a load never runs code");
  return lt_fail("it is damaged, or not a binary .t7 file");
}

static void push_value(loader *l, int depth) {
  lt_call *call = l->call;
  lua_State *L = call->L;
  if (depth > DEEPEST || !lua_checkstack(L, SLOTS_PER_LEVEL))
    lt_check_file(call, lt_fail("it is nested more than %d deep", DEEPEST));
  const int32_t tag = read_int(l);
  switch (tag) {
  case LT_T7_NIL: lua_pushnil(L); break;
  case LT_T7_BOOLEAN: lua_pushboolean(L, read_int(l) == 1); break;
  case LT_T7_NUMBER: push_number(l); break;
  case LT_T7_STRING: push_string(l); break;
  case LT_T7_TABLE:
  case LT_T7_OBJECT: push_numbered(l, tag, depth); break;
  default: lt_check_file(call, fail_on_tag(tag));
  }
}

// Gives the first value, and whether that was the whole file.
static int parse_t7(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_array *bytes = &lt_temporary(call)->array;
  lt_check_file(call, lt_read_file(bytes, path, INT64_MAX));
  const int long_size = lt_arg_flag(call, 2) ? 4 : 8;
  const lt_t7 file = {.at = bytes->data, .left = bytes->shape[0], .long_size = long_size};
  loader l = {.call = call, .file = file, .seen = lt_push_list(call->L, 0)};
  push_value(&l, 0);
  lua_pushboolean(call->L, l.file.left == 0);
  return 2;
}

const lt_function lt_t7_functions[] = {
    {"parse_t7", "path, has_short_longs", NULL, parse_t7, LT_PRIVATE, 0},
    {0},
};
