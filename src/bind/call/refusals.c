// Finds the name of what is being read, in the function's declaration.
#include "bind/call/refusals.h"

#include <string.h>

#include "bind/call/values.h"

// The last parameter stands for any position beyond it.
static lt_phrase parameter_name(const lt_call *call, int position) {
  const char *text = call->entry->function.parameters;
  for (int k = 1; k < position; k++) {
    const char *comma = strchr(text, ',');
    if (comma) text = comma + 1;
  }
  text += strspn(text, " [");
  if (*text == '.') return (lt_phrase){"each operand"};
  lt_phrase name = {""};
  lt_phrase_add(&name, "%.*s", (int)strcspn(text, ",]"), text);
  return name;
}

lt_phrase lt_subject(const lt_call *call, int index) {
  lt_phrase text = {""};
  if (index > call->given && call->list) {
    lt_phrase_add(&text, "each entry of ");
    index = call->list;
  }
  if (index <= call->given)
    lt_phrase_add(&text, "%s", parameter_name(call, index).chars);
  else if (call->option)
    lt_phrase_add(&text, "%s", call->option);
  else
    lt_phrase_add(&text, "the value");
  return text;
}

static void add_with_article(lt_phrase *text, const char *noun) {
  if (!noun) noun = "userdata";
  const bool starts_with_vowel = *noun && strchr("aeio", *noun);
  lt_phrase_add(text, "%s %s", starts_with_vowel ? "an" : "a", noun);
}

static lt_phrase box_text(const lt_box *box) {
  const lt_tensor *t = &box->tensor;
  if (t->weak && !lt_is_batch(t) && !box->freed) return lt_scalar_text(lt_value_at(&t->array, 0));
  lt_phrase text = {""};
  lt_phrase_add(&text, "a %s of shape %s", lt_is_batch(t) ? "batch" : "tensor",
                lt_describe(t).chars);
  return text;
}

lt_phrase lt_value_text(lt_call *call, int index) {
  lua_State *L = call->L;
  lt_scalar value;
  if (lt_to_scalar(call, index, &value)) return lt_scalar_text(value);
  const lt_box *box = lt_to_box(L, call->context, index);
  if (box) return box_text(box);
  lt_phrase text = {""};
  if (lua_type(L, index) == LUA_TUSERDATA && luaL_getmetafield(L, index, "__name"))
    add_with_article(&text, lua_tostring(L, -1));
  else if (lua_type(L, index) == LUA_TSTRING)
    lt_phrase_add(&text, "\"%.60s\"", lua_tostring(L, index));
  else if (lua_isnoneornil(L, index))
    lt_phrase_add(&text, "nil");
  else
    lt_phrase_add(&text, "a %s", luaL_typename(L, index));
  return text;
}

void lt_refuse_value(lt_call *call, int index, const char *wanted) {
  lt_refuse(call, "%s must be %s, not %s", lt_subject(call, index).chars, wanted,
            lt_value_text(call, index).chars);
}

// Whether the argument at this position would be the only one between the call's parentheses.
static bool is_sole_argument(const lt_entry *entry, int position) {
  const int first = lt_has_flag(entry, LT_METHOD) ? 2 : 1;
  return position == first && position == entry->allowed;
}

void lt_suggest_braces(lt_call *call, int first) {
  const lt_entry *entry = call->entry;
  const lt_phrase name = parameter_name(call, first);
  if (!is_sole_argument(entry, first))
    lt_refuse(call, "%s must be one table, such as {2, 3}; the arguments are (%s)", name.chars,
              entry->function.parameters);
  lt_phrase sizes = {""};
  for (int k = first; k <= call->count && !lua_istable(call->L, k); k++)
    lt_phrase_add(&sizes, "%s%s", k > first ? ", " : "", lt_value_text(call, k).chars);
  lt_refuse(call, "%s must be one table; write %s%s{%s}", name.chars,
            lt_has_flag(entry, LT_METHOD) ? "x:" : "T.", entry->name, sizes.chars);
}

static bool takes_a_list(const char *parameter) {
  static const char *const lists[] = {"shape", "dims", "counts", "data"};
  for (int k = 0; k < LT_COUNT_OF(lists); k++)
    if (strcmp(parameter, lists[k]) == 0) return true;
  return false;
}

// Whether the surplus looks like a list without its braces, as in T.zeros(2, 3).
static bool lacks_braces(const lt_call *call) {
  const int last = call->entry->allowed;
  if (!is_sole_argument(call->entry, last)) return false;
  if (lua_type(call->L, last) != LUA_TNUMBER) return false;
  if (lua_type(call->L, last + 1) != LUA_TNUMBER) return false;
  return takes_a_list(parameter_name(call, last).chars);
}

static _Noreturn void refuse_surplus(lt_call *call) {
  const lt_function *function = &call->entry->function;
  if (lacks_braces(call)) lt_suggest_braces(call, call->entry->allowed);
  if (function->options && *function->options)
    lt_refuse(call, "too many arguments; it takes (%s) and a table of options: %s",
              function->parameters, function->options);
  lt_refuse(call, "too many arguments; it takes (%s)", function->parameters);
}

void lt_check_argument_count(lt_call *call) {
  const lt_entry *entry = call->entry;
  if (call->count < entry->required)
    lt_refuse(call, "%s is missing; the arguments are (%s)",
              parameter_name(call, call->count + 1).chars, entry->function.parameters);
  if (call->count > entry->allowed) refuse_surplus(call);
}
