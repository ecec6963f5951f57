// The C half of read_csv. lua/lutensor/csv.lua checks the options, and names and types the columns.
#include "io/csv.h"

#include <stdio.h>
#include <string.h>

#include "bind/arguments.h"
#include "bind/families.h"
#include "bind/options.h"
#include "bind/text.h"

static void close_reader(void *reader) { lt_csv_close(reader); }

static const char *option_text(lt_call *call, const char *key, const char *otherwise) {
  int index = lt_option(call, key);
  return index ? lt_arg_string(call, index, NULL) : otherwise;
}

static int64_t option_count(lt_call *call, const char *key) {
  int index = lt_option(call, key);
  return index ? lt_arg_extent(call, index).size : 0;
}

static lt_csv_layout read_layout(lt_call *call) {
  lt_csv_layout layout = {
      .dialect = {*option_text(call, "sep", ","), *option_text(call, "quote", "\""), ""},
      .encoding = option_text(call, "encoding", NULL),
      .skip = option_count(call, "skip"),
      .header = lt_option_flag(call, "header", true),
      .width = option_count(call, "width")};
  snprintf(layout.dialect.comment, sizeof layout.dialect.comment, "%s",
           option_text(call, "comment", ""));
  return layout;
}

static lt_csv_rules read_rules(lt_call *call) {
  lt_csv_rules rules = {
      .numbers = {*option_text(call, "decimal", "."), *option_text(call, "thousands", "")}};
  int list = lt_option(call, "missing");
  if (!list) return rules;
  rules.missing_count = lt_begin_list(call, list, "a list of strings", 1024);
  lt_csv_token *tokens = lt_scratch(call, rules.missing_count, sizeof *tokens);
  for (int64_t k = 0; k < rules.missing_count; k++) {
    tokens[k].text = lt_arg_string(call, lt_push_item(call->L, list, k + 1), &tokens[k].length);
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  rules.missing = tokens;
  return rules;
}

static void push_header(lt_call *call, const lt_csv_reader *reader) {
  const lt_csv_text *text = &reader->window.text;
  int list = lt_push_list(call->L, reader->window.width);
  char *name = lt_scratch(call, reader->header ? text->size : 0, 1);
  for (int64_t k = 0; k < reader->window.width; k++) {
    lua_pushlstring(call->L, name,
                    reader->header ? lt_csv_unescape(text, reader->header[k], name) : 0);
    lt_set_item(call->L, list, k + 1);
  }
}

// Asks Lua for each column's name and type: a dtype, "text", "auto", or false to skip it.
static void choose_columns(lt_call *call, lt_csv_reader *reader) {
  lua_State *L = call->L;
  lua_pushvalue(L, 2);
  push_header(call, reader);
  lt_call_back(call, 1, 2);
  int types = lua_gettop(L);
  for (int64_t k = 0; k < reader->window.width; k++, lua_settop(L, types)) {
    lt_csv_column *column = &reader->columns[k];
    column->name = lt_arg_string(call, lt_push_item(L, types - 1, k + 1), &(size_t){0});
    const char *type = lua_tostring(L, lt_push_item(L, types, k + 1));
    if (!type) continue;
    column->kind = !strcmp(type, "auto")   ? LT_COLUMN_EMPTY
                   : !strcmp(type, "text") ? LT_COLUMN_TEXT
                                           : LT_COLUMN_FIXED;
    if (column->kind == LT_COLUMN_FIXED && lt_dtype_parse(type, &column->dtype) != LT_OK)
      lt_refuse(call, "types: %s, or \"text\"", lt_message());
  }
}

// Gives a tensor for each column that was chosen, the levels of those that are text, and the rows.
static int read_csv(lt_call *call) {
  lua_State *L = call->L;
  const char *path = lt_arg_string(call, 1, NULL);
  lt_csv_layout layout = read_layout(call);
  lt_csv_rules rules = read_rules(call);
  lt_csv_reader *reader =
      lt_scratch_object(call, &(lt_csv_reader)LT_NO_CSV_READER, sizeof *reader, close_reader);
  int64_t rows;
  lt_check_file(call, lt_csv_open(reader, path, &layout));
  choose_columns(call, reader);
  lt_check_file(call, lt_csv_read(reader, &rules, &rows));
  int tensors = lt_push_list(L, reader->window.width), levels = lt_push_list(L, 0);
  for (int64_t k = 0; k < reader->window.width; k++) {
    const lt_csv_column *column = &reader->columns[k];
    if (column->kind == LT_COLUMN_SKIPPED) continue;
    lt_array *values = &lt_push_result(call)->array;
    *values = lt_array_over(column->values, column->dtype, 1, &rows);
    values->storage = lt_retain(column->values);
    lt_set_item(L, tensors, k + 1);
    if (column->kind != LT_COLUMN_TEXT) continue;
    lt_push_levels(L, &column->dictionary);
    lt_set_item(L, levels, k + 1);
  }
  lua_pushinteger(L, rows);
  return 3;
}

const lt_function lt_csv_functions[] = {
    {"read_csv", "path, choose",
     "sep quote comment encoding skip header width decimal thousands missing", read_csv,
     LT_PRIVATE | LT_ON_LISTS, 0},
    {0},
};
