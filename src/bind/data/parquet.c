// The C half of read_parquet and scan_parquet.
#include "io/exchange/parquet.h"

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"

static void close_reader(void *reader) { lt_parquet_close(reader); }

// `choose` is given the names of the file's columns, and gives the places of those to read.
// `quantities` says which of those, in that order, are to be computed with.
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
  lt_call_back(call, 1, 1);
  const int64_t *places =
      lt_arg_positions(call, lt_arg_tensor(call, lua_gettop(L)), count, &chosen);
  if (chosen == 0) lt_refuse(call, "select must name at least one column");
  bool *quantities = lt_scratch(call, chosen, sizeof *quantities);
  for (int64_t k = 0; k < chosen; k++) {
    quantities[k] = lua_toboolean(L, lt_push_item(L, 3, k + 1));
    lua_settop(L, handle);
  }
  lt_check_file(call, lt_parquet_choose(reader, places, quantities, chosen));
  return 1;
}

static int read_parquet(lt_call *call) {
  lt_parquet_reader *reader = lt_arg_handle(call, 2, close_reader);
  int64_t rows, limit = lt_has_arg(call, 4) ? lt_arg_extent(call, 4).size : INT64_MAX;
  lt_check_file(call, lt_parquet_read(reader, limit, &rows));
  return lt_push_built(call, 3, reader->columns, reader->column_count, rows);
}

const lt_function lt_parquet_functions[] = {
    {"open_parquet", "path, choose, quantities", NULL, open_parquet, LT_PRIVATE, 0},
    {"read_parquet", "path, reader, names, [rows]", NULL, read_parquet, LT_PRIVATE | LT_STREAMS, 0},
    {0},
};
