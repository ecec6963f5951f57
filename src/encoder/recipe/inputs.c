// The operations that read a raw column, by the same rules as a step that reads it.
#include <math.h>

#include "encoder/recipe/workspace.h"

static const lt_feature_input *input_of(const lt_instruction_call *call) {
  return &call->rows.inputs[call->instruction->input];
}

static lt_status read_field(const lt_instruction_call *call, lt_field *field) {
  const lt_feature_input *input = input_of(call);
  const int64_t place = (call->rows.first + call->row) * input->step;
  lt_scalar value;
  if (input->dtype == LT_INT32)
    value = lt_integer(((const int32_t *)input->data)[place]);
  else
    value = lt_scalar_load(input->dtype, input->data + place * lt_dtype_size(input->dtype));
  *field = (lt_field){.number = value};
  if (!input->has_codes) return LT_OK;
  if (value.as.i < 0 || value.as.i > input->level_count)
    return lt_fail("its code %" PRId64 " stands for no level", value.as.i);
  *field = lt_field_of(input, value.as.i);
  return LT_OK;
}

static lt_status read_one_number(const lt_instruction_call *call, double *x) {
  lt_field field;
  lt_scalar number;
  LT_TRY(read_field(call, &field));
  LT_TRY(lt_field_number(&number, &call->instruction->rules, field));
  *x = lt_scalar_double(number);
  if (number.dtype == LT_FLOAT64 || fabs(*x) < (double)LT_EXACT_INTEGER_LIMIT) return LT_OK;
  lt_cell back;
  const bool is_exact =
      lt_scalar_store(lt_number(*x), number.dtype, &back) == LT_OK && back.u == number.as.u;
  if (is_exact) return LT_OK;
  return lt_fail("numbers are float64 in derive, which would round %s; read the column as text",
                 lt_scalar_text(number).chars);
}

static bool are_all_small(const double *x, int64_t n) {
  bool has_large = false;
  for (int64_t i = 0; i < n; i++) has_large |= fabs(x[i]) >= (double)LT_EXACT_INTEGER_LIMIT;
  return !has_large;
}

// A frame's numbers have had their missing tokens taken out already.
static lt_status read_numbers(lt_instruction_call *call) {
  const lt_feature_input *input = input_of(call);
  double *out = call->out;
  if (!input->has_codes) {
    lt_read_numbers(input, call->rows.first, call->rows.count, call->instruction->rules.precision,
                    out);
    if (lt_is_float(input->dtype) || are_all_small(out, call->rows.count)) return LT_OK;
  }
  LT_EACH_ROW (call) LT_TRY(read_one_number(call, &out[call->row]));
  return LT_OK;
}

static lt_status give_category(void *call, lt_string category) {
  return lt_give_text(call, category);
}

// Rows may come in any order of a pool that is far larger than the cache.
static void prefetch_texts(const lt_instruction_call *call) {
  enum { LEVELS_IN_CACHE = 1 << 14 };
  const lt_feature_input *input = input_of(call);
  if (!input->strings || input->level_count < LEVELS_IN_CACHE) return;
  int64_t codes[LT_FEATURE_GROUP];
  lt_read_input(input, call->rows.first, call->rows.count, LT_INT64, codes);
  for (int64_t i = 0; i < call->rows.count; i++)
    if (codes[i] > 0 && codes[i] <= input->level_count)
      __builtin_prefetch(lt_string_of_place(input->strings, codes[i]).bytes);
}

static lt_status read_texts(lt_instruction_call *call) {
  static const lt_string_index none_known = {0};
  const lt_field_rules *rules = &call->instruction->rules;
  lt_string *out = call->out;
  prefetch_texts(call);
  LT_EACH_ROW (call) {
    lt_field field;
    LT_TRY(read_field(call, &field));
    if (field.text.bytes) {
      const lt_string text = rules->trims ? lt_trimmed(field.text) : field.text;
      out[call->row] = lt_is_missing_text(rules->missing, text) ? (lt_string){"", 0} : text;
    } else {
      LT_TRY(lt_each_category(rules, &none_known, field, give_category, call));
    }
  }
  return LT_OK;
}

// For a frame's time column.
static lt_status read_instants(lt_instruction_call *call) {
  const lt_feature_input *input = input_of(call);
  if (input->has_codes || input->dtype != LT_INT64) return lt_fail("it holds no instants");
  lt_read_input(input, call->rows.first, call->rows.count, LT_INT64, call->out);
  return LT_OK;
}

const lt_operation lt_input_operations[] = {
    {"read_numbers", ">n", .run = read_numbers, .reads_input = true},
    {"read_texts", ">t", .run = read_texts, .reads_input = true},
    {"read_instants", ">i", .run = read_instants, .reads_input = true},
    {0},
};
