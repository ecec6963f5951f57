// The C half of text columns.
#include "bind/text.h"

#include <string.h>

#include "bind/arguments.h"
#include "bind/families.h"

void lt_push_levels(lua_State *L, const lt_dictionary *dictionary) {
  int list = lt_push_list(L, dictionary->count);
  for (int64_t k = 0; k < dictionary->count; k++) {
    lua_pushlstring(L, dictionary->text + dictionary->levels[k].start,
                    dictionary->levels[k].length);
    lt_set_item(L, list, k + 1);
  }
}

static void release_dictionary(void *dictionary) { lt_dictionary_release(dictionary); }

// The dictionary reads a little past a string's end, which a Lua string does not allow.
static int32_t add_string(lt_dictionary *dictionary, const char *text, size_t length) {
  LT_SCOPED char *padded = lt_alloc((int64_t)length + LT_TEXT_SLACK, 1);
  return padded ? lt_dictionary_add(dictionary, memcpy(padded, text, length), length) : 0;
}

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
    if (length > INT32_MAX) lt_refuse(call, "a string of %zu bytes is too long", length);
    codes[i] = length ? add_string(dictionary, text, length) : 0;
    if (length && !codes[i]) lt_leave(call, LT_ERROR);
  }
  lt_check(call, lt_dictionary_sort(dictionary, codes, count));
  lt_push_levels(L, dictionary);
  lua_insert(L, -2);
  return 2;
}

const lt_function lt_text_functions[] = {
    {"encode_text", "list", NULL, encode_text, LT_PRIVATE | LT_ON_LISTS, 0},
    {0},
};
