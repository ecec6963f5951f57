// The functions that the FFI calls see no Lua state, and cannot raise. They get a tensor that is
// plain, stored and not freed. They decline anything unusual, which the dispatcher then gets.
//
// Lists are passed as numbers, because a finaliser could overwrite an array on the way here.
#include "bind/host/compiled.h"

#include <stddef.h>

#include "array/overlap.h"
#include "array/view.h"
#include "bind/call/collector.h"
#include "bind/call/ledger.h"
#include "bind/call/values.h"
#include "bind/host/declarations.h"
#include "bind/host/quick_views.h"
#include "tensor/index.h"
#include "tensor/small_write.h"

enum { MOST_ENTRIES = 4 }; // in an index or a shape

// Moves `offset` along a dim, to a position that counts from 1 or from the end.
static bool move_to(int64_t *offset, const lt_array *x, int dim, double number) {
  int64_t position;
  if (!lt_to_whole(number, &position)) return false;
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

static bool is_contiguous(const lt_box *box) { return lt_is_contiguous(&box->tensor.array); }

// A view that is being cut from x, one dim after another.
typedef struct {
  const lt_array *x;
  lt_array *view;
  int dim;        // of x, the next to be indexed
  int64_t offset; // of the first element so far
} cut;

static cut start_cut(lt_array *view, const lt_array *x) {
  view->dtype = x->dtype;
  return (cut){.x = x, .view = view};
}

static bool take_position(cut *c, double position) {
  return move_to(&c->offset, c->x, c->dim++, position);
}

// A step of 0 stands for the position `from`.
static inline bool take_entry(cut *c, double from, double to, double step) {
  if (step == 0) return take_position(c, from);
  lt_range range = {0};
  if (!lt_to_whole(from, &range.from) || !lt_to_whole(to, &range.to)) return false;
  if (!lt_to_whole(step, &range.step)) return false;
  const int64_t stride = c->x->strides[c->dim];
  int64_t first;
  const int64_t count = lt_resolve_range(range, c->x->shape[c->dim], &first);
  lt_add_dim(c->view, count, count > 1 ? range.step * stride : stride);
  c->offset += first * stride;
  c->dim++;
  return true;
}

static void finish_cut(const cut *c) {
  const lt_array *x = c->x;
  for (int d = c->dim; d < x->ndim; d++) lt_add_dim(c->view, x->shape[d], x->strides[d]);
  c->view->data = lt_element(x, c->offset);
  c->view->storage = lt_retain(x->storage);
}

// The empty tensor that a blank ticket now stands for; or NULL.
static lt_tensor *claim(lt_ticket *blank) {
  lt_box *box = lt_claim_blank(blank);
  return box ? &box->tensor : NULL;
}

// The same, for a view of x. A finaliser may have freed that while the blanks were being made.
static lt_tensor *claim_for_view(lt_ticket *blank, const lt_box *x) {
  return x->freed ? NULL : claim(blank);
}

// x[...] by the first `count` entries, where x has no names.
// clang-format off
static bool make_slice(lt_ticket *blank, const lt_box *x, int count,
                       double from1, double to1, double step1,
                       double from2, double to2, double step2,
                       double from3, double to3, double step3,
                       double from4, double to4, double step4) {
  // clang-format on
  lt_tensor *result = claim_for_view(blank, x);
  if (!result || count > x->tensor.array.ndim) return false;
  cut c = start_cut(&result->array, &x->tensor.array);
  if (!take_entry(&c, from1, to1, step1)) return false;
  if (count >= 2 && !take_entry(&c, from2, to2, step2)) return false;
  if (count >= 3 && !take_entry(&c, from3, to3, step3)) return false;
  if (count >= 4 && !take_entry(&c, from4, to4, step4)) return false;
  finish_cut(&c);
  return true;
}

// x[position], where x has no names, and more than one dim.
static bool make_row(lt_ticket *blank, const lt_box *x, double position) {
  lt_tensor *result = claim_for_view(blank, x);
  if (!result) return false;
  cut c = start_cut(&result->array, &x->tensor.array);
  if (!take_position(&c, position)) return false;
  finish_cut(&c);
  return true;
}

static bool are_whole(const double *numbers, int64_t *wholes) {
  for (int k = 0; k < MOST_ENTRIES; k++)
    if (!lt_to_whole(numbers[k], &wholes[k])) return false;
  return true;
}

// One of lt_quick_views, by the first `count` numbers.
static bool make_view(lt_ticket *blank, const lt_box *x, int which, int count, double a, double b,
                      double c, double d) {
  int64_t numbers[MOST_ENTRIES];
  if (!are_whole((double[]){a, b, c, d}, numbers)) return false;
  lt_tensor *result = claim_for_view(blank, x);
  return result && lt_quick_views[which].make(result, &x->tensor, numbers, count);
}

// It declines a large one, since the collector is not paced here.
static bool make_zeros(lt_ticket *blank, int dtype, int ndim, double a, double b, double c,
                       double d) {
  int64_t shape[MOST_ENTRIES];
  if (!are_whole((double[]){a, b, c, d}, shape)) return false;
  const int64_t count = lt_product(ndim, shape); // if this wraps, lt_array_new refuses the shape
  if (count >= LT_SMALL_BELOW) return false;
  lt_tensor *result = claim(blank);
  if (!result || lt_array_new(&result->array, dtype, ndim, shape) != LT_OK) return false;
  memset(result->array.data, 0, count * lt_dtype_size(dtype));
  return true;
}

// Gives the list that has them; see lt_make_blanks.
static int make_blanks(lua_State *L) {
  enum { AT_ONCE = 128 };
  lt_context *context = lua_touserdata(L, lua_upvalueindex(1));
  lt_pace_collector(L, context);
  lt_make_blanks(L, context, AT_ONCE);
  return 1;
}

// Pushes the C type by which the FFI sees a box. It is a union with a struct for each field, in
// which padding puts the field at its true offset.
static void push_box_type(lua_State *L) {
  _Static_assert(LT_MAX_DIMS == 16, "the declarations have this length");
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
                FIELD("int64_t strides[16]", tensor.array.strides),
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

static void push_views(lua_State *L) {
  const int list = lt_push_list(L, 0);
  for (int k = 0; lt_quick_views[k].name; k++) {
    lua_newtable(L);
    lua_pushstring(L, lt_quick_views[k].name);
    lua_setfield(L, -2, "name");
    lua_pushstring(L, lt_quick_views[k].takes);
    lua_setfield(L, -2, "takes");
    lt_set_item(L, list, k + 1);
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
  push_views(L);
  lua_setfield(L, -2, "views");
  set_address(L, "mode", &context->mode);
  set_address(L, "generation", &context->ledger.generation);
  set_address(L, "next_blank", &context->ledger.next_blank);
  set_address(L, "find_element", (void *)find_element);
  set_address(L, "is_contiguous", (void *)is_contiguous);
  set_address(L, "make_slice", (void *)make_slice);
  set_address(L, "make_row", (void *)make_row);
  set_address(L, "make_view", (void *)make_view);
  set_address(L, "make_zeros", (void *)make_zeros);
  set_integer(L, "marks", (int)offsetof(lt_block_notes, marks) - (int)sizeof(lt_block_notes));
  set_integer(L, "exposed", LT_EXPOSED);
  set_integer(L, "stops_reads", LT_PROMISED);
  set_integer(L, "stops_writes", LT_PROMISED | LT_GUARDED | LT_AWAITED);
  return 1;
}

void lt_register_for_ffi(lua_State *L, lt_context *context) {
  lt_register_direct(L, context, "ffi_layout", ffi_layout);
  lt_register_direct(L, context, "make_blanks", make_blanks);
}
