// A value of the wrong type is refused, with its key.
#include "bind/encoder/description.h"

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "compute/map.h"

lt_description lt_table_at(lt_call *call, int index) {
  if (!lua_istable(call->L, index)) lt_refuse_value(call, index, "a table");
  return (lt_description){call, index};
}

int lt_push_entry(lt_description table, const char *key) {
  lua_State *L = table.call->L;
  table.call->option = key; // so that a refusal names it
  lua_pushstring(L, key);
  lua_rawget(L, table.index);
  if (!lua_isnil(L, -1)) return lua_gettop(L);
  lua_pop(L, 1);
  return 0;
}

void lt_pop_entry(lt_description table) { lua_pop(table.call->L, 1); }

lt_description lt_push_inner_table(lt_description table, const char *key) {
  const int entry = lt_push_entry(table, key);
  if (!entry) lt_refuse(table.call, "the encoder has no %s", key);
  return lt_table_at(table.call, entry);
}

bool lt_get_flag(lt_description table, const char *key) {
  const int entry = lt_push_entry(table, key);
  if (!entry) return false;
  const bool flag = lt_arg_flag(table.call, entry);
  lt_pop_entry(table);
  return flag;
}

double lt_get_number(lt_description table, const char *key, double otherwise) {
  const int entry = lt_push_entry(table, key);
  if (!entry) return otherwise;
  const double number = lt_arg_number(table.call, entry);
  lt_pop_entry(table);
  return number;
}

int64_t lt_get_integer(lt_description table, const char *key, int64_t otherwise, lt_range allowed) {
  int64_t value = otherwise;
  const int entry = lt_push_entry(table, key);
  if (entry) {
    value = lt_arg_integer(table.call, entry);
    lt_pop_entry(table);
  }
  if (value < allowed.least || value > allowed.most)
    lt_refuse(table.call, "the encoder's %s is out of range", key);
  return value;
}

lt_string lt_get_string(lt_description table, const char *key) {
  lt_string string = {"", 0};
  const int entry = lt_push_entry(table, key);
  if (!entry) return string;
  string.bytes = lt_arg_string(table.call, entry, &string.length);
  lt_pop_entry(table);
  return string;
}

void lt_get_strings(lt_description table, const char *key, lt_strings *strings) {
  const int entry = lt_push_entry(table, key);
  if (!entry) return;
  *strings = lt_strings_share(&lt_arg_pool(table.call, entry)->strings);
  lt_pop_entry(table);
}

int64_t lt_get_numbers(lt_description table, const char *key, int64_t most, double **numbers) {
  lt_call *call = table.call;
  const int list = lt_push_entry(table, key);
  if (!list) return 0;
  const int64_t count = lt_begin_list(call, list, "a list of numbers", most);
  lt_check(call, lt_resize(numbers, 0, count, sizeof **numbers));
  for (int64_t k = 0; k < count; k++) {
    (*numbers)[k] = lt_arg_number(call, lt_push_item(call->L, list, k + 1));
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  lt_pop_entry(table);
  return count;
}

void lt_read_missing(lt_description table, lt_missing *missing) {
  const int tokens = lt_push_entry(table, "missing");
  if (tokens) {
    lt_add_listed_strings(table.call, tokens, LT_LONGEST_LIST, &missing->tokens);
    lt_pop_entry(table);
  }
  lt_check(table.call, lt_missing_finish(missing));
}

lt_field_rules lt_read_rules(lt_description table, const lt_missing *missing) {
  static const lt_missing no_tokens = {0};
  if (lt_get_flag(table, "is_derived")) missing = &no_tokens;
  lt_field_rules rules = {.precision = LT_FLOAT64, .marks = LT_PLAIN_NUMBERS, .missing = missing};
  const int marks = lt_push_entry(table, "marks");
  if (marks) {
    rules.marks = lt_arg_marks(table.call, marks);
    lt_pop_entry(table);
  }
  const int precision = lt_push_entry(table, "precision");
  if (precision) {
    rules.precision = lt_real_dtype(lt_arg_dtype(table.call, precision));
    lt_pop_entry(table);
  }
  rules.is_text = lt_get_flag(table, "is_text");
  rules.trims = lt_get_flag(table, "trims");
  rules.split = lt_get_string(table, "split");
  return rules;
}

void lt_get_vector(lt_description table, const char *key, lt_array *vector) {
  const int entry = lt_push_entry(table, key);
  if (!entry) return;
  const lt_array *given = &lt_arg_tensor(table.call, entry)->array;
  if (given->ndim != 1) lt_refuse_value(table.call, entry, "a vector");
  lt_check(table.call, lt_array_clone(vector, given, LT_FLOAT64));
  lt_pop_entry(table);
}

void lt_read_levels(lt_call *call, int index, lt_feature_input *input) {
  input->has_codes = true;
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

lt_feature_input lt_arg_input(lt_call *call, int vector, int levels, int64_t rows) {
  const lt_array *x = &lt_arg_tensor(call, vector)->array;
  if (!lt_has_shape(x, 1, &rows)) lt_refuse(call, "a column has the wrong length");
  lt_feature_input input = {.data = x->data, .step = x->strides[0], .dtype = x->dtype};
  if (!lua_isnil(call->L, levels)) lt_read_levels(call, levels, &input);
  return input;
}
