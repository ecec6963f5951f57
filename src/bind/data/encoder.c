// The C half of encoders: running one, and what fitting must ask of the same rules.
#include "array/overlap.h"
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/call/values.h"
#include "bind/data/columns.h"
#include "bind/data/feature.h"
#include "compute/map.h"
#include "encoder/encode.h"

static int compile(lt_call *call) {
  lt_push_encoder(call, 1);
  return 1;
}

// Levels are a list of strings, or a vector of numbers.
static const lt_field *read_levels(lt_call *call, int index, int64_t *count) {
  const lt_box *box = lt_arg_box(call, index);
  *count = box ? lt_numel(&box->tensor.array) : lt_list_length(call->L, index);
  lt_field *levels = lt_scratch(call, *count, sizeof *levels);
  for (int64_t k = 0; k < *count; k++)
    levels[k] = box ? (lt_field){.number = lt_value_at(&box->tensor.array, k)}
                    : (lt_field){.text = lt_string_at(call, index, k)};
  return levels;
}

static lt_feature_input read_input(lt_call *call, const lt_encoding *encoding, int64_t k) {
  lua_State *L = call->L;
  const lt_array *x = &lt_arg_tensor(call, lt_push_item(L, 2, k + 1))->array;
  if (!lt_has_shape(x, 1, &encoding->rows)) lt_refuse(call, "a column has the wrong length");
  lt_feature_input input = {x->data, x->strides[0], .dtype = x->dtype};
  if (lt_reads_categories(&encoding->encoder->features[k]))
    input.levels = read_levels(call, lt_push_item(L, 3, k + 1), &input.level_count);
  return input;
}

static void release_encoding(void *encoding) { lt_encoding_release(encoding); }

// From the arguments: the encoder, a vector and any levels for each feature, rows, and first_row.
static const lt_encoding *start_encoding(lt_call *call, lt_dtype dtype) {
  const int top = lua_gettop(call->L);
  lt_encoding *encoding =
      lt_scratch_object(call, &(lt_encoding){0}, sizeof *encoding, release_encoding);
  encoding->encoder = lt_arg_encoder(call, 1);
  encoding->dtype = dtype;
  encoding->rows = lt_arg_extent(call, 4).size;
  encoding->first_row = lt_arg_extent(call, 5).size;
  lt_feature_input *inputs = lt_scratch(call, encoding->encoder->count, sizeof *inputs);
  for (int64_t k = 0; k < encoding->encoder->count; k++, lua_settop(call->L, top))
    inputs[k] = read_input(call, encoding, k);
  encoding->inputs = inputs;
  lt_check(call, lt_encoding_start(encoding));
  return encoding;
}

static int encode_dense(lt_call *call) {
  const lt_array *out = &lt_arg_tensor(call, 6)->array;
  const lt_encoding *encoding = start_encoding(call, out->dtype);
  if (!lt_has_shape(out, 2, (int64_t[]){encoding->rows, encoding->encoder->width}) ||
      !lt_is_contiguous(out))
    lt_refuse_value(call, 6, "a contiguous matrix of the right shape");
  lt_check(call, lt_encode_dense(encoding, out));
  return 0;
}

static int encode_sparse(lt_call *call) {
  const lt_encoding *encoding = start_encoding(call, lt_arg_dtype(call, 6));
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
  return lt_finish(call,
                   lt_array_new(&lt_push_result(call)->array, lt_arg_dtype(call, 3), 2, shape));
}

// The value is on top of the stack. cjson.null and ngx.null are the null light userdata.
static void read_field(lt_call *call, const lt_feature *feature, lt_field *field) {
  lua_State *L = call->L;
  const int type = lua_type(L, -1);
  field->text.bytes = NULL;
  if (type == LUA_TSTRING)
    field->text.bytes = lua_tolstring(L, -1, &field->text.length);
  else if (type == LUA_TNIL || (type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, -1)))
    *field = LT_MISSING_FIELD;
  else if (!lt_to_scalar(call, lua_gettop(L), &field->number))
    lt_refuse(call, "column %s must be a string, a number, a boolean or nil, not %s",
              feature->name.chars, lt_value_text(call, lua_gettop(L)).chars);
}

// The record keeps its strings alive.
static void read_record(lt_call *call, const lt_encoder *encoder, lt_field *fields) {
  lua_State *L = call->L;
  if (!lua_istable(L, 3)) lt_refuse_value(call, 3, "a table by column name");
  for (int64_t k = 0; k < encoder->count; k++, lua_pop(L, 1)) {
    lt_push_item(L, 2, k + 1);
    lua_rawget(L, 3);
    read_field(call, &encoder->features[k], &fields[k]);
  }
}

static const lt_array *arg_row_target(lt_call *call, int64_t width) {
  const lt_tensor *target = lt_arg_target(call, 4);
  if (lt_is_batch(target) || !lt_has_shape(&target->array, 1, &width))
    lt_refuse(call, "the result has shape {%" PRId64 "}, but out is %s", width,
              lt_value_text(call, 4).chars);
  lt_check(call, lt_check_writable(&target->array));
  lua_pushvalue(call->L, 4);
  return &target->array;
}

