// Running an encoder, on columns and on records.
#include "array/overlap.h"
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/call/values.h"
#include "bind/data/pools.h"
#include "bind/encoder/description.h"
#include "bind/encoder/feature.h"
#include "compute/map.h"
#include "encoder/encode.h"

static int compile(lt_call *call) {
  lt_push_encoder(call, 1);
  return 1;
}

// The arguments of encode_dense and encode_sparse. Each feature has an entry in `vectors`, and one
// in `levels` if it reads categories.
#define ROWS_PARAMETERS "encoder, vectors, levels, rows, first_row"
enum { ARG_ENCODER = 1, ARG_VECTORS, ARG_LEVELS, ARG_ROWS, ARG_FIRST_ROW, ARG_OUT_OR_DTYPE };

static lt_feature_input read_input(lt_call *call, const lt_encoding *encoding, int64_t k) {
  lua_State *L = call->L;
  const int vector = lt_push_item(L, ARG_VECTORS, k + 1);
  const lt_feature_input input =
      lt_arg_input(call, vector, lt_push_item(L, ARG_LEVELS, k + 1), encoding->rows);
  lua_settop(L, vector - 1);
  return input;
}

static void release_encoding(void *encoding) { lt_encoding_release(encoding); }

static const lt_encoding *start_encoding(lt_call *call, lt_dtype dtype) {
  lt_encoding *encoding =
      lt_scratch_object(call, &(lt_encoding){0}, sizeof *encoding, release_encoding);
  encoding->encoder = lt_arg_encoder(call, ARG_ENCODER);
  encoding->dtype = dtype;
  encoding->rows = lt_arg_extent(call, ARG_ROWS).size;
  encoding->first_row = lt_arg_extent(call, ARG_FIRST_ROW).size;
  lt_feature_input *inputs = lt_scratch(call, encoding->encoder->count, sizeof *inputs);
  for (int64_t k = 0; k < encoding->encoder->count; k++) inputs[k] = read_input(call, encoding, k);
  encoding->inputs = inputs;
  lt_check(call, lt_encoding_start(encoding));
  return encoding;
}

static int encode_dense(lt_call *call) {
  const lt_array *out = &lt_arg_tensor(call, ARG_OUT_OR_DTYPE)->array;
  const lt_encoding *encoding = start_encoding(call, out->dtype);
  const int64_t shape[] = {encoding->rows, encoding->encoder->width};
  if (!lt_has_shape(out, 2, shape) || !lt_is_contiguous(out))
    lt_refuse_value(call, ARG_OUT_OR_DTYPE, "a contiguous matrix of the right shape");
  lt_check(call, lt_encode_dense(encoding, out));
  return 0;
}

static int encode_sparse(lt_call *call) {
  const lt_encoding *encoding = start_encoding(call, lt_arg_dtype(call, ARG_OUT_OR_DTYPE));
  lt_sparse_rows out;
  out.starts = &lt_push_result(call)->array;
  out.indices = &lt_push_result(call)->array;
  out.values = &lt_push_result(call)->array;
  lt_check(call, lt_encode_sparse(encoding, out));
  return 3;
}

// A matrix whose elements are not set yet.
static int new_matrix(lt_call *call) {
  const int64_t shape[] = {lt_arg_extent(call, 1).size, lt_arg_extent(call, 2).size};
  const lt_dtype dtype = lt_arg_dtype(call, 3);
  lt_array *result = &lt_push_result(call)->array;
  return lt_finish(call, lt_array_new(result, dtype, 2, shape));
}

// The arguments of transform_row, after the encoder. `names` has the column of each feature, or
// false if that is derived, and then of each input of any recipe. `out` is a vector to write to, or
// the dtype of a new one.
enum { ARG_NAMES = 2, ARG_RECORD, ARG_ROW_OUT, ARG_STRICT };

static lt_phrase name_of(lt_call *call, int64_t k) {
  return lt_quoted(lt_string_at(call, ARG_NAMES, k));
}

