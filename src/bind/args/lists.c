// Walks nested lists, checking their shape as it goes.
#include "bind/args/lists.h"

#include <string.h>

#include "array/walk.h"
#include "bind/args/arguments.h"
#include "bind/call/values.h"
#include "compute/map.h"
#include "tensor/labels.h"

lt_list_reader lt_list_reader_for(lt_call *call, lt_dtype dtype) {
  bool known = dtype != LT_NO_DTYPE;
  return (lt_list_reader){call, known ? dtype : LT_FLOAT64,
                          known ? LT_LIST_READING : LT_LIST_GUESSING, .values = LT_NO_DTYPE,
                          .tensors = LT_NO_DTYPE};
}

static lt_dtype promote_found(lt_dtype a, lt_dtype b) {
  return a == LT_NO_DTYPE ? b : b == LT_NO_DTYPE ? a : lt_promote(a, b);
}

bool lt_read_again(lt_list_reader *r) {
  if (r->pass == LT_LIST_GUESSING || r->pass == LT_LIST_READING) return false;
  if (r->pass == LT_LIST_SURVEYING)
    r->dtype = promote_found(r->fractions ? LT_FLOAT64 : r->values, r->tensors);
  r->pass++;
  return true;
}

// Whole numbers join a 64-bit integer in its dtype, so that it is not rounded.
static void survey_value(lt_list_reader *r, lt_scalar value) {
  static const int precedence[] = {
      [LT_BOOL] = 1, [LT_FLOAT64] = 2, [LT_INT64] = 3, [LT_UINT64] = 4, [LT_NO_DTYPE] = 0};
  if (precedence[value.dtype] > precedence[r->values]) r->values = value.dtype;
  r->fractions |= !lt_scalar_is_whole(value);
}

static _Noreturn void refuse_at(const lt_list_reader *r, int depth) {
  lt_phrase place = {""};
  if (r->example) lt_phrase_add(&place, "example %" PRId64 "%s", r->example, depth ? ", " : "");
  if (depth > 0)
    lt_phrase_add(&place, "%s %s", depth == r->out->ndim ? "position" : "row",
                  depth == 1 ? lt_scalar_text(lt_integer(r->path[0])).chars
                             : lt_sizes_text(depth, r->path).chars);
  lt_refuse(r->call, "%s: %s", place.chars[0] ? place.chars : "the list", lt_message());
}

static _Noreturn void refuse_misfit(const lt_list_reader *r, int index, int depth) {
  lua_State *L = r->call->L;
  lt_phrase found = lt_value_text(r->call, index);
  if (depth == r->out->ndim)
    lt_set_message("expected a number or a boolean, but found %s", found.chars);
  else if (lua_istable(L, index))
    lt_set_message("has %lld entries, but the first has %" PRId64 "%s", lt_list_length(L, index),
                   r->out->shape[depth], r->example ? "" : "; for uneven rows, use T.batch");
  else
    lt_set_message("expected a row of shape %s, but found %s",
                   lt_sizes_text(r->out->ndim - depth, r->out->shape + depth).chars, found.chars);
  refuse_at(r, depth);
}

static void read_tensor(lt_list_reader *r, const lt_tensor *leaf, int index, int depth) {
  if (!lt_has_shape(&leaf->array, r->out->ndim - depth, r->out->shape + depth))
    refuse_misfit(r, index, depth);
  if (r->pass == LT_LIST_GUESSING && lt_dtype_of(leaf) != r->dtype) r->pass++;
  r->tensors = promote_found(r->tensors, lt_dtype_of(leaf));
  if (r->pass == LT_LIST_GUESSED_WRONG || r->pass == LT_LIST_SURVEYING) return;
  lt_array place = lt_array_over(r->cursor, r->dtype, leaf->array.ndim, leaf->array.shape);
  lt_check(r->call, lt_copy(&place, &leaf->array));
  r->cursor = lt_element(&place, lt_numel(&place));
}

static void read_value(lt_list_reader *r, lt_scalar value) {
  if (r->pass == LT_LIST_SURVEYING) {
    survey_value(r, value);
  } else if (r->pass == LT_LIST_GUESSING && value.dtype != r->dtype) {
    r->pass++;
  } else {
    if (lt_scalar_store(value, r->dtype, r->cursor) != LT_OK) refuse_at(r, r->out->ndim);
    r->cursor += lt_dtype_size(r->dtype);
  }
}

// Copies entries while they are plain numbers, and gives their count.
static int64_t copy_numbers(lt_call *call, int list, int64_t first, int64_t count,
                            double *numbers) {
  lua_State *L = call->L;
  int64_t copied = 0;
  int top = lua_gettop(L);
  if (count >= LT_WORTH_A_HOOK && lt_push_stored(L, call->context, LT_HOOK_COPY_NUMBERS)) {
    lua_pushvalue(L, list);
    lua_pushinteger(L, first);
    lua_pushinteger(L, count);
    lua_pushlightuserdata(L, numbers);
    lt_call_back(call, 4, 1);
    copied = lua_tointeger(L, -1);
  } else {
    for (lt_scalar value; copied < count; lua_settop(L, top)) {
      lua_rawgeti(L, list, (int)(first + copied));
      if (!lt_to_scalar(call, -1, &value) || value.dtype != LT_FLOAT64) break;
      numbers[copied++] = value.as.f;
    }
  }
  lua_settop(L, top);
  return copied;
}

