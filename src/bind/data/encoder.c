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

// Levels are a pool of strings, or a vector of numbers.
static void read_levels(lt_call *call, int index, lt_feature_input *input) {
  const lt_box *box = lt_arg_box(call, index);
  if (!box) {
    input->strings = &lt_arg_pool(call, index)->strings;
    input->level_count = input->strings->count;
    return;
  }
  input->level_count = lt_numel(&box->tensor.array);
  lt_field *levels = lt_scratch(call, input->level_count, sizeof *levels);
  for (int64_t k = 0; k < input->level_count; k++)
    levels[k] = (lt_field){.number = lt_value_at(&box->tensor.array, k)};
  input->levels = levels;
}

// The arguments of encode_dense and encode_sparse. Each feature has an entry in `vectors`, and one
// in `levels` if it reads categories.
#define ROWS_PARAMETERS "encoder, vectors, levels, rows, first_row"
enum { ARG_ENCODER = 1, ARG_VECTORS, ARG_LEVELS, ARG_ROWS, ARG_FIRST_ROW, ARG_OUT_OR_DTYPE };

static lt_feature_input read_input(lt_call *call, const lt_encoding *encoding, int64_t k) {
  lua_State *L = call->L;
  const int top = lua_gettop(L);
  const lt_array *x = &lt_arg_tensor(call, lt_push_item(L, ARG_VECTORS, k + 1))->array;
  if (!lt_has_shape(x, 1, &encoding->rows)) lt_refuse(call, "a column has the wrong length");
  lt_feature_input input = {.data = x->data, .step = x->strides[0], .dtype = x->dtype};
  if (lt_reads_categories(&encoding->encoder->features[k]))
    read_levels(call, lt_push_item(L, ARG_LEVELS, k + 1), &input);
  lua_settop(L, top);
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

// The arguments of transform_row, after the encoder. `names` has the column of each feature, and
// `out` is a vector to write to, or the dtype of a new one.
enum { ARG_NAMES = 2, ARG_RECORD, ARG_ROW_OUT };

// The value is on top of the stack.
static void read_field(lt_call *call, const lt_feature *feature, lt_field *field) {
  lua_State *L = call->L;
  const int type = lua_type(L, -1);
  // cjson.null and ngx.null are the null light userdata.
  const bool is_null = type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, -1);
  if (type == LUA_TSTRING) {
    field->text.bytes = lua_tolstring(L, -1, &field->text.length);
  } else if (type == LUA_TNIL || is_null) {
    *field = LT_MISSING_FIELD;
  } else {
    field->text.bytes = NULL;
    if (!lt_to_scalar(call, lua_gettop(L), &field->number))
      lt_refuse(call, "column %s must be a string, a number, a boolean or nil, not %s",
                feature->name.chars, lt_value_text(call, lua_gettop(L)).chars);
  }
}

