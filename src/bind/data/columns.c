// The C half of frames and text columns.
#include "bind/data/columns.h"

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"

static void push_levels(lua_State *L, const lt_dictionary *dictionary) {
  int list = lt_push_list(L, dictionary->count);
  for (int64_t k = 0; k < dictionary->count; k++) {
    lua_pushlstring(L, dictionary->text + dictionary->levels[k].start,
                    dictionary->levels[k].length);
    lt_set_item(L, list, k + 1);
  }
}

int lt_push_column_lists(lt_call *call) {
  lt_push_list(call->L, 0);
  return lt_push_list(call->L, 0) - 1;
}

void lt_set_column(lt_call *call, int lists, int64_t place, const lt_array *values,
                   const lt_dictionary *dictionary) {
  lt_array_share(&lt_push_result(call)->array, values);
  lt_set_item(call->L, lists, place + 1);
  if (!dictionary) return;
  push_levels(call->L, dictionary);
  lt_set_item(call->L, lists + 1, place + 1);
}

lt_string lt_string_at(lt_call *call, int list, int64_t place) {
  lt_string string;
  string.bytes = lt_arg_string(call, lt_push_item(call->L, list, place + 1), &string.length);
  lua_pop(call->L, 1);
  return string;
}

void lt_option_strings(lt_call *call, const char *key, int64_t most, lt_dictionary *dictionary) {
  const int list = lt_option(call, key);
  const int64_t count = list ? lt_begin_list(call, list, "a list of strings", most) : 0;
  for (int64_t k = 0; k < count; k++) {
    lt_string string = lt_string_at(call, list, k);
    if (!lt_dictionary_add_unpadded(dictionary, string.bytes, string.length))
      lt_leave(call, LT_ERROR);
  }
  lt_end_list(call);
}

lt_number_style lt_arg_marks(lt_call *call, int index) {
  const char *marks = lt_arg_string(call, index, NULL);
  if (!*marks) lt_refuse_value(call, index, "a decimal mark");
  return (lt_number_style){marks[0], marks[1]};
}

int lt_push_built(lt_call *call, int names, lt_builder *columns, int64_t count, int64_t rows) {
  int lists = lt_push_column_lists(call);
  for (int64_t k = 0; k < count; k++) {
    if (lt_builder_finish(&columns[k]) != LT_OK)
      lt_refuse(call, "column \"%.80s\": %s", lt_string_at(call, names, k).bytes, lt_message());
    if (columns[k].warning && !columns[k].has_warned) {
      columns[k].has_warned = true;
      lt_warn(call, "column %s %s", lt_quoted(lt_string_at(call, names, k)).chars,
              columns[k].warning);
    }
    lt_set_column(call, lists, k, &columns[k].values,
                  columns[k].is_text ? &columns[k].dictionary : NULL);
  }
  lua_pushinteger(call->L, rows);
  return 3;
}

static lt_column read_column(lt_call *call, int index, int64_t place) {
  lua_State *L = call->L;
  lt_column column = {.name = lt_string_at(call, index, place)};
  column.values = lt_arg_tensor(call, lt_push_item(L, index + 1, place + 1))->array;
  int listed = lt_push_item(L, index + 2, place + 1);
  column.is_text = lua_istable(L, listed);
  column.level_count = column.is_text ? lt_list_length(L, listed) : 0;
  lt_string *levels = lt_scratch(call, column.level_count, sizeof *levels);
  for (int64_t k = 0; k < column.level_count; k++) levels[k] = lt_string_at(call, listed, k);
  column.levels = levels;
  lua_pop(L, 2);
  return column;
}

lt_table lt_arg_table(lt_call *call, int index) {
  int64_t count = lt_list_length(call->L, index);
  lt_column *columns = lt_scratch(call, count, sizeof *columns);
  for (int64_t k = 0; k < count; k++) columns[k] = read_column(call, index, k);
  return (lt_table){columns, count, count ? lt_numel(&columns[0].values) : 0};
}

static void release_dictionary(void *dictionary) { lt_dictionary_release(dictionary); }

// Gives the sorted levels of a list of strings, and its codes. An empty string is missing.
static int encode_text(lt_call *call) {
  lua_State *L = call->L;
  int64_t count = lt_begin_list(call, 1, "a list of strings", LT_LONGEST_LIST);
  lt_dictionary *dictionary =
      lt_scratch_object(call, &(lt_dictionary){0}, sizeof *dictionary, release_dictionary);
  lt_array *result = &lt_push_result(call)->array;
  lt_check(call, lt_vector_new(result, LT_INT32, count));
  int32_t *codes = result->storage;
  for (int64_t i = 0; i < count; i++, lua_pop(L, 1)) {
    size_t length;
    const char *text = lt_arg_string(call, lt_push_item(L, 1, i + 1), &length);
    codes[i] = length ? lt_dictionary_add_unpadded(dictionary, text, length) : 0;
    if (length && !codes[i]) lt_leave(call, LT_ERROR);
  }
  lt_check(call, lt_dictionary_sort(dictionary, codes, count));
  push_levels(L, dictionary);
  lua_insert(L, -2);
  return 2;
}

const lt_function lt_column_functions[] = {
    {"encode_text", "list", NULL, encode_text, LT_PRIVATE, 0},
    {0},
};