// The quick way through an innermost list. Gives how many entries it has dealt with.
static int64_t read_numbers(lt_list_reader *r, int list, int64_t length) {
  double block[LT_BLOCK];
  for (int64_t done = 0; done < length;) {
    bool direct = r->dtype == LT_FLOAT64;
    int64_t wanted = direct ? length - done : lt_min(LT_BLOCK, length - done);
    int64_t count =
        copy_numbers(r->call, list, done + 1, wanted, direct ? (double *)r->cursor : block);
    if (!direct) count = lt_store_checked(r->cursor, r->dtype, block, LT_FLOAT64, count);
    r->cursor += count * lt_dtype_size(r->dtype);
    done += count;
    if (count < wanted) return done;
  }
  return length;
}

// Lua's length stops at a hole, which would drop the entries after it without a word.
static void check_no_more(const lt_list_reader *r, int list, int64_t length, int depth) {
  lua_State *L = r->call->L;
  // A long list is in the array part of its table, so any other keys follow its last entry.
  length >= LT_WORTH_A_HOOK ? lua_pushinteger(L, length) : lua_pushnil(L);
  for (; lua_next(L, list); lua_pop(L, 1)) {
    double key = lua_type(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -2) : 0;
    bool is_count =
        lua_type(L, -2) == LUA_TSTRING && !strcmp(lua_tostring(L, -2), "n"); // table.pack's
    if ((key >= 1 && key <= (double)length) || (is_count && lua_tonumber(L, -1) == (double)length))
      continue;
    if (key >= 1 || is_count)
      lt_set_message("entry %" PRId64 " is nil; for a missing value, use NaN (0/0)", length + 1);
    else
      lt_set_message("found the key %s among the entries; options go in a table of their own",
                     lt_value_text(r->call, -2).chars);
    refuse_at(r, depth);
  }
}

static void read_node(lt_list_reader *r, int index, int depth);

static void read_entries(lt_list_reader *r, int list, int depth) {
  lua_State *L = r->call->L;
  if (depth == r->out->ndim || lt_list_length(L, list) != r->out->shape[depth])
    refuse_misfit(r, list, depth);
  int64_t length = r->out->shape[depth];
  bool quick = depth + 1 == r->out->ndim && r->pass != LT_LIST_SURVEYING;
  for (int64_t i = quick ? read_numbers(r, list, length) : 0; i < length; i++) {
    r->path[depth] = i + 1;
    read_node(r, lt_push_item(L, list, i + 1), depth + 1);
    lua_pop(L, 1);
    if (r->pass == LT_LIST_GUESSED_WRONG) return;
  }
  check_no_more(r, list, length, depth);
}

static void read_node(lt_list_reader *r, int index, int depth) {
  lt_scalar value;
  if (lua_istable(r->call->L, index))
    read_entries(r, index, depth);
  else if (lt_arg_box(r->call, index))
    read_tensor(r, lt_arg_tensor(r->call, index), index, depth);
  else if (depth == r->out->ndim && lt_to_scalar(r->call, index, &value))
    read_value(r, value);
  else
    refuse_misfit(r, index, depth);
}

void lt_read_list(lt_list_reader *r, int index, const lt_array *out) {
  if (r->pass == LT_LIST_GUESSED_WRONG) return;
  r->out = out;
  r->cursor = out->data;
  read_node(r, index, 0);
}

static void add_size(lt_call *call, lt_shape *shape, int64_t size, lt_label label) {
  if (shape->ndim == LT_MAX_DIMS)
    lt_refuse(call, "the list is nested more than %d deep, or holds itself", LT_MAX_DIMS);
  shape->sizes[shape->ndim] = size;
  shape->labels[shape->ndim++] = label;
}

void lt_measure_list(lt_call *call, int index, lt_shape *shape) {
  lua_State *L = call->L;
  int top = lua_gettop(L);
  shape->ndim = 0;
  for (; lua_istable(L, index); index = lt_push_item(L, index, 1))
    add_size(call, shape, lt_list_length(L, index), (lt_label){0});
  const lt_tensor *leaf = lt_arg_box(call, index) ? lt_arg_tensor(call, index) : NULL;
  for (int d = 0; leaf && d < leaf->array.ndim; d++)
    add_size(call, shape, leaf->array.shape[d], lt_label_of(leaf, d));
  lua_settop(L, top);
}

void lt_read_nested(lt_call *call, int index, lt_dtype dtype, lt_tensor *result) {
  lt_shape shape;
  lt_measure_list(call, index, &shape);
  lt_list_reader reader = lt_list_reader_for(call, dtype);
  do {
    lt_tensor_release(result);
    lt_check(call, lt_tensor_new(result, reader.dtype, &shape));
    lt_read_list(&reader, index, &result->array);
  } while (lt_read_again(&reader));
}
