// The C half of text columns.
#include "bind/data/pools.h"

#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "frame/levels.h"
#include "frame/text/membership.h"

static void release_pool(void *object) {
  lt_pool *pool = object;
  lt_strings_release(&pool->strings);
}

void lt_push_pool(lt_call *call, const lt_pool *pool) {
  lua_State *L = call->L;
  lua_createtable(L, 0, 3);
  lt_pool *own = lt_push_handle(call, &(lt_pool){0}, sizeof *own, release_pool);
  *own = (lt_pool){lt_strings_share(&pool->strings), pool->are_levels};
  lua_setfield(L, -2, "handle");
  lua_pushinteger(L, pool->strings.count);
  lua_setfield(L, -2, "count");
  lua_pushboolean(L, pool->are_levels);
  lua_setfield(L, -2, "are_levels");
}

const lt_pool *lt_arg_pool(lt_call *call, int index) {
  lua_State *L = call->L;
  if (!lua_istable(L, index)) lt_refuse_value(call, index, "a pool of strings");
  lua_getfield(L, index, "handle");
  const lt_pool *pool = lt_arg_handle(call, lua_gettop(L), release_pool);
  lua_pop(L, 1);
  return pool;
}

lt_string lt_string_at(lt_call *call, int list, int64_t place) {
  lt_string string;
  string.bytes = lt_arg_string(call, lt_push_item(call->L, list, place + 1), &string.length);
  lua_pop(call->L, 1);
  return string;
}

void lt_add_listed_strings(lt_call *call, int list, int64_t most, lt_dictionary *dictionary) {
  const int64_t count = lt_begin_list(call, list, "a list of strings", most);
  for (int64_t k = 0; k < count; k++)
    if (lt_dictionary_add(dictionary, lt_string_at(call, list, k)) == 0) lt_leave(call, LT_ERROR);
  lt_end_list(call);
}

void *lt_push_vector(lt_call *call, lt_dtype dtype, int64_t count) {
  lt_array *result = &lt_push_result(call)->array;
  lt_check(call, lt_vector_new(result, dtype, count));
  return result->data;
}

// An empty pool, which is released when the call ends.
static lt_pool *new_pool(lt_call *call) {
  return lt_scratch_object(call, &(lt_pool){0}, sizeof(lt_pool), release_pool);
}

static void release_builder(void *builder) { lt_pool_builder_release(builder); }

// For a list of strings, gives the place of each and their pool. An empty string is a gap.
static int encode_text(lt_call *call) {
  const int64_t count = lt_begin_list(call, 1, "a list of strings", LT_LONGEST_LIST);
  lt_pool_builder *builder =
      lt_scratch_object(call, &(lt_pool_builder){0}, sizeof *builder, release_builder);
  int32_t *places = lt_push_vector(call, LT_INT32, count);
  for (int64_t i = 0; i < count; i++) {
    const lt_string text = lt_string_at(call, 1, i);
    places[i] = 0;
    if (text.length == 0) continue;
    places[i] = lt_pool_add(builder, text);
    if (places[i] == 0) lt_leave(call, LT_ERROR);
  }
  lt_pool *pool = new_pool(call);
  lt_check(call, lt_pool_finish(builder, pool, places, count));
  lt_push_pool(call, pool);
  return 2;
}

static int pool_of_list(lt_call *call) {
  const int64_t count = lt_begin_list(call, 1, "a list of strings", LT_LONGEST_LIST);
  lt_pool *pool = new_pool(call);
  for (int64_t i = 0; i < count; i++)
    lt_check(call, lt_strings_add(&pool->strings, lt_string_at(call, 1, i)));
  lt_push_pool(call, pool);
  return 1;
}

static void push_string(lua_State *L, const lt_strings *strings, int64_t k) {
  const lt_string text = lt_strings_at(strings, k);
  lua_pushlstring(L, text.bytes, text.length);
}

static int pool_to_list(lt_call *call) {
  const lt_strings *strings = &lt_arg_pool(call, 1)->strings;
  const int list = lt_push_list(call->L, strings->count);
  for (int64_t k = 0; k < strings->count; k++) {
    push_string(call->L, strings, k);
    lt_set_item(call->L, list, k + 1);
  }
  return 1;
}

