// Each list is read with lt_begin_list, so that a message can speak of its entries.
#include "bind/args/shapes.h"

#include "bind/args/options.h"
#include "tensor/labels.h"

lt_shape lt_arg_shape(lt_call *call, int index) {
  if (index <= call->count && lua_type(call->L, index) == LUA_TNUMBER)
    lt_suggest_braces(call, index);
  lt_shape shape;
  shape.ndim = (int)lt_begin_list(call, index, "a list of sizes, such as {2, 3}", LT_MAX_DIMS);
  for (int d = 0; d < shape.ndim; d++) {
    int item = lt_push_item(call->L, index, d + 1);
    shape.sizes[d] = lt_arg_integer(call, item);
    shape.labels[d] = (lt_label){.dynamic = lt_arg_varies(call, item)};
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  return shape;
}

lt_shape lt_arg_new_shape(lt_call *call) {
  if (lt_arg_box(call, 1))
    lt_refuse(call, "shape must be a table, not a tensor; pass x.shape, or use zeros_like, "
                    "ones_like or full_like");
  lt_shape shape = lt_arg_shape(call, 1);
  lt_check(call, lt_check_shape(shape.ndim, shape.sizes));
  lt_option_names(call, shape.labels, shape.ndim);
  return shape;
}

// `places` is how many numbers are valid, counting from either end.
static int read_dim(lt_call *call, int index, const lt_tensor *x, int places) {
  const int type = lua_type(call->L, index);
  if (type == LUA_TTABLE || type == LUA_TBOOLEAN || type == LUA_TNIL)
    lt_refuse_value(call, index, "a number or a name");
  int dim;
  if (type == LUA_TSTRING)
    lt_check(call, lt_find_named_dim(&dim, x, lt_arg_string(call, index, NULL)));
  else
    lt_check(call, lt_find_numbered_dim(&dim, x, lt_arg_integer(call, index), places));
  return dim;
}

int lt_arg_dim(lt_call *call, int index, const lt_tensor *x) {
  return read_dim(call, index, x, lt_ndim(x));
}

int lt_arg_place(lt_call *call, int index, const lt_tensor *x) {
  return read_dim(call, index, x, lt_ndim(x) + 1);
}

int lt_optional_dim(lt_call *call, int position, const lt_tensor *x, int otherwise) {
  if (lt_has_arg(call, position)) return lt_arg_dim(call, position, x);
  int dim;
  lt_check(call, lt_find_numbered_dim(&dim, x, otherwise, lt_ndim(x)));
  return dim;
}

int lt_arg_dims(lt_call *call, int index, const lt_tensor *x, int *dims) {
  if (!lua_istable(call->L, index)) {
    dims[0] = lt_arg_dim(call, index, x);
    return 1;
  }
  int count = (int)lt_begin_list(call, index, "a list of dims", LT_MAX_DIMS);
  for (int k = 0; k < count; k++) {
    dims[k] = lt_arg_dim(call, lt_push_item(call->L, index, k + 1), x);
    lua_pop(call->L, 1);
    for (int before = 0; before < k; before++)
      if (dims[before] == dims[k])
        lt_refuse(call, "%s is listed twice", lt_dim_text(x, dims[k]).chars);
  }
  lt_end_list(call);
  return count;
}

lt_dim_set lt_arg_dim_set(lt_call *call, int index, const lt_tensor *x) {
  int dims[LT_MAX_DIMS];
  const int count = lt_arg_dims(call, index, x, dims);
  lt_dim_set set = 0;
  for (int k = 0; k < count; k++) set |= lt_dim_bit(dims[k]);
  return set;
}
