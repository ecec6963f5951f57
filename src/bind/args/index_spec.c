// The forms of an index, and the messages for those that are not.
#include "bind/args/index_spec.h"

#include <math.h>
#include <string.h>

#include "bind/args/shapes.h"
#include "tensor/labels.h"

// Ends are clamped, so any size will do, math.huge included.
static int64_t read_end(lt_call *call, int index) {
  double end = lt_arg_number(call, index);
  return fabs(end) > 0x1p60 ? (int64_t)copysign(0x1p60, end) : lt_arg_integer(call, index);
}

static lt_range read_range(lt_call *call, int table) {
  lua_State *L = call->L;
  lt_range range = {.step = 1};
  bool given[3] = {false};
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    bool is_step = lua_type(L, -2) == LUA_TSTRING && !strcmp(lua_tostring(L, -2), "step");
    double key = lua_type(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -2) : 0;
    if (!is_step && key != 1 && key != 2)
      lt_refuse(call,
                "a range is {from, to, step = n}, with no entry %s; to pick several positions, "
                "use index_select or a tensor of ids",
                lt_value_text(call, -2).chars);
    call->option = is_step ? "step" : "the end of a range";
    *(is_step ? &range.step : key == 1 ? &range.from : &range.to) = read_end(call, lua_gettop(L));
    range.varies |= lt_arg_varies(call, lua_gettop(L));
    given[(int)key] = true;
  }
  if (range.step == 0) lt_refuse(call, "step must not be 0");
  if (!given[1]) range.from = range.step > 0 ? 1 : -1;
  if (!given[2]) range.to = given[1] && !given[0] ? range.from : range.step > 0 ? -1 : 1;
  return range;
}

lt_index_entry lt_arg_index_entry(lt_call *call, int index) {
  if (lua_istable(call->L, index))
    return (lt_index_entry){LT_INDEX_RANGE, .range = read_range(call, index)};
  const lt_tensor *picks = lt_arg_box(call, index) ? lt_arg_tensor(call, index) : NULL;
  if (picks && !picks->weak) return (lt_index_entry){LT_INDEX_PICK, .picks = picks};
  call->option = "a position";
  return (lt_index_entry){LT_INDEX_AT, .position = lt_arg_integer(call, index)};
}

static int dim_of_key(lt_call *call, int key, const lt_tensor *x) {
  lua_State *L = call->L;
  if (lua_type(L, key) == LUA_TSTRING) return lt_arg_dim(call, key, x);
  double number = lua_type(L, key) == LUA_TNUMBER ? lua_tonumber(L, key) : 0;
  if (number < 1 || number != floor(number))
    lt_refuse(call, "an index has entries in order or by name, not at %s",
              lt_value_text(call, key).chars);
  if (number > x->array.ndim)
    lt_refuse(call,
              "the index has an entry %.0f, but shape %s has %d dims; to pick several "
              "positions, use a tensor of ids",
              number, lt_describe(x).chars, x->array.ndim);
  return (int)number - 1;
}

static void read_entries(lt_call *call, int table, const lt_tensor *x, lt_index *spec) {
  lua_State *L = call->L;
  int numbered = 0, last = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    int value = lua_gettop(L), dim = dim_of_key(call, value - 1, x);
    if (spec->entries[dim].kind != LT_INDEX_ALL)
      lt_refuse(call, "%s is indexed twice", lt_dim_text(x, dim).chars);
    spec->entries[dim] = lt_arg_index_entry(call, value);
    if (lua_type(L, value - 1) == LUA_TSTRING) continue;
    numbered++;
    last = (int)lt_max(last, dim + 1);
  }
  if (numbered < last) lt_refuse(call, "the index has a nil entry; for a whole dim, write {}");
}

void lt_arg_index(lt_call *call, int index, const lt_tensor *x, lt_index *spec) {
  spec->mask = NULL;
  for (int d = 0; d < x->array.ndim; d++) spec->entries[d].kind = LT_INDEX_ALL;
  if (lua_istable(call->L, index)) {
    read_entries(call, index, x, spec);
    return;
  }
  lt_index_entry entry = lt_arg_index_entry(call, index);
  if (entry.kind == LT_INDEX_PICK && lt_dtype_of(entry.picks) == LT_BOOL)
    spec->mask = entry.picks;
  else if (x->array.ndim == 0)
    lt_refuse(call, "a scalar has no dim to index; use item");
  else
    spec->entries[0] = entry;
}