// Gives nil for a place that has no string.
static int pool_entry(lt_call *call) {
  const lt_strings *strings = &lt_arg_pool(call, 1)->strings;
  const int64_t place = lt_arg_integer(call, 2);
  if (place >= 1 && place <= strings->count)
    push_string(call->L, strings, place - 1);
  else
    lua_pushnil(call->L);
  return 1;
}

static int pool_size(lt_call *call) {
  lua_pushinteger(call->L, lt_arg_pool(call, 1)->strings.size);
  return 1;
}

// Gives the code for each place from 0, and the levels.
static int find_levels(lt_call *call) {
  const lt_strings *strings = &lt_arg_pool(call, 1)->strings;
  int32_t *codes = lt_push_vector(call, LT_INT32, strings->count + 1);
  lt_pool *levels = new_pool(call);
  lt_check(call, lt_find_levels(&levels->strings, codes, strings));
  levels->are_levels = true;
  lt_push_pool(call, levels);
  return 2;
}

static bool is_increasing(const int64_t *positions, int64_t count) {
  for (int64_t i = 1; i < count; i++)
    if (positions[i] <= positions[i - 1]) return false;
  return true;
}

// A pool of the strings that some ids or a mask choose.
static int take_strings(lt_call *call) {
  const lt_pool *from = lt_arg_pool(call, 1);
  int64_t count;
  const int64_t *positions =
      lt_arg_positions(call, lt_arg_tensor(call, 2), from->strings.count, &count);
  const bool keeps_order = is_increasing(positions, count);
  if (keeps_order && count == from->strings.count) {
    lua_pushvalue(call->L, 1);
    return 1;
  }
  lt_pool *taken = new_pool(call);
  lt_check(call, lt_strings_add_chosen(&taken->strings, &from->strings, positions, count));
  taken->are_levels = from->are_levels && keeps_order;
  lt_push_pool(call, taken);
  return 1;
}

static int join_pools(lt_call *call) {
  lua_State *L = call->L;
  const int64_t count = lt_list_length(L, 1);
  lt_pool *joined = new_pool(call);
  for (int64_t k = 0; k < count; k++) {
    const lt_pool *part = lt_arg_pool(call, lt_push_item(L, 1, k + 1));
    lt_check(call, lt_strings_add_all(&joined->strings, &part->strings));
    lua_pop(L, 1);
  }
  lt_push_pool(call, joined);
  return 1;
}

static void release_dictionary(void *dictionary) { lt_dictionary_release(dictionary); }

// For each place from 0, whether its string is in a Lua list.
static int strings_in_list(lt_call *call) {
  const lt_strings *strings = &lt_arg_pool(call, 1)->strings;
  lt_dictionary *wanted =
      lt_scratch_object(call, &(lt_dictionary){0}, sizeof *wanted, release_dictionary);
  lt_add_listed_strings(call, 2, LT_LONGEST_LIST, wanted);
  bool *is_wanted = lt_push_vector(call, LT_BOOL, strings->count + 1);
  is_wanted[0] = false;
  return lt_finish(call, lt_find_wanted(is_wanted + 1, strings, wanted));
}

// For each string, whether trimming would shorten it.
static int strings_with_blanks(lt_call *call) {
  const lt_strings *strings = &lt_arg_pool(call, 1)->strings;
  bool *has_blanks = lt_push_vector(call, LT_BOOL, strings->count);
  for (int64_t k = 0; k < strings->count; k++) {
    const lt_string text = lt_strings_at(strings, k);
    has_blanks[k] = lt_trimmed(text).length < text.length;
  }
  return 1;
}

const lt_function lt_pool_functions[] = {
    {"encode_text", "list", NULL, encode_text, LT_PRIVATE, 0},
    {"pool_of_list", "list", NULL, pool_of_list, LT_PRIVATE, 0},
    {"pool_to_list", "pool", NULL, pool_to_list, LT_PRIVATE, 0},
    {"pool_entry", "pool, place", NULL, pool_entry, LT_PRIVATE, 0},
    {"pool_size", "pool", NULL, pool_size, LT_PRIVATE, 0},
    {"find_levels", "pool", NULL, find_levels, LT_PRIVATE, 0},
    {"take_strings", "pool, index", NULL, take_strings, LT_PRIVATE, 0},
    {"join_pools", "pools", NULL, join_pools, LT_PRIVATE, 0},
    {"strings_in_list", "pool, list", NULL, strings_in_list, LT_PRIVATE, 0},
    {"strings_with_blanks", "pool", NULL, strings_with_blanks, LT_PRIVATE, 0},
    {0},
};
