// The C half of Parquet files.
#include <string.h>

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "io/parquet/read.h"
#include "io/parquet/write.h"

static void close_reader(void *reader) { lt_parquet_close(reader); }

static lt_parquet_use use_named(const char *word) {
  if (!word) return LT_FOR_ANY_USE;
  if (strcmp(word, "text") == 0) return LT_FOR_TEXT;
  return strcmp(word, "time") == 0 ? LT_FOR_TIME : LT_FOR_ARITHMETIC;
}

// `choose` is given the names of the file's columns. It gives the places of those to read, and a
// table in the same order with "text", "time" or "arithmetic" for those that have such a use.
static int open_parquet(lt_call *call) {
  lua_State *L = call->L;
  const char *path = lt_arg_string(call, 1, NULL);
  lt_parquet_reader *reader =
      lt_push_handle(call, &(lt_parquet_reader)LT_NO_PARQUET_READER, sizeof *reader, close_reader);
  const int handle = lua_gettop(L);
  int64_t count, chosen;
  lt_check_file(call, lt_parquet_open(reader, path, &count));
  lua_pushvalue(L, 2);
  int names = lt_push_list(L, count);
  for (int64_t k = 0; k < count; k++) {
    lua_pushstring(L, lt_parquet_name(reader, k));
    lt_set_item(L, names, k + 1);
  }
  lt_call_back(call, 1, 2);
  const int words = lua_gettop(L);
  const int64_t *places = lt_arg_positions(call, lt_arg_tensor(call, words - 1), count, &chosen);
  if (chosen == 0) lt_refuse(call, "select must name at least one column");
  lt_parquet_use *uses = lt_scratch(call, chosen, sizeof *uses);
  for (int64_t k = 0; k < chosen; k++) {
    uses[k] = use_named(lua_tostring(L, lt_push_item(L, words, k + 1)));
    lua_settop(L, words);
  }
  lua_settop(L, handle);
  lt_check_file(call, lt_parquet_choose(reader, places, uses, chosen));
  return 1;
}

// Gives the columns' parts, and the count of rows.
static int read_parquet(lt_call *call) {
  lt_parquet_reader *reader = lt_arg_handle(call, 2, close_reader);
  int64_t rows, limit = lt_has_arg(call, 4) ? lt_arg_extent(call, 4).size : INT64_MAX;
  lt_check_file(call, lt_parquet_read(reader, limit, &rows));
  lt_push_built(call, 3, reader->columns, reader->lengths, reader->column_count);
  lua_pushinteger(call->L, rows);
  return 2;
}

// Each of the groups of rows is a list of the three arguments of lt_arg_table.
static int write_parquet(lt_call *call) {
  lua_State *L = call->L;
  const char *path = lt_arg_string(call, 1, NULL);
  const int64_t count = lt_list_length(L, 2);
  lt_table *tables = lt_scratch(call, count, sizeof *tables);
  for (int64_t k = 0; k < count; k++) {
    const int group = lt_push_item(L, 2, k + 1);
    for (int part = 1; part <= 3; part++) lt_push_item(L, group, part);
    tables[k] = lt_arg_table(call, group + 1);
    lua_settop(L, group - 1);
  }
  lt_check_file(call, lt_parquet_write(path, tables, count));
  return 0;
}

const lt_function lt_parquet_functions[] = {
    {"open_parquet", "path, choose", NULL, open_parquet, LT_PRIVATE, 0},
    {"read_parquet", "path, reader, names, [rows]", NULL, read_parquet, LT_PRIVATE | LT_STREAMS, 0},
    {"write_parquet", "path, groups", NULL, write_parquet, LT_PRIVATE | LT_STREAMS, 0},
    {0},
};
