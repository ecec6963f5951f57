// Finds the name of what is being read, in the function's declaration.
#include "bind/call/refusals.h"

#include <string.h>

#include "bind/call/values.h"

static lt_phrase parameter_name(const lt_call *call, int position) {
  const char *text = call->entry->function.parameters;
  for (int k = 1; k < position && strchr(text, ','); k++) text = strchr(text, ',') + 1;
  text += strspn(text, " [");
  lt_phrase name = {""};
  lt_phrase_add(&name, "%.*s", (int)strcspn(text, ",]"), text);
  return *text == '.' ? (lt_phrase){"each operand"} : name;
}

lt_phrase lt_subject(const lt_call *call, int index) {
  bool is_entry = index > call->given && call->list;
  if (is_entry) index = call->list;
  lt_phrase text = {""};
  lt_phrase_add(&text, "%s%s", is_entry ? "each entry of " : "",
                index <= call->given ? parameter_name(call, index).chars
                : call->option       ? call->option
                                     : "the value");
  return text;
}

static void add_with_article(lt_phrase *text, const char *noun) {
  if (!noun) noun = "userdata";
  lt_phrase_add(text, "%s %s", *noun && strchr("aeio", *noun) ? "an" : "a", noun);
}

lt_phrase lt_value_text(lt_call *call, int index) {
  lua_State *L = call->L;
  lt_phrase text = {""};
  lt_scalar value;
  const lt_box *box = lt_to_box(L, call->context, index);
  if (lt_to_scalar(call, index, &value)) return lt_scalar_text(value);
  if (box && box->tensor.weak && !lt_is_batch(&box->tensor) && !box->freed)
    return lt_scalar_text(lt_value_at(&box->tensor.array, 0));
  if (box)
    lt_phrase_add(&text, "a %s of shape %s", lt_is_batch(&box->tensor) ? "batch" : "tensor",
                  lt_describe(&box->tensor).chars);
  else if (lua_type(L, index) == LUA_TUSERDATA && luaL_getmetafield(L, index, "__name"))
    add_with_article(&text, lua_tostring(L, -1));
  else if (lua_type(L, index) == LUA_TSTRING)
    lt_phrase_add(&text, "\"%.60s\"", lua_tostring(L, index));
  else
    lt_phrase_add(&text, lua_isnoneornil(L, index) ? "nil" : "a %s", luaL_typename(L, index));
  return text;
}

void lt_refuse_value(lt_call *call, int index, const char *wanted) {
  lt_refuse(call, "%s must be %s, not %s", lt_subject(call, index).chars, wanted,
            lt_value_text(call, index).chars);
}

void lt_suggest_braces(lt_call *call, int first) {
  bool is_method = call->entry->function.flags & LT_METHOD;
  lt_phrase sizes = {""};
  for (int k = first; k <= call->count && lua_type(call->L, k) != LUA_TTABLE; k++)
    lt_phrase_add(&sizes, "%s%s", k > first ? ", " : "", lt_value_text(call, k).chars);
  if (first == call->entry->allowed && first == 1 + is_method)
    lt_refuse(call, "%s must be one table; write %s%s{%s}", parameter_name(call, first).chars,
              is_method ? "x:" : "T.", call->entry->name, sizes.chars);
  lt_refuse(call, "%s must be one table, such as {2, 3}; the arguments are (%s)",
            parameter_name(call, first).chars, call->entry->function.parameters);
}

static bool takes_a_list(const char *parameter) {
  static const char *const lists[] = {"shape", "dims", "counts", "data"};
  for (int k = 0; k < LT_COUNT_OF(lists); k++)
    if (strcmp(parameter, lists[k]) == 0) return true;
  return false;
}

void lt_check_argument_count(lt_call *call) {
  const lt_entry *entry = call->entry;
  if (call->count < entry->required)
    lt_refuse(call, "%s is missing; the arguments are (%s)",
              parameter_name(call, call->count + 1).chars, entry->function.parameters);
  if (call->count <= entry->allowed) return;
  int first = 1 + !!(entry->function.flags & LT_METHOD);
  if (first == entry->allowed && lua_type(call->L, first) == LUA_TNUMBER &&
      lua_type(call->L, first + 1) == LUA_TNUMBER &&
      takes_a_list(parameter_name(call, first).chars))
    lt_suggest_braces(call, first);
  const char *options = entry->function.options;
  lt_refuse(call, "too many arguments; it takes (%s)%s%s", entry->function.parameters,
            options && *options ? " and a table of options: " : "", options ? options : "");
}
