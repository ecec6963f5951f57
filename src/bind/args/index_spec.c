// The forms of an index, and the messages for those that are not.
#include "bind/args/index_spec.h"

#include <math.h>

#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/values.h"
#include "tensor/labels.h"

// An end or a step. Ranges are clamped to their dim, so any size will do, math.huge included.
static int64_t read_range_number(lt_call *call, int index) {
  const double beyond_any_dim = 0x1p60;
  int64_t whole;
  const bool is_number = lua_type(call->L, index) == LUA_TNUMBER;
  if (is_number && lt_to_whole(lua_tonumber(call->L, index), &whole)) return whole;
  const double number = lt_arg_number(call, index);
  if (fabs(number) > beyond_any_dim) return (int64_t)copysign(beyond_any_dim, number);
  return lt_arg_integer(call, index);
}

// Whether the value is a batch, in a binding that takes those.
static bool is_taken_batch(lt_call *call, int index) {
  return call->takes_batches && lt_arg_is_batch(call, index);
}

typedef enum { FROM, TO, STEP, PART_COUNT } range_part;

static range_part part_of_key(lt_call *call, int key) {
  const double number = lt_number_or_zero(call->L, key);
  if (number == 1) return FROM;
  if (number == 2) return TO;
  if (lt_equals_string(call->L, key, "step")) return STEP;
  lt_refuse(call,
            "a range is {from, to, step = n}, with no entry %s; to pick several positions, "
            "use index_select or a tensor of ids",
            lt_value_text(call, key).chars);
}

static lt_range read_range(lt_call *call, int table) {
  lua_State *L = call->L;
  int64_t parts[PART_COUNT] = {[STEP] = 1};
  bool given[PART_COUNT] = {false};
  const int64_t *own[PART_COUNT] = {NULL};
  bool varies = false;
  lua_pushnil(L);
  while (lua_next(L, table)) {
    const int value = lua_gettop(L);
    const range_part part = part_of_key(call, value - 1);
    call->option = part == STEP ? "step" : "the end of a range";
    if (part != STEP && is_taken_batch(call, value))
      own[part] = lt_arg_each(call, value).own;
    else
      parts[part] = read_range_number(call, value);
    given[part] = true;
    if (own[part] || lt_arg_varies(call, value)) varies = true;
    lua_pop(L, 1);
  }
  if (parts[STEP] == 0) lt_refuse(call, "step must not be 0");

  // An end that is left out is that of the dim, except that {i} alone is just position i.
  const bool is_forward = parts[STEP] > 0;
  if (!given[FROM]) parts[FROM] = is_forward ? 1 : -1;
  if (!given[TO]) parts[TO] = is_forward ? -1 : 1;
  if (given[FROM] && !given[TO] && !given[STEP]) {
    parts[TO] = parts[FROM];
    own[TO] = own[FROM];
  }
  return (lt_range){parts[FROM], parts[TO], parts[STEP], varies, own[FROM], own[TO]};
}

lt_index_entry lt_arg_index_entry(lt_call *call, int index) {
  if (lua_istable(call->L, index))
    return (lt_index_entry){.kind = LT_INDEX_RANGE, .range = read_range(call, index)};
  if (is_taken_batch(call, index)) {
    const lt_tensor *picks = lt_arg_ragged(call, index);
    if (picks->weak && lt_dtype_of(picks) == LT_BOOL) lt_leave(call, LT_PER_EXAMPLE);
    return (lt_index_entry){.kind = LT_INDEX_PICK, .picks = picks};
  }
  if (lt_arg_box(call, index)) {
    const lt_tensor *picks = lt_arg_tensor(call, index);
    if (!picks->weak) return (lt_index_entry){.kind = LT_INDEX_PICK, .picks = picks};
  }
  call->option = "a position";
  return (lt_index_entry){.kind = LT_INDEX_AT, .position = lt_arg_integer(call, index)};
}

static int dim_of_key(lt_call *call, int key, const lt_tensor *x) {
  lua_State *L = call->L;
  if (lua_type(L, key) == LUA_TSTRING) return lt_arg_dim(call, key, x);
  const double number = lt_number_or_zero(L, key);
  if (number < 1 || number != floor(number))
    lt_refuse(call, "an index has entries in order or by name, not at %s",
              lt_value_text(call, key).chars);
  if (number > lt_ndim(x))
    lt_refuse(call,
              "the index has an entry %.0f, but shape %s has %d dims; to pick several "
              "positions, use a tensor of ids",
              number, lt_describe(x).chars, lt_ndim(x));
  return (int)number - 1;
}

static void read_entries(lt_call *call, int table, const lt_tensor *x, lt_index *spec) {
  lua_State *L = call->L;
  int numbered = 0; // the count of entries that are in order, and not by name
  int highest = 0;  // the number of the last of those
  lua_pushnil(L);
  while (lua_next(L, table)) {
    const int value = lua_gettop(L);
    const int key = value - 1;
    const int dim = dim_of_key(call, key, x);
    if (spec->entries[dim].kind != LT_INDEX_ALL)
      lt_refuse(call, "%s is indexed twice", lt_dim_text(x, dim).chars);
    spec->entries[dim] = lt_arg_index_entry(call, value);
    if (lua_type(L, key) != LUA_TSTRING) {
      numbered++;
      highest = (int)lt_max(highest, dim + 1);
    }
    lua_pop(L, 1);
  }
  if (numbered < highest) lt_refuse(call, "the index has a nil entry; for a whole dim, write {}");
}

void lt_arg_index(lt_call *call, int index, const lt_tensor *x, lt_index *spec) {
  spec->mask = NULL;
  for (int d = 0; d < lt_ndim(x); d++) spec->entries[d].kind = LT_INDEX_ALL;
  if (lua_istable(call->L, index)) {
    read_entries(call, index, x, spec);
    return;
  }
  lt_index_entry entry = lt_arg_index_entry(call, index);
  if (entry.kind == LT_INDEX_PICK && lt_dtype_of(entry.picks) == LT_BOOL)
    spec->mask = entry.picks;
  else if (lt_ndim(x) == 0)
    lt_refuse(call, "a scalar has no dim to index; use item");
  else
    spec->entries[0] = entry;
}
