// Tells the options from the arguments, and checks their keys.
#include "bind/call/option_table.h"

#include "base/spelling.h"
#include "bind/call/refusals.h"

static uint64_t initial_bit(const char *key) { return (uint64_t)1 << (key[0] & 63); }

static void check_keys(lt_call *call) {
  lua_State *L = call->L;
  const char *known = call->entry->function.options;
  lua_pushnil(L);
  while (lua_next(L, call->options)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      lt_refuse(call, "an option's key must be a string, not %s", lt_value_text(call, -2).chars);
    const char *key = lua_tostring(L, -2);
    lt_check(call, lt_check_option(key, known));
    call->option_initials |= initial_bit(key);
    lua_pop(L, 1);
  }
}

static void drop_trailing_nils(lt_call *call) {
  while (call->count > 0 && lua_isnil(call->L, call->count)) call->count--;
}

// The options are a table with no list part, which is not needed as a required argument.
static bool ends_with_options(const lt_call *call) {
  const int last = call->count;
  if (!call->entry->function.options || last <= call->entry->required) return false;
  return lua_istable(call->L, last) && lua_rawlen(call->L, last) == 0;
}

void lt_find_options(lt_call *call) {
  call->options = 0;
  call->option_initials = 0;
  call->count = call->given;
  drop_trailing_nils(call);
  if (!ends_with_options(call)) return;
  call->options = call->count;
  call->count--;
  drop_trailing_nils(call);
  check_keys(call);
}

int lt_option(lt_call *call, const char *key) {
  if (!call->options) return 0;
  call->option = key;
  if (!(call->option_initials & initial_bit(key))) return 0; // which spares making the string
  lua_pushstring(call->L, key);
  lua_rawget(call->L, call->options);
  if (!lua_isnil(call->L, -1)) return lua_gettop(call->L);
  lua_pop(call->L, 1);
  return 0;
}
