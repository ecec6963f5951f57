// Turns declarations into Lua functions, and lets the help and the checks in Lua read them back.
#include "bind/host/declarations.h"

#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "compute/reduce/reduce.h"

// "x" is required, "[dim]" is optional, and "..." stands for any more.
static void count_parameters(lt_entry *entry) {
  enum { MOST_EXTRA = LT_MAX_DIMS * LT_MAX_DIMS };
  const char *text = entry->function.parameters;
  while (*text) {
    if (*text == '.') {
      entry->allowed += MOST_EXTRA;
    } else {
      entry->allowed++;
      if (*text != '[') entry->required++;
    }
    text += strcspn(text, ",");
    text += strspn(text, ", ");
  }
}

static bool maps_elements(const lt_function *function) {
  if (function->flags & LT_ELEMENTWISE) return true;
  if (!(function->flags & LT_IN_PLACE) || function->variant >= LT_OP_COUNT) return false;
  const char *op_name = lt_ops[function->variant].name;
  const size_t length = strlen(op_name);
  return strncmp(function->name, op_name, length) == 0 && strcmp(function->name + length, "_") == 0;
}

// A function is declared as "name", or as "key:name" if messages do not show the key it is under.
static void fill_entry(lt_entry *entry, lt_context *context, const lt_function *function) {
  *entry = (lt_entry){.function = *function, .context = context};
  entry->maps_elements = maps_elements(function);
  const char *colon = strchr(function->name, ':');
  snprintf(entry->name, sizeof entry->name, "%s", colon ? colon + 1 : function->name);
  count_parameters(entry);
}

// Puts the closure on top of the stack into one of the tables of the module, which is below it.
static void store_closure(lua_State *L, const char *table, const lt_function *function) {
  lua_getfield(L, -2, table);
  lua_pushlstring(L, function->name, strcspn(function->name, ":"));
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

static const char *table_of(const lt_function *function) {
  if (function->flags & LT_METAMETHOD) return "metatable";
  if (function->flags & LT_PRIVATE) return "private";
  if (function->flags & LT_INNER) return "inner";
  return "public";
}

void lt_register(lua_State *L, lt_context *context, const lt_function *functions) {
  int count = 0;
  while (functions[count].name) count++;
  // One userdata for all the entries is less for each collection to go through.
  lt_entry *entries = lua_newuserdata(L, count * sizeof *entries);
  luaL_ref(L, LUA_REGISTRYINDEX); // for as long as the state lives
  for (int k = 0; k < count; k++) {
    const lt_function *function = &functions[k];
    fill_entry(&entries[k], context, function);
    lua_pushlightuserdata(L, &entries[k]);
    lua_pushcclosure(L, lt_dispatch, 1);
    store_closure(L, table_of(function), function);
    if (function->flags & LT_METHOD) store_closure(L, "methods", function);
    lua_pop(L, 1);
  }
}

void lt_register_for_batches(lua_State *L, const lt_batch_function *functions) {
  for (const lt_batch_function *function = functions; function->name; function++) {
    const bool is_metamethod = strncmp(function->name, "__", 2) == 0;
    lua_getfield(L, -1, is_metamethod ? "metatable" : "public");
    lua_getfield(L, -1, function->name);
    if (lua_isnil(L, -1)) {
      lua_pop(L, 2);
      lua_getfield(L, -1, "inner");
      lua_getfield(L, -1, function->name);
    }
    lua_getupvalue(L, -1, 1);
    lt_entry *entry = lua_touserdata(L, -1);
    entry->run_on_batches = function->run;
    lua_pop(L, 3);
  }
}

void lt_register_direct(lua_State *L, lt_context *context, const char *key,
                        lua_CFunction function) {
  lua_pushlightuserdata(L, context);
  lua_pushcclosure(L, function, 1);
  lua_setfield(L, -2, key);
}

// The help line of an operation that is a row of a table, or NULL.
static const char *help_line(const char *name) {
#define ROW(name, result, options, help) {#name, help},
  static const struct { const char *name, *help; } reductions[] = {LT_REDUCTIONS(ROW)};
  for (lt_op op = 0; (int)op < LT_PUBLIC_OP_COUNT; op++)
    if (strcmp(name, lt_ops[op].name) == 0) return lt_ops[op].help;
  for (int k = 0; k < LT_REDUCTION_COUNT; k++)
    if (strcmp(name, reductions[k].name) == 0) return reductions[k].help;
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
  const char *key = lt_arg_string(call, 1, NULL);
  const char *known = lt_arg_string(call, 2, NULL);
  if (lt_check_option(key, known) == LT_OK) return 0;
  lua_pushstring(call->L, lt_message());
  return 1;
}

// The nearest of some words that are separated by spaces, or nothing.
static int nearest_word(lt_call *call) {
  size_t length; // asking for it lets a string with a zero byte through
  const char *word = lt_arg_string(call, 1, &length);
  const char *words = lt_arg_string(call, 2, &length);
  const lt_phrase nearest = lt_nearest_word(word, words);
  if (nearest.chars[0] == '\0') return 0;
  lua_pushstring(call->L, nearest.chars);
  return 1;
}

const lt_function lt_declaration_functions[] = {
    {"declaration", "[fn]", NULL, declaration, LT_PRIVATE, 0},
    {"option_fault", "key, known", NULL, option_fault, LT_PRIVATE, 0},
    {"nearest_word", "word, words", NULL, nearest_word, LT_PRIVATE, 0},
    {0},
};
