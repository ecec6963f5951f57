// The C half of CSV files. lua/lutensor/io/csv.lua checks the options, and names and types the
// columns.
#include "io/csv/reader.h"

#include <stdio.h>
#include <string.h>

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "io/csv/write.h"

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
      .dialect = {*option_text(call, "sep", ""), *option_text(call, "quote", "\""), ""},
      .numbers = {*option_text(call, "decimal", ""), *option_text(call, "thousands", "")},
      .encoding = option_text(call, "encoding", NULL),
      .skip = option_count(call, "skip"),
      .header = lt_option_flag(call, "header", true),
      .width = option_count(call, "width")};
  snprintf(layout.dialect.comment, sizeof layout.dialect.comment, "%s",
           option_text(call, "comment", ""));
  return layout;
}

static void release_missing(void *missing) { lt_missing_release(missing); }

static const lt_missing *option_missing(lt_call *call) {
  enum { MOST_TOKENS = 1024 };
  lt_missing *missing = lt_scratch_object(call, &(lt_missing){0}, sizeof *missing, release_missing);
  const int tokens = lt_option(call, "missing");
  if (tokens) lt_add_listed_strings(call, tokens, MOST_TOKENS, &missing->tokens);
  lt_check(call, lt_missing_finish(missing));
  return missing;
}

static void push_header(lt_call *call, const lt_csv_reader *reader) {
  const lt_csv_text *text = &reader->window.text;
  int list = lt_push_list(call->L, reader->window.width);
  char *name = lt_scratch(call, reader->header ? text->size : 0, 1);
  for (int64_t k = 0; k < reader->window.width; k++) {
    size_t length = 0;
    if (reader->header) length = lt_csv_unescape(text, reader->header[k], name);
    lua_pushlstring(call->L, name, length);
    lt_set_item(call->L, list, k + 1);
  }
}

// `type` is "auto", "text" or a dtype.
static void set_type(lt_call *call, lt_csv_column *column, const char *type, bool has_header) {
  if (strcmp(type, "text") == 0) {
    column->kind = LT_COLUMN_TEXT;
    return;
  }
  column->kind = LT_COLUMN_EMPTY;
  column->is_inferred = strcmp(type, "auto") == 0;
  if (column->is_inferred) return;
  // One that the header leaves unnamed may yet be dropped, so its gaps must not be refused.
  if (column->is_spare && has_header) return;
  column->is_spare = false;
  column->kind = LT_COLUMN_FIXED;
  if (lt_dtype_parse(type, &column->dtype) != LT_OK)
    lt_refuse(call, "types: %s, or \"text\"", lt_message());
}

// Asks Lua for three lists: each column's name; its type, or false to skip it; and its number
// marks, if they are known.
static void choose_columns(lt_call *call, lt_csv_reader *reader) {
  lua_State *L = call->L;
  lua_pushvalue(L, 2);
  push_header(call, reader);
  lua_pushinteger(L, reader->title_lines);
  lua_pushboolean(L, reader->window.text.dialect.separator == ',');
  lt_call_back(call, 3, 3);
  const int all_marks = lua_gettop(L);
  const int types = all_marks - 1;
  const int names = all_marks - 2;
  for (int64_t k = 0; k < reader->window.width; k++) {
    lt_csv_column *column = &reader->columns[k];
    column->name = lt_string_at(call, names, k).bytes;
    const char *type = lua_tostring(L, lt_push_item(L, types, k + 1));
    const int marks = lt_push_item(L, all_marks, k + 1);
    if (type && lua_isstring(L, marks)) column->numbers = lt_arg_marks(call, marks);
    if (type) set_type(call, column, type, reader->header != NULL);
    lua_pop(L, 2);
  }
}

static int open_csv(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_csv_layout layout = read_layout(call);
  lt_csv_reader *reader =
      lt_push_handle(call, &(lt_csv_reader)LT_NO_CSV_READER, sizeof *reader, close_reader);
  int handle = lua_gettop(call->L);
  lt_check_file(call, lt_csv_open(reader, path, &layout));
  choose_columns(call, reader);
  lua_settop(call->L, handle);
  return 1;
}