// The fields point into the record's strings, which it keeps alive.
static void read_record(lt_call *call, const lt_encoder *encoder, lt_field *fields) {
  lua_State *L = call->L;
  if (!lua_istable(L, ARG_RECORD)) lt_refuse_value(call, ARG_RECORD, "a table by column name");
  for (int64_t k = 0; k < encoder->count; k++) {
    lt_push_item(L, ARG_NAMES, k + 1);
    lua_rawget(L, ARG_RECORD);
    read_field(call, &encoder->features[k], &fields[k]);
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
  if (encoder->count > LT_COUNT_OF(few)) fields = lt_scratch(call, encoder->count, sizeof *fields);
  read_record(call, encoder, fields);
  const lt_array *out = push_row_target(call, encoder->width);
  if (lt_is_contiguous(out)) return lt_finish(call, lt_encode_record(encoder, fields, out));
  lt_array *packed = &lt_temporary(call)->array;
  lt_check(call, lt_vector_new(packed, out->dtype, encoder->width));
  lt_check(call, lt_encode_record(encoder, fields, packed));
  return lt_finish(call, lt_copy(out, packed));
}

// Two columns, with a row for each category in each level.
typedef struct {
  lt_builder categories;
  lt_builder owners; // the level, from 1
  int64_t level;     // the one being read
} category_lister;

static void release_lister(void *object) {
  category_lister *lister = object;
  lt_builder_reset(&lister->categories);
  lt_builder_reset(&lister->owners);
}

static lt_status list_category(void *visitor, lt_string category) {
  category_lister *lister = visitor;
  LT_TRY(lt_builder_add_text(&lister->categories, category));
  return lt_builder_add(&lister->owners, &lister->level, NULL, 0, 1);
}

// Gives the places and the pool of the categories in some levels, and the level that each came
// from. A level with no category gives a gap.
static int list_categories(lt_call *call) {
  const lt_field_rules rules = lt_arg_field_rules(call, 1);
  const lt_dictionary none_known = {0};
  lt_feature_input input = {0};
  read_levels(call, 2, &input);
  const category_lister empty = {.categories = {.is_text = true}, .owners = {.dtype = LT_INT64}};
  category_lister *lister = lt_scratch_object(call, &empty, sizeof empty, release_lister);
  for (int64_t code = 1; code <= input.level_count; code++) {
    lister->level = code;
    const lt_field field = lt_field_of(&input, code);
    lt_check(call, lt_each_category(&rules, &none_known, field, list_category, lister));
  }
  lt_check(call, lt_builder_finish(&lister->categories));
  lt_check(call, lt_builder_finish(&lister->owners));
  lt_array_share(&lt_push_result(call)->array, &lister->categories.finished.values);
  lt_push_pool(call, &lister->categories.finished.pool);
  lt_array_share(&lt_push_result(call)->array, &lister->owners.finished.values);
  return 3;
}

// Numeric categories as a vector: int64 if that holds them all, and otherwise float64.
static int category_numbers(lt_call *call) {
  const lt_strings *texts = &lt_arg_pool(call, 1)->strings;
  const int64_t count = texts->count;
  const lt_missing no_tokens = {0};
  const lt_field_rules rules = {
      .precision = LT_FLOAT64, .marks = LT_PLAIN_NUMBERS, .missing = &no_tokens};
  lt_scalar *numbers = lt_scratch(call, count, sizeof *numbers);
  lt_dtype dtype = LT_INT64;
  for (int64_t k = 0; k < count; k++) {
    const lt_field field = {.text = lt_strings_at(texts, k)};
    lt_check(call, lt_field_number(&numbers[k], &rules, field));
    if (numbers[k].dtype != LT_INT64) dtype = LT_FLOAT64;
  }
  lt_array *result = &lt_push_result(call)->array;
  lt_check(call, lt_vector_new(result, dtype, count));
  for (int64_t k = 0; k < count; k++) lt_scalar_store(numbers[k], dtype, lt_element(result, k));
  return 1;
}

// The numbers that the missing tokens of some rules stand for.
static int missing_numbers(lt_call *call) {
  const lt_missing *missing = lt_arg_field_rules(call, 1).missing;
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

// The shortest text that reads back as x in a float dtype.
static int number_text(lt_call *call) {
  const lt_dtype dtype = lt_has_arg(call, 2) ? lt_arg_dtype(call, 2) : LT_FLOAT64;
  const double x = lt_arg_number(call, 1) + 0.0; // the sum makes -0 into 0
  lua_pushstring(call->L, lt_number_text(x, lt_real_dtype(dtype)).chars);
  return 1;
}

const lt_function lt_encoder_functions[] = {
    {"compile_encoder", "description", NULL, compile, LT_PRIVATE, 0},
    {"encode_dense", ROWS_PARAMETERS ", out", NULL, encode_dense, LT_PRIVATE, 0},
    {"encode_sparse", ROWS_PARAMETERS ", dtype", NULL, encode_sparse, LT_PRIVATE, 0},
    {"transform_row", "encoder, names, record, out", NULL, transform_row, LT_PRIVATE, 0},
    {"new_matrix", "rows, width, dtype", NULL, new_matrix, LT_PRIVATE, 0},
    {"list_categories", "rules, levels", NULL, list_categories, LT_PRIVATE, 0},
    {"category_numbers", "categories", NULL, category_numbers, LT_PRIVATE, 0},
    {"missing_numbers", "rules", NULL, missing_numbers, LT_PRIVATE, 0},
    {"portable_log1p", "x", NULL, portable_log1p, LT_PRIVATE, 0},
    {"number_text", "x, [dtype]", NULL, number_text, LT_PRIVATE, 0},
    {0},
};
