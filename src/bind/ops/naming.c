// The functions that work on names.
#include "tensor/naming.h"

#include <string.h>

#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "tensor/labels.h"

// Argument 2 is a table from old names to new ones.
static void map_names(lt_call *call, const lt_tensor *x, lt_label *labels) {
  lua_State *L = call->L;
  call->option = "a new name";
  for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
    int value = lua_gettop(L);
    int key = value - 1;
    if (lua_type(L, key) != LUA_TSTRING)
      lt_refuse(call, "give a name for every dim, or a table from old names to new ones");
    int dim = lt_arg_dim(call, key, x);
    labels[dim].name = lt_arg_name(call, value);
  }
}

// Argument 1, which stays deferred if it can.
static const lt_tensor *arg_renamed(lt_call *call) {
  const lt_box *box = lt_arg_viewed_box(call, 1);
  return box ? &box->tensor : lt_arg_tensor_or_batch(call, 1);
}

static int rename_dims(lt_call *call) {
  const lt_tensor *x = arg_renamed(call);
  lt_shape shape = lt_shape_of(x);
  if (!lt_has_arg(call, 2))
    for (int d = 0; d < shape.ndim; d++) shape.labels[d].name = NULL;
  else if (lua_istable(call->L, 2) && lt_list_length(call->L, 2) == 0)
    map_names(call, x, shape.labels);
  else
    lt_arg_names(call, 2, shape.labels, shape.ndim);
  return lt_finish(call, lt_relabel(lt_push_result(call), x, shape.labels));
}

static lt_name_list arg_name_list(lt_call *call, int index) {
  lt_name_list list = {.ellipsis = -1};
  int64_t length = lt_begin_list(call, index, "a list of names", LT_MAX_DIMS);
  for (int k = 1; k <= length; k++) {
    int item = lt_push_item(call->L, index, k);
    if (strcmp(lt_arg_string(call, item, NULL), "...") != 0)
      list.names[list.count++] = lt_arg_name(call, item);
    else if (list.ellipsis < 0)
      list.ellipsis = list.count;
    else
      lt_refuse(call, "\"...\" can stand only once");
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  return list;
}

static int refine_names(lt_call *call) {
  const lt_tensor *x = arg_renamed(call);
  lt_name_list list = arg_name_list(call, 2);
  return lt_finish(call, lt_refine_names(lt_push_result(call), x, &list));
}

static int align_to(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  lt_name_list list = arg_name_list(call, 2);
  return lt_finish(call, lt_align_to(lt_push_result(call), x, &list));
}

static int align_as(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  const lt_tensor *y = lt_arg_operand(call, 2);
  lt_name_list list = {.count = lt_ndim(y), .ellipsis = -1};
  for (int d = 0; d < list.count; d++) list.names[d] = lt_label_of(y, d).name;
  return lt_finish(call, lt_align_to(lt_push_result(call), x, &list));
}

const lt_function lt_naming_functions[] = {
    {"rename", "x, [names]", NULL, rename_dims, LT_METHOD, 0},
    {"refine_names", "x, names", "", refine_names, LT_METHOD, 0},
    {"align_to", "x, names", "", align_to, LT_METHOD | LT_VIEWS, 0},
    {"align_as", "x, y", "", align_as, LT_METHOD | LT_VIEWS, 0},
    {0},
};
