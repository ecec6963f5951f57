// The functions that the FFI calls see no Lua state, and cannot raise. They get a tensor that is
// plain, stored and not freed. They decline anything unusual, which the dispatcher then gets.
#include "bind/host/compiled.h"

#include <math.h>
#include <stddef.h>

#include "array/overlap.h"
#include "array/view.h"
#include "bind/call/collector.h"
#include "bind/call/ledger.h"
#include "bind/host/declarations.h"
#include "tensor/index.h"

enum { MOST_ENTRIES = 4 }; // in an index

static bool to_whole(double number, int64_t *whole) {
  if (!(fabs(number) < 0x1p53)) return false;
  *whole = (int64_t)number;
  return (double)*whole == number;
}

// Moves `offset` along a dim, to a position that counts from 1 or from the end.
static bool move_to(int64_t *offset, const lt_array *x, int dim, double number) {
  int64_t position;
  if (!to_whole(number, &position)) return false;
  if (position < 0) position += x->shape[dim] + 1;
  if (position < 1 || position > x->shape[dim]) return false;
  *offset += (position - 1) * x->strides[dim];
  return true;
}

// Takes a position for each dim. Gives NULL to decline.
static void *find_element(const lt_box *box, bool to_write, double i, double j, double k,
                          double l) {
  const lt_array *x = &box->tensor.array;
  const double positions[MOST_ENTRIES] = {i, j, k, l};
  if (x->ndim > MOST_ENTRIES) return NULL;
  int64_t offset = 0;
  for (int d = 0; d < x->ndim; d++)
    if (!move_to(&offset, x, d, positions[d])) return NULL;
  if (to_write && !lt_is_contiguous(x) && lt_check_writable(x) != LT_OK) return NULL;
  return lt_element(x, offset);
}

// A range; or the position `from`, if the step is 0.
typedef struct {
  double from, to, step;
} entry;

static bool add_range(lt_array *view, int64_t *offset, const lt_array *x, int dim, entry given) {
  lt_range range = {0};
  if (!to_whole(given.from, &range.from) || !to_whole(given.to, &range.to)) return false;
  if (!to_whole(given.step, &range.step)) return false;
  int64_t first;
  const int64_t count = lt_resolve_range(range, x->shape[dim], &first);
  *offset += first * x->strides[dim];
  lt_add_dim(view, count, count > 1 ? range.step * x->strides[dim] : x->strides[dim]);
  return true;
}

static bool slice(lt_array *view, const lt_array *x, const entry *entries, int count) {
  int64_t offset = 0;
  lt_start_view(view, x);
  view->storage = NULL; // until it is retained
  for (int d = 0; d < count; d++) {
    const bool is_valid = entries[d].step == 0 ? move_to(&offset, x, d, entries[d].from)
                                               : add_range(view, &offset, x, d, entries[d]);
    if (!is_valid) return false;
  }
  for (int d = count; d < x->ndim; d++) lt_add_dim(view, x->shape[d], x->strides[d]);
  view->data = lt_element(x, offset);
  view->storage = lt_retain(x->storage);
  return true;
}

// Makes a blank tensor a view, by the first `count` entries. Those are passed as numbers, because
// a finaliser could overwrite an array of them on the way here.
static bool make_view(const lt_ticket *blank, const lt_box *box, int count, //
                      double from1, double to1, double step1, double from2, double to2,
                      double step2, //
                      double from3, double to3, double step3, double from4, double to4,
                      double step4) {
  const entry entries[MOST_ENTRIES] = {
      {from1, to1, step1}, {from2, to2, step2}, {from3, to3, step3}, {from4, to4, step4}};
  lt_box *result = lt_box_of(blank);
  if (result->freed || result->tensor.array.storage) return false;
  if (box->tensor.names || count > box->tensor.array.ndim) return false;
  return slice(&result->tensor.array, &box->tensor.array, entries, count);
}

// blank_tensors(count) gives a list of empty tensors, for make_view. Where memory is short, the
// list is too.
static int blank_tensors(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  const lua_Integer count = luaL_checkinteger(L, 1);
  if (!context->busy) lt_pace_collector(L, context);
  const int list = lt_push_list(L, count);
  for (int k = 1; k <= count && lt_push_box(L, context); k++) lt_set_item(L, list, k);
  return 1;
}

// Pushes the C type by which the FFI sees a box. It is a union with a struct for each field, in
// which padding puts the field at its true offset.
static void push_box_type(lua_State *L) {
#define FIELD(declaration, member)                                                                 \
  { declaration, offsetof(lt_box, member) }
  static const struct {
    const char *declaration;
    int offset;
  } fields[] = {FIELD("uint8_t *storage", tensor.array.storage),
                FIELD("char *data", tensor.array.data),
                FIELD("int dtype", tensor.array.dtype),
                FIELD("int ndim", tensor.array.ndim),
                FIELD("int64_t shape[16]", tensor.array.shape),
                FIELD("int64_t stride", tensor.array.strides),
                FIELD("void *names", tensor.names),
                FIELD("void *sizes", tensor.sizes),
                FIELD("bool freed", freed)};
  lua_pushliteral(L, "union {");
  for (int k = 0; k < LT_COUNT_OF(fields); k++)
    lua_pushfstring(L, "struct { char before%d[%d]; %s; };", k, fields[k].offset,
                    fields[k].declaration);
  lua_pushliteral(L, "}");
  lua_concat(L, LT_COUNT_OF(fields) + 2);
}

static void push_dtype_names(lua_State *L) {
  const int list = lt_push_list(L, LT_DTYPE_COUNT);
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++) {
    lua_pushstring(L, lt_dtype_name(dtype));
    lt_set_item(L, list, dtype + 1);
  }
}

static void set_address(lua_State *L, const char *key, void *address) {
  lua_pushlightuserdata(L, address);
  lua_setfield(L, -2, key);
}

static void set_integer(lua_State *L, const char *key, int value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

// Gives a table, whose fields lua/lutensor/ffi/boxes.lua describes.
static int ffi_layout(lua_State *L) {
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  lua_newtable(L);
  push_box_type(L);
  lua_setfield(L, -2, "box_type");
  push_dtype_names(L);
  lua_setfield(L, -2, "dtypes");
  set_address(L, "mode", &context->mode);
  set_address(L, "generation", &context->ledger.generation);
  set_address(L, "find_element", (void *)find_element);
  set_address(L, "make_view", (void *)make_view);
  set_integer(L, "marks", (int)offsetof(lt_block_notes, marks) - (int)sizeof(lt_block_notes));
  set_integer(L, "stops_reads", LT_PROMISED);
  set_integer(L, "stops_writes", LT_PROMISED | LT_GUARDED | LT_AWAITED);
  return 1;
}

void lt_register_for_ffi(lua_State *L, lt_context *context) {
  lt_register_direct(L, context, "ffi_layout", ffi_layout);
  lt_register_direct(L, context, "blank_tensors", blank_tensors);
}
