// Brackets and fields.
#include <string.h>

#include "base/spelling.h"
#include "bind/args/index_spec.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "bind/ops/batch.h"
#include "bind/ops/queries.h"
#include "ragged/index.h"

// What to write instead, if another library has a method of this name; or NULL.
static const char *alias_hint(lt_call *call, const char *key) {
  lt_push_stored(call->L, call->context, LT_HOOK_ALIAS_HINT);
  lua_pushliteral(call->L, "tensor");
  lua_pushstring(call->L, key);
  lt_call_back(call, 2, 1);
  return lua_tostring(call->L, -1);
}

static bool is_in_place(const char *name) { return *name && name[strlen(name) - 1] == '_'; }

// The property or method that `key` may be a misspelling of, or "".
static lt_phrase nearest_field(lt_call *call, const lt_tensor *x, const char *key) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_METHODS);
  const int methods = lua_gettop(L);
  const int words = methods + 1;
  lua_pushstring(L, lt_is_batch(x) ? "shape dtype ndim names data mask dims sizes"
                                   : "shape dtype ndim names strides");
  for (lua_pushnil(L); lua_next(L, methods); lua_pop(L, 1)) {
    const char *method = lua_tostring(L, -2);
    if (is_in_place(method) && !is_in_place(key)) continue; // following that hint would overwrite x
    lua_pushfstring(L, "%s %s", lua_tostring(L, words), method);
    lua_replace(L, words);
  }
  return lt_nearest_word(key, lua_tostring(L, words));
}

static _Noreturn void refuse_field(lt_call *call, const lt_tensor *x, const char *key) {
  const char *noun = lt_is_batch(x) ? "batch" : "tensor";
  const char *hint = alias_hint(call, key);
  if (hint) lt_refuse(call, "a %s has no field \"%s\"%s", noun, key, hint);
  lt_push_stored(call->L, call->context, LT_FUNCTIONS);
  lua_getfield(call->L, -1, key);
  if (!lua_isnil(call->L, -1)) lt_refuse(call, "%s is not a method; write T.%s(...)", key, key);
  const lt_phrase nearest = nearest_field(call, x, key);
  if (!nearest.chars[0]) lt_refuse(call, "a %s has no field \"%.80s\"", noun, key);
  lt_refuse(call, "a %s has no field \"%.80s\"; did you mean \"%s\"?", noun, key, nearest.chars);
}

// With `as_value`, an index that reaches one element by positions gives it as a Lua value.
static int push_indexed(lt_call *call, bool as_value) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  lt_index spec;
  lt_arg_index(call, 2, x, &spec);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_index_get(result, x, &spec));
  const bool is_view = result->array.storage == x->array.storage;
  result->weak = as_value && is_view && result->array.ndim == 0;
  return 1;
}

static int get_field(lt_call *call) {
  const char *key = lt_arg_string(call, 2, NULL);
  const bool needs_elements = strcmp(key, "data") == 0;
  const lt_tensor *x = needs_elements ? lt_arg_operand(call, 1) : lt_arg_deferred_operand(call, 1);
  if (!lt_push_property(call, x, key)) refuse_field(call, x, key);
  return 1;
}

static int get(lt_call *call) {
  if (lua_type(call->L, 2) == LUA_TSTRING) return get_field(call);
  const lt_tensor *x = lt_arg_operand(call, 1);
  if (lt_is_batch(x)) return lt_index_batch(call, x);
  return push_indexed(call, true);
}

static int slice(lt_call *call) { return push_indexed(call, false); }

static int index_select(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int dim = lt_arg_dim(call, 2, x);
  const lt_tensor *ids = lt_arg_tensor(call, 3);
  lt_index spec = {0};
  spec.entries[dim] = (lt_index_entry){.kind = LT_INDEX_PICK, .picks = ids};
  return lt_finish(call, lt_index_get(lt_push_result(call), x, &spec));
}

// For a plain x.
static void assign_to_index(lt_call *call, const lt_tensor *x) {
  lt_index spec;
  lt_arg_index(call, 2, x, &spec);
  const lt_tensor *value = lt_arg_assigned(call, 3, x);
  if (lt_is_batch(value)) lt_refuse(call, "the value is a batch, but the target is not");
  lt_check(call, lt_index_set(x, &spec, value));
}

static int set(lt_call *call) {
  const lt_tensor *x = lt_arg_target(call, 1);
  if (lua_type(call->L, 2) == LUA_TSTRING)
    lt_refuse(call, "the field \"%.80s\" cannot be set", lua_tostring(call->L, 2));
  if (lt_is_batch(x))
    lt_assign_to_batch(call, x);
  else
    assign_to_index(call, x);
  return 0;
}

static int assign(lt_call *call) {
  if (lt_arg_is_batch(call, 1)) lt_leave(call, LT_PER_EXAMPLE);
  assign_to_index(call, lt_arg_target(call, 1));
  lua_pushvalue(call->L, 1);
  return 1;
}

const lt_function lt_index_functions[] = {
    {"__index:index", "x, the index", NULL, get, LT_METAMETHOD, 0},
    {"__newindex:assignment", "x, the index, the value", NULL, set,
     LT_METAMETHOD | LT_ON_LISTS | LT_EFFECTS, 0},
    {"slice", "x, spec", NULL, slice, LT_METHOD | LT_VIEWS, 0},
    {"assign_", "x, spec, value", NULL, assign, LT_METHOD | LT_IN_PLACE, 0},
    {"index_select", "x, dim, ids", "", index_select, LT_METHOD, 0},
    {0},
};

static int slice_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  lt_index spec;
  lt_arg_index(call, 2, x, &spec);
  const int64_t examples = lt_example_count(call);
  return lt_finish(
      call, lt_index_batch_get(lt_push_result(call), x, &spec, examples, lt_timing_of(call)));
}

// Brackets on a plain tensor, with batches in the index. Positions alone give Lua values.
static int get_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  if (lt_is_batch(x)) lt_leave(call, LT_PER_EXAMPLE);
  lt_index spec;
  lt_arg_index(call, 2, x, &spec);
  const int64_t examples = lt_example_count(call);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_index_batch_get(result, x, &spec, examples, lt_timing_of(call)));
  result->weak = lt_ndim(result) == 0;
  for (int d = 0; d < lt_ndim(x); d++)
    if (spec.entries[d].kind == LT_INDEX_PICK && !spec.entries[d].picks->weak) result->weak = false;
  return 1;
}

static int index_select_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const int dim = lt_arg_dim(call, 2, x);
  lt_index spec = {0};
  spec.entries[dim] = (lt_index_entry){.kind = LT_INDEX_PICK, .picks = lt_arg_ragged(call, 3)};
  const int64_t examples = lt_example_count(call);
  return lt_finish(
      call, lt_index_batch_get(lt_push_result(call), x, &spec, examples, lt_timing_of(call)));
}

// The index is read first. A deferred mask of x is then computed, and needs no copy of x to wait
// on.
static int assign_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  if (!lt_is_batch(x)) lt_leave(call, LT_PER_EXAMPLE);
  lt_index spec;
  lt_arg_index(call, 2, x, &spec);
  const lt_tensor *value = lt_note_examples(call, lt_arg_operand_as(call, 3, lt_dtype_of(x)));
  return lt_finish(call, lt_index_batch_set(lt_push_target(call), &spec, value));
}

const lt_batch_function lt_index_batch_functions[] = {
    {"slice", slice_of_batches},
    {"__index", get_of_batches},
    {"index_select", index_select_of_batches},
    {"assign_", assign_of_batches},
    {0},
};
