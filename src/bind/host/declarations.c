// Turns declarations into Lua functions, and lets the help and the checks in Lua read them back.
#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "bind/args/arguments.h"
#include "bind/families.h"
#include "compute/reduce.h"

static void count_parameters(lt_entry *entry) {
  const char *text = entry->function.parameters;
  entry->required = entry->allowed = 0;
  for (; *text; text += strspn(text, ", ")) {
    entry->required += *text != '[' && *text != '.';
    entry->allowed += *text == '.' ? LT_MAX_DIMS * LT_MAX_DIMS : 1;
    text += strcspn(text, ",");
  }
}

static void store_closure(lua_State *L, const char *table, const char *name, size_t length) {
  lua_getfield(L, -2, table);
  lua_pushlstring(L, name, length);
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

void lt_register(lua_State *L, lt_context *context, const lt_function *functions) {
  for (const lt_function *f = functions; f->name; f++) {
    size_t length = strcspn(f->name, ":");
    lt_entry *entry = lua_newuserdata(L, sizeof *entry);
    *entry = (lt_entry){.function = *f, .context = context};
    snprintf(entry->name, sizeof entry->name, "%s", f->name + (f->name[length] ? length + 1 : 0));
    count_parameters(entry);
    lua_pushcclosure(L, lt_dispatch, 1);
    if (f->flags & LT_METHOD) store_closure(L, "methods", f->name, length);
    store_closure(L,
                  f->flags & LT_METAMETHOD ? "metatable"
                  : f->flags & LT_PRIVATE  ? "private"
                                           : "public",
                  f->name, length);
    lua_pop(L, 1);
  }
}

// The help line of an operation that is a row of a table, or NULL.
static const char *help_line(const char *name) {
#define ROW(name, result, options, help) {#name, help},
  static const char *const reductions[][2] = {LT_REDUCTIONS(ROW)};
  for (lt_op op = 0; op < LT_OP_COUNT; op++)
    if (strcmp(name, lt_ops[op].name) == 0) return lt_ops[op].help;
  for (int k = 0; k < LT_REDUCTION_COUNT; k++)
    if (strcmp(name, reductions[k][0]) == 0) return reductions[k][1];
  return NULL;
}

// Gives the parameters, option keys and help line of one of our C functions, or nothing.
static int declaration(lt_call *call) {
  lua_State *L = call->L;
  if (lua_tocfunction(L, 1) != lt_dispatch) return 0;
  lua_getupvalue(L, 1, 1);
  const lt_entry *entry = lua_touserdata(L, -1);
  lua_pushstring(L, entry->function.parameters);
  lua_pushstring(L, entry->function.options);
  lua_pushstring(L, help_line(entry->name));
  return 3;
}

// Gives the message for an unknown option, or nothing.
static int option_fault(lt_call *call) {
  if (lt_check_option(lt_arg_string(call, 1, NULL), lt_arg_string(call, 2, NULL)) == LT_OK)
    return 0;
  lua_pushstring(call->L, lt_message());
  return 1;
}

// The nearest of some words that are separated by spaces, or nothing.
static int nearest_word(lt_call *call) {
  size_t length;
  lt_phrase nearest =
      lt_nearest_word(lt_arg_string(call, 1, &length), lt_arg_string(call, 2, &length));
  lua_pushstring(call->L, nearest.chars);
  return nearest.chars[0] != '\0';
}

const lt_function lt_declaration_functions[] = {
    {"declaration", "[fn]", NULL, declaration, LT_PRIVATE, 0},
    {"option_fault", "key, known", NULL, option_fault, LT_PRIVATE, 0},
    {"nearest_word", "word, words", NULL, nearest_word, LT_PRIVATE, 0},
    {0},
};
