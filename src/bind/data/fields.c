// Reading the rows of a file of text, once its format has opened it.
#include "bind/data/fields.h"

#include <string.h>

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "io/fields/reader.h"

static void close_splitter(void *object) {
  lt_splitter *splitter = object;
  splitter->format->close(splitter);
}

void *lt_push_splitter(lt_call *call, const lt_splitter *initial, size_t size) {
  enum { MOST_TOKENS = 1024 };
  const int tokens = lt_option(call, "missing");
  lt_splitter *splitter = lt_push_handle(call, initial, size, close_splitter);
  if (tokens) lt_add_listed_strings(call, tokens, MOST_TOKENS, &splitter->rules.missing.tokens);
  lt_check(call, lt_missing_finish(&splitter->rules.missing));
  return splitter;
}

lt_splitter *lt_arg_splitter(lt_call *call, int index) {
  return lt_arg_handle(call, index, close_splitter);
}

void lt_set_column_type(lt_call *call, lt_field_column *column, const char *type) {
  column->is_inferred = strcmp(type, "auto") == 0;
  if (column->is_inferred) {
    column->kind = LT_COLUMN_EMPTY;
  } else if (strcmp(type, "text") == 0) {
    column->kind = LT_COLUMN_TEXT;
  } else {
    column->kind = LT_COLUMN_FIXED;
    if (lt_dtype_parse(type, &column->dtype) != LT_OK)
      lt_refuse(call, "types: %s, or \"text\" or \"time\"", lt_message());
  }
}

const char *lt_option_text(lt_call *call, const char *key, const char *otherwise) {
  const int index = lt_option(call, key);
  return index ? lt_arg_string(call, index, NULL) : otherwise;
}

void lt_set_count(lua_State *L, const char *key, int64_t count) {
  if (count == 0) return;
  lua_pushinteger(L, count);
  lua_setfield(L, -2, key);
}

// Unless it is NULL or empty.
static void set_text(lua_State *L, const char *key, const char *text) {
  if (!text || !*text) return;
  lua_pushstring(L, text);
  lua_setfield(L, -2, key);
}

// A lutensor.Finding.
static void push_finding(lua_State *L, const lt_field_column *column) {
  const lt_number_style style = column->numbers;
  const bool shows_marks = column->saw_real || style.decimal != '.' || style.thousands;
  lua_newtable(L);
  set_text(L, "doubt", column->doubt);
  if (shows_marks) set_text(L, "marks", (char[]){style.decimal, style.thousands, '\0'});
  if (column->is_inferred && column->kind != LT_COLUMN_TEXT)
    set_text(L, "leading_zeros", column->leading_zeros.chars);
  lua_pushboolean(L, column->saw_missing_word);
  lua_setfield(L, -2, "has_missing_words");
  lua_pushboolean(L, column->saw_real);
  lua_setfield(L, -2, "has_reals");
  if (column->strays.count == 0) return;
  lua_newtable(L);
  lt_set_count(L, "count", column->strays.count);
  lt_set_count(L, "among", column->strays.among);
  lt_set_count(L, "line", column->strays.line);
  lua_pushstring(L, column->strays.first.chars);
  lua_setfield(L, -2, "first");
  lua_setfield(L, -2, "strays");
}

// Gives a list with a finding for each column, and the field not_utf8_line.
static int push_findings(lua_State *L, const lt_splitter *splitter) {
  const int findings = lt_push_list(L, splitter->column_count);
  lt_set_count(L, "not_utf8_line", splitter->window.not_utf8_line);
  for (int64_t k = 0; k < splitter->column_count; k++) {
    push_finding(L, &splitter->columns[k]);
    lt_set_item(L, findings, k + 1);
  }
  return 1;
}

// Columns that are false in the list were read only as evidence of number marks. Gives the
// findings, and whether they are of the whole file.
static int fix_types(lt_call *call) {
  lt_splitter *splitter = lt_arg_splitter(call, 2);
  int64_t rows;
  lt_check_file(call, lt_fields_fix_types(splitter, &rows));
  for (int64_t k = 0; lua_istable(call->L, 3) && k < splitter->column_count; k++) {
    const bool is_kept = lua_toboolean(call->L, lt_push_item(call->L, 3, k + 1));
    lua_pop(call->L, 1);
    if (!is_kept) lt_field_column_reset(&splitter->columns[k], LT_COLUMN_SKIPPED);
  }
  push_findings(call->L, splitter);
  lua_pushboolean(call->L, rows < LT_ROWS_THAT_FIX_TYPES);
  return 2;
}

// Gives the columns that are kept, the count of rows; and the
// findings.
static int read_fields(lt_call *call) {
  lt_splitter *splitter = lt_arg_splitter(call, 2);
  int64_t rows;
  if (lt_has_arg(call, 3))
    lt_check_file(call, lt_fields_read_some(splitter, lt_arg_extent(call, 3).size, &rows));
  else
    lt_check_file(call, lt_fields_read(splitter, &rows));
  const int list = lt_push_list(call->L, 0);
  for (int64_t k = 0; k < splitter->column_count; k++) {
    const lt_field_column *column = &splitter->columns[k];
    if (column->items)
      lt_push_column_parts(call, list, k, &column->items->finished, &column->finished.values);
    else if (column->kind != LT_COLUMN_SKIPPED)
      lt_push_column_parts(call, list, k, &column->finished, NULL);
    lua_settop(call->L, list);
  }
  lua_pushinteger(call->L, rows);
  return 2 + push_findings(call->L, splitter);
}

static int is_missing_word(lt_call *call) {
  size_t length;
  const char *text = lt_arg_string(call, 1, &length);
  lua_pushboolean(call->L, lt_is_missing_word(text, length));
  return 1;
}

const lt_function lt_fields_functions[] = {
    {"fix_field_types", "path, reader, [kept]", NULL, fix_types, LT_PRIVATE | LT_STREAMS, 0},
    {"read_fields", "path, reader, [rows]", NULL, read_fields, LT_PRIVATE | LT_STREAMS, 0},
    {"is_missing_word", "text", NULL, is_missing_word, LT_PRIVATE, 0},
    {0},
};