// Its number marks, unless nothing has shown what they are.
static void push_marks(lua_State *L, const lt_csv_column *column) {
  const lt_number_style style = column->numbers;
  const bool shown = column->saw_real || style.decimal != '.' || style.thousands;
  lua_pushstring(L, shown ? (char[]){style.decimal, style.thousands, '\0'} : NULL);
}

// Gives, for each column, its doubt, its marks, and has_missing_words.
static int push_findings(lua_State *L, const lt_csv_reader *reader) {
  const int findings = lt_push_list(L, reader->column_count);
  for (int64_t k = 0; k < reader->column_count; k++) {
    lua_newtable(L);
    lua_pushstring(L, reader->columns[k].doubt);
    lua_setfield(L, -2, "doubt");
    push_marks(L, &reader->columns[k]);
    lua_setfield(L, -2, "marks");
    lua_pushboolean(L, reader->columns[k].saw_missing_word);
    lua_setfield(L, -2, "has_missing_words");
    lt_set_item(L, findings, k + 1);
  }
  return 1;
}

// Columns that are false in the list were read only as evidence of number marks.
static int fix_types(lt_call *call) {
  lt_csv_reader *reader = lt_arg_handle(call, 2, close_reader);
  const lt_missing *missing = option_missing(call);
  lt_check_file(call, lt_csv_fix_types(reader, missing));
  for (int64_t k = 0; lua_istable(call->L, 3) && k < reader->column_count; k++) {
    const bool is_kept = lua_toboolean(call->L, lt_push_item(call->L, 3, k + 1));
    lua_pop(call->L, 1);
    if (!is_kept) lt_csv_column_reset(&reader->columns[k], LT_COLUMN_SKIPPED);
  }
  return push_findings(call->L, reader);
}

// Gives a tensor for each column that is kept, the pools of those that are text, the count of
// rows, and the findings.
static int read_csv(lt_call *call) {
  lt_csv_reader *reader = lt_arg_handle(call, 2, close_reader);
  const lt_missing *missing = option_missing(call);
  int64_t rows;
  if (lt_has_arg(call, 3))
    lt_check_file(call, lt_csv_read_some(reader, missing, lt_arg_extent(call, 3).size, &rows));
  else
    lt_check_file(call, lt_csv_read(reader, missing, &rows));
  int lists = lt_push_column_lists(call);
  for (int64_t k = 0; k < reader->column_count; k++) {
    const lt_csv_column *column = &reader->columns[k];
    if (column->kind != LT_COLUMN_SKIPPED) lt_set_column(call, lists, k, &column->finished);
  }
  lua_pushinteger(call->L, rows);
  return 3 + push_findings(call->L, reader);
}

static int write_csv(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_table table = lt_arg_table(call, 2);
  lt_csv_style style = {*option_text(call, "sep", ","),
                        lt_option_flag(call, "escape_formulas", false),
                        lt_option_flag(call, "gzip", false)};
  for (int64_t k = 0; k < table.count; k++)
    if (!lt_strings_are_utf8(&table.columns[k].pool.strings))
      lt_warn(call,
              "%.400s: column %s has bytes that are not UTF-8, and will not read back as they are",
              path, lt_quoted(table.names[k]).chars);
  lt_check_file(call, lt_csv_write(path, &table, style));
  return 0;
}

static int is_missing_word(lt_call *call) {
  size_t length;
  const char *text = lt_arg_string(call, 1, &length);
  lua_pushboolean(call->L, lt_is_missing_word(text, length));
  return 1;
}

#define OPTIONS "sep quote comment encoding skip header width decimal thousands missing"

const lt_function lt_csv_functions[] = {
    {"open_csv", "path, choose", OPTIONS, open_csv, LT_PRIVATE | LT_STREAMS, 0},
    {"fix_csv_types", "path, reader, kept", OPTIONS, fix_types, LT_PRIVATE | LT_STREAMS, 0},
    {"read_csv", "path, reader, [rows]", OPTIONS, read_csv, LT_PRIVATE | LT_STREAMS, 0},
    {"write_csv", "path, names, vectors, pools", "sep escape_formulas gzip", write_csv,
     LT_PRIVATE | LT_STREAMS, 0},
    {"is_missing_word", "text", NULL, is_missing_word, LT_PRIVATE, 0},
    {0},
};
