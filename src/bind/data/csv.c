// The C half of CSV files. lua/lutensor/io/csv checks the options, and names and types the columns.
#include <stdio.h>
#include <string.h>

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "bind/data/fields.h"
#include "io/csv/open.h"
#include "io/csv/write.h"

static int64_t option_count(lt_call *call, const char *key) {
  int index = lt_option(call, key);
  return index ? lt_arg_extent(call, index).size : 0;
}

static lt_csv_dialect read_dialect(lt_call *call) {
  const char *separator = lt_option_text(call, "sep", "");
  lt_csv_dialect dialect = {.separator = *separator,
                            .splits_at_blanks = strcmp(separator, "whitespace") == 0,
                            .quote = *lt_option_text(call, "quote", "\""),
                            .escape = *lt_option_text(call, "escape", "")};
  if (dialect.splits_at_blanks) dialect.separator = ' ';
  snprintf(dialect.comment, sizeof dialect.comment, "%s", lt_option_text(call, "comment", ""));
  return dialect;
}

static lt_csv_layout read_layout(lt_call *call) {
  return (lt_csv_layout){
      .dialect = read_dialect(call),
      .numbers = {*lt_option_text(call, "decimal", ""), *lt_option_text(call, "thousands", "")},
      .encoding = lt_option_text(call, "encoding", NULL),
      .skip = option_count(call, "skip"),
      .skip_end = option_count(call, "skip_end"),
      .header = lt_option_flag(call, "header", true),
      .width = option_count(call, "width")};
}

static void push_header(lt_call *call, const lt_csv_splitter *csv) {
  const lt_text_window *window = &csv->base.window;
  const int list = lt_push_list(call->L, csv->shape.width);
  char *unescaped = lt_scratch(call, csv->header ? window->at + LT_TEXT_SLACK : 0, 1);
  for (int64_t k = 0; k < csv->shape.width; k++) {
    const lt_split_field field = csv->header ? csv->header[k] : (lt_split_field){0};
    lt_string name = {window->bytes + field.start, field.length};
    if (field.has_escapes)
      name = (lt_string){unescaped, lt_unescape(&csv->base.rules, name, unescaped)};
    lua_pushlstring(call->L, name.bytes, name.length);
    lt_set_item(call->L, list, k + 1);
  }
}

static void set_type(lt_call *call, lt_field_column *column, const char *type, bool has_header) {
  lt_set_column_type(call, column, type);
  if (column->kind != LT_COLUMN_FIXED) return;
  // One that the header leaves unnamed may yet be dropped, so its gaps must not be refused.
  if (column->is_spare && has_header)
    column->kind = LT_COLUMN_EMPTY;
  else
    column->is_spare = false;
}

// Asks Lua for three lists: each column's name; its type, or false to skip it; and its number
// marks, if they are known.
static void choose_columns(lt_call *call, lt_csv_splitter *csv) {
  lua_State *L = call->L;
  lua_pushvalue(L, 2);
  push_header(call, csv);
  lua_pushboolean(L, csv->dialect.separator == ',');
  lt_call_back(call, 2, 3);
  const int all_marks = lua_gettop(L);
  const int types = all_marks - 1;
  const int names = all_marks - 2;
  for (int64_t k = 0; k < csv->shape.width; k++) {
    lt_field_column *column = &csv->base.columns[k];
    column->name = lt_string_at(call, names, k).bytes;
    const char *type = lua_tostring(L, lt_push_item(L, types, k + 1));
    const int marks = lt_push_item(L, all_marks, k + 1);
    if (type && lua_isstring(L, marks)) column->numbers = lt_arg_marks(call, marks);
    if (type) set_type(call, column, type, csv->header != NULL);
    lua_pop(L, 2);
  }
}

static int open_csv(lt_call *call) {
  static const lt_csv_splitter unopened = LT_NO_CSV_SPLITTER;
  const char *path = lt_arg_string(call, 1, NULL);
  const lt_csv_layout layout = read_layout(call);
  lt_csv_splitter *csv = lt_push_splitter(call, &unopened.base, sizeof unopened);
  const int handle = lua_gettop(call->L);
  lt_check_file(call, lt_csv_open(csv, path, &layout));
  choose_columns(call, csv);
  lua_settop(call->L, handle);
  return 1;
}

// A lutensor.CsvNotes.
static int csv_notes(lt_call *call) {
  lua_State *L = call->L;
  const lt_csv_notes *notes = &((lt_csv_splitter *)lt_arg_splitter(call, 1))->notes;
  lua_newtable(L);
  lt_set_count(L, "title_rows", notes->title_rows);
  lt_set_count(L, "may_have_a_title", notes->may_have_a_title);
  lt_set_count(L, "may_be_aligned", notes->may_be_aligned);
  lt_set_count(L, "backslash_line", notes->backslash_line);
  lt_set_count(L, "short_rows", notes->short_rows);
  lt_set_count(L, "short_line", notes->short_line);
  lt_set_count(L, "blank_line", notes->blank_line);
  lt_set_count(L, "notes_line", notes->notes_line);
  lt_set_count(L, "joined_line", notes->joined_line);
  return 1;
}

static int write_csv(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  lt_table table = lt_arg_table(call, 2);
  lt_csv_style style = {*lt_option_text(call, "sep", ","),
                        lt_option_flag(call, "escape_formulas", false),
                        lt_option_text(call, "compression", NULL)};
  for (int64_t k = 0; k < table.count; k++)
    if (!lt_strings_are_utf8(&table.columns[k].pool.strings))
      lt_warn(call,
              "%.400s: column %s has bytes that are not UTF-8, and will not read back as they are",
              path, lt_quoted(table.names[k]).chars);
  lt_check_file(call, lt_csv_write(path, &table, style));
  return 0;
}

#define OPTIONS                                                                                    \
  "sep quote escape comment encoding skip skip_end header width decimal thousands missing"

const lt_function lt_csv_functions[] = {
    {"open_csv", "path, choose", OPTIONS, open_csv, LT_PRIVATE | LT_STREAMS, 0},
    {"csv_notes", "reader", NULL, csv_notes, LT_PRIVATE, 0},
    {"write_csv", "path, names, vectors, pools", "sep escape_formulas compression", write_csv,
     LT_PRIVATE | LT_STREAMS, 0},
    {0},
};
