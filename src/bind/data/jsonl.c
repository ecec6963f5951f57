// The C half of JSON lines. lua/lutensor/io/jsonl.lua checks the options.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "bind/data/fields.h"
#include "io/jsonl/splitter.h"
#include "io/jsonl/write.h"

// For the type at this index, or false to skip the column.
static lt_field_column model_of(lt_call *call, int index) {
  lt_field_column model = {.numbers = LT_PLAIN_NUMBERS};
  if (lua_toboolean(call->L, index))
    lt_set_column_type(call, &model, lt_arg_string(call, index, NULL));
  return model;
}

// `types` has one for each of the names, which are distinct, and `otherwise` is for any other key.
static int open_jsonl(lt_call *call) {
  static const lt_jsonl_splitter unopened = LT_NO_JSONL_SPLITTER;
  lua_State *L = call->L;
  const char *path = lt_arg_string(call, 1, NULL);
  const char *encoding = lt_option_text(call, "encoding", NULL);
  const int64_t count = lt_list_length(L, 2);
  lt_jsonl_splitter *jsonl = lt_push_splitter(call, &unopened.base, sizeof unopened);
  const int handle = lua_gettop(L);
  lt_json_keys *keys = &jsonl->keys;
  lt_check(call, lt_resize(&keys->for_named, 0, count, sizeof *keys->for_named));
  keys->for_others = model_of(call, 4);
  for (int64_t k = 0; k < count; k++) {
    keys->for_named[k] = model_of(call, lt_push_item(L, 3, k + 1));
    if (lt_dictionary_add(&keys->named, lt_string_at(call, 2, k)) == 0) lt_check(call, LT_ERROR);
    lua_settop(L, handle);
  }
  lt_check_file(call, lt_jsonl_open(jsonl, path, encoding));
  return 1;
}

// Gives the name of each column. With `expects_more`, keys that have a type are among them.
static int jsonl_keys(lt_call *call) {
  lt_jsonl_splitter *jsonl = (lt_jsonl_splitter *)lt_arg_splitter(call, 2);
  if (lua_toboolean(call->L, 3)) lt_check_file(call, lt_jsonl_expect_typed_keys(jsonl));
  const lt_strings *keys = &jsonl->keys.seen.strings;
  const int names = lt_push_list(call->L, keys->count);
  for (int64_t k = 0; k < keys->count; k++) {
    const lt_string key = lt_strings_at(keys, k);
    lua_pushlstring(call->L, key.bytes, key.length);
    lt_set_item(call->L, names, k + 1);
  }
  return 1;
}

static int write_jsonl(lt_call *call) {
  const char *path = lt_arg_string(call, 1, NULL);
  const lt_table table = lt_arg_table(call, 2);
  lt_check_file(call, lt_jsonl_write(path, &table, lt_option_text(call, "compression", NULL)));
  return 0;
}

const lt_function lt_jsonl_functions[] = {
    {"open_jsonl", "path, names, types, otherwise", "encoding missing", open_jsonl,
     LT_PRIVATE | LT_STREAMS, 0},
    {"jsonl_keys", "path, reader, [expects_more]", NULL, jsonl_keys, LT_PRIVATE, 0},
    {"write_jsonl", "path, names, vectors, pools", "compression", write_jsonl,
     LT_PRIVATE | LT_STREAMS, 0},
    {0},
};