// The fourth argument is a target, or the dtype of a new vector.
static int transform_row(lt_call *call) {
  const lt_encoder *encoder = lt_arg_encoder(call, 1);
  lt_field few[64], *fields = few;
  if (encoder->count > LT_COUNT_OF(few)) fields = lt_scratch(call, encoder->count, sizeof *fields);
  read_record(call, encoder, fields);
  if (lua_type(call->L, 4) == LUA_TSTRING) {
    lt_array *result = &lt_push_result(call)->array;
    lt_check(call, lt_vector_new(result, lt_arg_dtype(call, 4), encoder->width));
    return lt_finish(call, lt_encode_record(encoder, fields, result));
  }
  const lt_array *out = arg_row_target(call, encoder->width);
  if (lt_is_contiguous(out)) return lt_finish(call, lt_encode_record(encoder, fields, out));
  lt_array *packed = &lt_temporary(call)->array;
  lt_check(call, lt_vector_new(packed, out->dtype, encoder->width));
  lt_check(call, lt_encode_record(encoder, fields, packed));
  return lt_finish(call, lt_copy(out, packed));
}

typedef struct {
  lua_State *L;
  int lists;
  int64_t level, count;
} category_lister;

static lt_status list_category(void *visitor, lt_string category) {
  category_lister *lister = visitor;
  lua_pushlstring(lister->L, category.bytes, category.length);
  lt_set_item(lister->L, lister->lists, ++lister->count);
  lua_pushinteger(lister->L, lister->level);
  lt_set_item(lister->L, lister->lists + 1, lister->count);
  return LT_OK;
}

// Gives the categories of some levels, by the rules of an encoder's one feature, and the level that
// each came from. An empty one stands for missing.
static int list_categories(lt_call *call) {
  const lt_encoder *encoder = lt_push_encoder(call, 1);
  if (encoder->count != 1) lt_refuse_value(call, 1, "an encoder of one feature");
  const lt_feature *feature = encoder->features;
  int64_t count;
  const lt_field *levels = read_levels(call, 2, &count);
  category_lister lister = {call->L, .lists = lt_push_column_lists(call)};
  for (lister.level = 1; lister.level <= count; lister.level++)
    lt_check(call, lt_each_category(&feature->rules, &feature->categories, levels[lister.level - 1],
                                    list_category, &lister));
  return 2;
}

// Numeric categories as a vector: int64 if that holds them all, and otherwise float64.
static int category_numbers(lt_call *call) {
  int64_t count;
  const lt_field *texts = read_levels(call, 1, &count);
  const lt_field_rules rules = {
      .precision = LT_FLOAT64, LT_PLAIN_NUMBERS, .missing = &(lt_missing){.number_count = 0}};
  lt_scalar *numbers = lt_scratch(call, count, sizeof *numbers);
  lt_dtype dtype = LT_INT64;
  for (int64_t k = 0; k < count; k++) {
    lt_check(call, lt_field_number(&numbers[k], &rules, texts[k]));
    if (numbers[k].dtype != LT_INT64) dtype = LT_FLOAT64;
  }
  lt_array *result = &lt_push_result(call)->array;
  lt_check(call, lt_vector_new(result, dtype, count));
  for (int64_t k = 0; k < count; k++) lt_scalar_store(numbers[k], dtype, lt_element(result, k));
  return 1;
}

// The numbers that an encoder's missing tokens stand for.
static int missing_numbers(lt_call *call) {
  const lt_missing *missing = &lt_push_encoder(call, 1)->missing;
  lt_array numbers = lt_array_over(missing->numbers, LT_FLOAT64, 1, &missing->number_count);
  lt_push_nested(call, &numbers);
  return 1;
}

// For fitting, which must see the values that the fitted encoder will compute.
static int portable_log1p(lt_call *call) {
  const lt_array *x = &lt_arg_tensor(call, 1)->array;
  lt_array *result = &lt_push_result(call)->array;
  lt_check(call, lt_array_clone(result, x, LT_FLOAT64));
  lt_kernels.portable_log1p(result->data, (const void *[]){result->data}, lt_numel(result));
  return 1;
}

static int number_text(lt_call *call) {
  const lt_dtype precision = lt_has_arg(call, 2) ? lt_arg_dtype(call, 2) : LT_FLOAT64;
  lua_pushstring(call->L,
                 lt_number_text(lt_arg_number(call, 1) + 0.0, lt_real_dtype(precision)).chars);
  return 1;
}

#define ROWS "encoder, vectors, levels, rows, first_row"

const lt_function lt_encoder_functions[] = {
    {"compile_encoder", "description", NULL, compile, LT_PRIVATE, 0},
    {"encode_dense", ROWS ", out", NULL, encode_dense, LT_PRIVATE, 0},
    {"encode_sparse", ROWS ", dtype", NULL, encode_sparse, LT_PRIVATE, 0},
    {"transform_row", "encoder, names, record, out", NULL, transform_row, LT_PRIVATE, 0},
    {"new_matrix", "rows, width, dtype", NULL, new_matrix, LT_PRIVATE, 0},
    {"list_categories", "description, levels", NULL, list_categories, LT_PRIVATE, 0},
    {"category_numbers", "categories", NULL, category_numbers, LT_PRIVATE, 0},
    {"missing_numbers", "description", NULL, missing_numbers, LT_PRIVATE, 0},
    {"portable_log1p", "x", NULL, portable_log1p, LT_PRIVATE, 0},
    {"number_text", "x, [dtype]", NULL, number_text, LT_PRIVATE, 0},
    {0},
};
