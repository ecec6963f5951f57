// Walks nested lists, checking their shape as it goes.
#include "bind/args/lists.h"

#include "array/walk.h"
#include "bind/call/binding.h"
#include "bind/call/values.h"
#include "compute/map.h"
#include "tensor/labels.h"

lt_list_reader lt_list_reader_for(lt_call *call, lt_dtype dtype) {
  const bool is_known = dtype != LT_NO_DTYPE;
  return (lt_list_reader){
      .call = call,
      .dtype = is_known ? dtype : LT_FLOAT64,
      .pass = is_known ? LT_LIST_READING : LT_LIST_GUESSING,
      .value_dtype = LT_NO_DTYPE,
      .tensor_dtype = LT_NO_DTYPE,
  };
}

// lt_promote, for dtypes of which either may be LT_NO_DTYPE.
static lt_dtype promote_found(lt_dtype a, lt_dtype b) {
  if (a == LT_NO_DTYPE) return b;
  if (b == LT_NO_DTYPE) return a;
  return lt_promote(a, b);
}

bool lt_read_again(lt_list_reader *r) {
  if (r->pass == LT_LIST_GUESSED_WRONG) {
    r->pass = LT_LIST_SURVEYING;
    return true;
  }
  if (r->pass == LT_LIST_SURVEYING) {
    const lt_dtype value_dtype = r->has_fractions ? LT_FLOAT64 : r->value_dtype;
    r->dtype = promote_found(value_dtype, r->tensor_dtype);
    r->pass = LT_LIST_READING;
    return true;
  }
  return false;
}

// Whole numbers join a 64-bit integer in its dtype, so that it is not rounded.
static void survey_value(lt_list_reader *r, lt_scalar value) {
  static const int precedence[] = {
      [LT_NO_DTYPE] = 0, [LT_BOOL] = 1, [LT_FLOAT64] = 2, [LT_INT64] = 3, [LT_UINT64] = 4};
  if (precedence[value.dtype] > precedence[r->value_dtype]) r->value_dtype = value.dtype;
  if (!lt_scalar_is_whole(value)) r->has_fractions = true;
}

// Such as "example 2, row 3" or "position {1, 4}".
static lt_phrase place_text(const lt_list_reader *r, int depth) {
  lt_phrase place = {""};
  if (!r->example && depth == 0) return (lt_phrase){"the list"};
  if (r->example) lt_phrase_add(&place, "example %" PRId64, r->example);
  if (depth == 0) return place;
  if (r->example) lt_phrase_add(&place, ", ");
  const char *noun = depth == r->out->ndim ? "position" : "row";
  if (depth == 1)
    lt_phrase_add(&place, "%s %" PRId64, noun, r->path[0]);
  else
    lt_phrase_add(&place, "%s %s", noun, lt_sizes_text(depth, r->path).chars);
  return place;
}

// Refuses with the message that has been set, after the place being read.
static _Noreturn void refuse_at(const lt_list_reader *r, int depth) {
  lt_refuse(r->call, "%s: %s", place_text(r, depth).chars, lt_message());
}

// For a value that does not have the shape that this depth needs.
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

// The tensor at this index, or NULL if the value is something else. A batch has the call run on
// each example.
static const lt_tensor *tensor_at(lt_call *call, int index) {
  const lt_box *box = lt_arg_box(call, index);
  if (!box) return NULL;
  if (lt_is_batch(&box->tensor)) lt_leave(call, LT_PER_EXAMPLE);
  return &box->tensor;
}

static void read_tensor(lt_list_reader *r, const lt_tensor *leaf, int index, int depth) {
  if (!lt_has_shape(&leaf->array, r->out->ndim - depth, r->out->shape + depth))
    refuse_misfit(r, index, depth);
  if (r->pass == LT_LIST_GUESSING && lt_dtype_of(leaf) != r->dtype) r->pass = LT_LIST_GUESSED_WRONG;
  r->tensor_dtype = promote_found(r->tensor_dtype, lt_dtype_of(leaf));
  if (r->pass == LT_LIST_GUESSED_WRONG || r->pass == LT_LIST_SURVEYING) return;
  lt_array place = lt_array_over(r->cursor, r->dtype, leaf->array.ndim, leaf->array.shape);
  lt_check(r->call, lt_copy(&place, &leaf->array));
  r->cursor = lt_element(&place, lt_numel(&place));
}