// The value is on top of the stack.
static void read_field(lt_call *call, int64_t k, lt_field *field) {
  lua_State *L = call->L;
  const int type = lua_type(L, -1);
  // cjson.null and ngx.null are the null light userdata.
  const bool is_null = type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, -1);
  if (type == LUA_TSTRING) {
    field->text.bytes = lua_tolstring(L, -1, &field->text.length);
  } else if (type == LUA_TNIL && lua_toboolean(L, ARG_STRICT)) {
    lt_refuse(call, "the record has no key %s; for a gap, write \"\", NaN or cjson.null",
              name_of(call, k).chars);
  } else if (type == LUA_TNIL || is_null) {
    *field = LT_MISSING_FIELD;
  } else {
    field->text.bytes = NULL;
    if (!lt_to_scalar(call, lua_gettop(L), &field->number))
      lt_refuse(call, "column %s must be a string, a number, a boolean or nil, not %s",
                name_of(call, k).chars, lt_value_text(call, lua_gettop(L)).chars);
  }
}

// The fields point into the record's strings, which it keeps alive.
static void read_record(lt_call *call, const lt_encoder *encoder, lt_field *fields, int64_t count) {
  lua_State *L = call->L;
  if (!lua_istable(L, ARG_RECORD)) lt_refuse_value(call, ARG_RECORD, "a table by column name");
  for (int64_t k = 0; k < count; k++) {
    if (k < encoder->count && encoder->features[k].derived >= 0) continue;
    lt_push_item(L, ARG_NAMES, k + 1);
    lua_rawget(L, ARG_RECORD);
    read_field(call, k, &fields[k]);
    lua_pop(L, 1);
  }
}

// Pushes the vector that a row is written to.
static const lt_array *push_row_target(lt_call *call, int64_t width) {
  if (lua_type(call->L, ARG_ROW_OUT) == LUA_TSTRING) {
    lt_array *result = &lt_push_result(call)->array;
    lt_check(call, lt_vector_new(result, lt_arg_dtype(call, ARG_ROW_OUT), width));
    return result;
  }
  const lt_tensor *target = lt_arg_target(call, ARG_ROW_OUT);
  if (lt_is_batch(target) || !lt_has_shape(&target->array, 1, &width))
    lt_refuse(call, "the result has shape {%" PRId64 "}, but out is %s", width,
              lt_value_text(call, ARG_ROW_OUT).chars);
  lt_check(call, lt_check_writable(&target->array));
  lua_pushvalue(call->L, ARG_ROW_OUT);
  return &target->array;
}

static int transform_row(lt_call *call) {
  const lt_encoder *encoder = lt_arg_encoder(call, ARG_ENCODER);
  lt_field few[64]; // which spares most encoders an allocation
  lt_field *fields = few;
  const int64_t count = encoder->count + (encoder->recipe ? encoder->recipe->input_count : 0);
  if (count > LT_COUNT_OF(few)) fields = lt_scratch(call, count, sizeof *fields);
  read_record(call, encoder, fields, count);
  const lt_array *out = push_row_target(call, encoder->width);
  if (lt_is_contiguous(out)) return lt_finish(call, lt_encode_record(encoder, fields, out));
  lt_array *packed = &lt_temporary(call)->array;
  lt_check(call, lt_vector_new(packed, out->dtype, encoder->width));
  lt_check(call, lt_encode_record(encoder, fields, packed));
  return lt_finish(call, lt_copy(out, packed));
}

const lt_function lt_encoder_functions[] = {
    {"compile_encoder", "description", NULL, compile, LT_PRIVATE, 0},
    {"encode_dense", ROWS_PARAMETERS ", out", NULL, encode_dense, LT_PRIVATE, 0},
    {"encode_sparse", ROWS_PARAMETERS ", dtype", NULL, encode_sparse, LT_PRIVATE, 0},
    {"transform_row", "encoder, names, record, out, strict", NULL, transform_row, LT_PRIVATE, 0},
    {"new_matrix", "rows, width, dtype", NULL, new_matrix, LT_PRIVATE, 0},
    {0},
};