static void read_value(lt_list_reader *r, lt_scalar value) {
  if (r->pass == LT_LIST_SURVEYING) {
    survey_value(r, value);
  } else if (r->pass == LT_LIST_GUESSING && value.dtype != r->dtype) {
    r->pass = LT_LIST_GUESSED_WRONG;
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
    while (copied < count) {
      lt_scalar value;
      lua_rawgeti(L, list, (int)(first + copied));
      if (!lt_to_scalar(call, -1, &value) || value.dtype != LT_FLOAT64) break;
      numbers[copied++] = value.as.f;
      lua_settop(L, top);
    }
  }
  lua_settop(L, top);
  return copied;
}

// The quick way through an innermost list: it reads entries for as long as they are plain numbers
// that the dtype holds, and gives their count.
static int64_t read_numbers(lt_list_reader *r, int list, int64_t length) {
  if (r->dtype == LT_FLOAT64) {
    const int64_t copied = copy_numbers(r->call, list, 1, length, (double *)r->cursor);
    r->cursor += copied * (int64_t)sizeof(double);
    return copied;
  }
  double block[LT_BLOCK];
  int64_t done = 0;
  while (done < length) {
    const int64_t wanted = lt_min(LT_BLOCK, length - done);
    const int64_t copied = copy_numbers(r->call, list, done + 1, wanted, block);
    const int64_t stored = lt_store_checked(r->cursor, r->dtype, block, LT_FLOAT64, copied);
    r->cursor += stored * lt_dtype_size(r->dtype);
    done += stored;
    if (stored < wanted) break;
  }
  return done;
}

// Checks the key and the value that lua_next has pushed.
static void check_key(const lt_list_reader *r, int64_t length, int depth) {
  lua_State *L = r->call->L;
  const double position = lt_number_or_zero(L, -2);
  if (position >= 1 && position <= (double)length) return;
  const bool is_count = lt_equals_string(L, -2, "n"); // as table.pack sets it
  if (is_count && lua_tonumber(L, -1) == (double)length) return;
  if (position >= 1 || is_count)
    lt_set_message("entry %" PRId64 " is nil; for a missing value, use NaN (0/0)", length + 1);
  else
    lt_set_message("found the key %s among the entries; options go in a table of their own",
                   lt_value_text(r->call, -2).chars);
  refuse_at(r, depth);
}

// Lua's length stops at a hole, which would drop the entries after it without a word.
static void check_no_more(const lt_list_reader *r, int list, int64_t length, int depth) {
  lua_State *L = r->call->L;
  // A long list is in the array part of its table, so any other keys follow its last entry.
  if (length >= LT_WORTH_A_HOOK)
    lua_pushinteger(L, length);
  else
    lua_pushnil(L);
  while (lua_next(L, list)) {
    check_key(r, length, depth);
    lua_pop(L, 1);
  }
}

static void read_node(lt_list_reader *r, int index, int depth);

static void read_entries(lt_list_reader *r, int list, int depth) {
  lua_State *L = r->call->L;
  if (depth == r->out->ndim || lt_list_length(L, list) != r->out->shape[depth])
    refuse_misfit(r, list, depth);
  int64_t length = r->out->shape[depth];
  const bool is_innermost = depth + 1 == r->out->ndim;
  int64_t done = 0;
  if (is_innermost && r->pass != LT_LIST_SURVEYING) done = read_numbers(r, list, length);
  for (int64_t i = done; i < length; i++) {
    r->path[depth] = i + 1;
    read_node(r, lt_push_item(L, list, i + 1), depth + 1);
    lua_pop(L, 1);
    if (r->pass == LT_LIST_GUESSED_WRONG) return;
  }
  check_no_more(r, list, length, depth);
}

static void read_node(lt_list_reader *r, int index, int depth) {
  if (lua_istable(r->call->L, index)) {
    read_entries(r, index, depth);
    return;
  }
  const lt_tensor *leaf = tensor_at(r->call, index);
  lt_scalar value;
  if (leaf)
    read_tensor(r, leaf, index, depth);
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
  shape->labels[shape->ndim] = label;
  shape->ndim++;
}

void lt_measure_list(lt_call *call, int index, lt_shape *shape) {
  lua_State *L = call->L;
  int top = lua_gettop(L);
  shape->ndim = 0;
  while (lua_istable(L, index)) {
    add_size(call, shape, lt_list_length(L, index), (lt_label){0});
    index = lt_push_item(L, index, 1);
  }
  const lt_tensor *leaf = tensor_at(call, index);
  if (leaf) {
    for (int d = 0; d < leaf->array.ndim; d++)
      add_size(call, shape, leaf->array.shape[d], lt_label_of(leaf, d));
  }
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
