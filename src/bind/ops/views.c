// Views.
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "ragged/index.h"
#include "tensor/labels.h"
#include "tensor/view.h"

// Argument 1, which stays deferred if it can, so that a chain goes on through the view.
static const lt_tensor *arg_viewed(lt_call *call) {
  const lt_box *box = lt_arg_viewed_box(call, 1);
  if (box && lt_is_batch(&box->tensor)) lt_leave(call, LT_PER_EXAMPLE);
  return box ? &box->tensor : lt_arg_tensor(call, 1);
}

// The same for a function that copies unless the tensor is contiguous.
static const lt_tensor *arg_viewed_if_contiguous(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  if (!lt_is_contiguous(&x->array)) lt_check(call, lt_realise_tensor(x));
  return x;
}

static int reshape(lt_call *call) {
  const lt_tensor *x = arg_viewed_if_contiguous(call);
  lt_shape shape = lt_arg_shape(call, 2);
  return lt_finish(call, lt_reshape(lt_push_result(call), x, shape));
}

static int flatten(lt_call *call) {
  const lt_tensor *x = arg_viewed_if_contiguous(call);
  int dims[LT_MAX_DIMS];
  int count = x->array.ndim;
  for (int d = 0; d < count; d++) dims[d] = d;
  if (lt_has_arg(call, 2)) count = lt_arg_dims(call, 2, x, dims);
  for (int k = 1; k < count; k++) // other dims than neighbours are copied
    if (dims[k] != dims[k - 1] + 1) lt_check(call, lt_realise_tensor(x));
  const char *name = lt_option_name(call);
  return lt_finish(call, lt_flatten(lt_push_result(call), x, dims, count, name));
}

static int unflatten(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  int dim = lt_arg_dim(call, 2, x);
  lt_shape parts = lt_arg_shape(call, 3);
  lt_option_names(call, parts.labels, parts.ndim);
  return lt_finish(call, lt_unflatten(lt_push_result(call), x, dim, parts));
}

static int squeeze(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  lt_dim_set dims = 0;
  for (int d = 0; d < x->array.ndim; d++)
    if (x->array.shape[d] == 1) dims |= lt_dim_bit(d);
  if (lt_has_arg(call, 2)) dims = lt_arg_dim_set(call, 2, x);
  return lt_finish(call, lt_squeeze(lt_push_result(call), x, dims));
}

static int unsqueeze(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  int dim = lt_arg_place(call, 2, x);
  const char *name = lt_option_name(call);
  return lt_finish(call, lt_unsqueeze(lt_push_result(call), x, dim, name));
}

// As in NumPy, a vector or a scalar is its own transpose.
static int transpose(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  int a = (int)lt_max(x->array.ndim - 2, 0);
  int b = (int)lt_max(x->array.ndim - 1, 0);
  if (call->count == 2) lt_refuse(call, "give two dims to swap, or none for the last two");
  if (call->count == 3) {
    a = lt_arg_dim(call, 2, x);
    b = lt_arg_dim(call, 3, x);
  }
  return lt_finish(call, lt_transpose(lt_push_result(call), x, a, b));
}

static int permute(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  int order[LT_MAX_DIMS];
  int count = lt_arg_dims(call, 2, x, order);
  if (count != x->array.ndim)
    lt_refuse(call, "got %d dims, but shape %s has %d", count, lt_describe(x).chars, x->array.ndim);
  return lt_finish(call, lt_permute(lt_push_result(call), x, order));
}

static int expand(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  lt_shape shape = lt_arg_shape(call, 2);
  return lt_finish(call, lt_expand(lt_push_result(call), x, &shape));
}

static int select_position(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int dim = lt_arg_dim(call, 2, x);
  int64_t position = lt_arg_integer(call, 3);
  return lt_finish(call, lt_select(lt_push_result(call), x, dim, position));
}

static int narrow(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  int dim = lt_arg_dim(call, 2, x);
  int64_t from = lt_arg_integer(call, 3);
  lt_extent length = lt_arg_extent(call, 4);
  return lt_finish(call, lt_narrow(lt_push_result(call), x, dim, from, length));
}

static int flip(lt_call *call) {
  const lt_tensor *x = arg_viewed(call);
  lt_dim_set dims = lt_arg_dim_set(call, 2, x);
  return lt_finish(call, lt_flip(lt_push_result(call), x, dims));
}

static int diagonal(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  const int64_t above = lt_has_arg(call, 2) ? lt_arg_integer(call, 2) : 0;
  const bool varies = lt_has_arg(call, 2) && lt_arg_varies(call, 2);
  return lt_finish(call, lt_diagonal_of(lt_push_result(call), x, above, varies));
}

static int unfold(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int dim = lt_arg_dim(call, 2, x);
  lt_extent size = lt_arg_extent(call, 3);
  lt_extent step = lt_arg_extent(call, 4);
  return lt_finish(call, lt_unfold(lt_push_result(call), x, dim, size, step));
}

// The count has a limit because each view is a userdata of a few hundred bytes, whatever its size.
static int push_view_list(lt_call *call, int64_t count) {
  enum { MOST_VIEWS = 1 << 24 };
  if (count > MOST_VIEWS) lt_refuse(call, "%" PRId64 " parts are too many for a list", count);
  return lt_push_list(call->L, count);
}

static const lt_extent *listed_sizes(lt_call *call, const lt_tensor *x, int dim, int64_t *count) {
  *count = lt_begin_list(call, 2, "a size or a list of sizes", LT_LONGEST_LIST);
  lt_extent *sizes = lt_scratch(call, *count, sizeof *sizes);
  int64_t total = 0;
  for (int64_t k = 0; k < *count; k++) {
    sizes[k] = lt_arg_extent(call, lt_push_item(call->L, 2, k + 1));
    total = lt_capped_add(total, sizes[k].size);
    lua_pop(call->L, 1);
  }
  if (total != x->array.shape[dim])
    lt_refuse(call, "the sizes add up to %" PRId64 ", but %s has size %" PRId64, total,
              lt_dim_text(x, dim).chars, x->array.shape[dim]);
  return sizes;
}

// Parts of one size, and a last one with what is left.
static const lt_extent *even_sizes(lt_call *call, const lt_tensor *x, int dim, int64_t *count) {
  lt_extent each = lt_arg_extent(call, 2);
  if (each.size == 0) lt_refuse_value(call, 2, "at least 1");
  *count = lt_ceil_div(x->array.shape[dim], each.size);
  lt_extent *sizes = lt_scratch(call, *count, sizeof *sizes);
  if (*count == 0) return sizes;
  const int64_t last = *count - 1;
  for (int64_t k = 0; k < last; k++) sizes[k] = each;
  sizes[last].size = x->array.shape[dim] - last * each.size;
  sizes[last].varies = each.varies || lt_label_of(x, dim).dynamic;
  return sizes;
}

static int split(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int dim = lt_optional_dim(call, 3, x, 1);
  int64_t count;
  const lt_extent *sizes;
  if (lua_istable(call->L, 2))
    sizes = listed_sizes(call, x, dim, &count);
  else
    sizes = even_sizes(call, x, dim, &count);
  int list = push_view_list(call, count);
  int64_t from = 1;
  for (int64_t k = 0; k < count; k++) {
    lt_check(call, lt_narrow(lt_push_result(call), x, dim, from, sizes[k]));
    lt_set_item(call->L, list, k + 1);
    from += sizes[k].size;
  }
  return 1;
}

static int unbind(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int dim = lt_optional_dim(call, 2, x, 1);
  int list = push_view_list(call, x->array.shape[dim]);
  for (int64_t position = 1; position <= x->array.shape[dim]; position++) {
    lt_check(call, lt_select(lt_push_result(call), x, dim, position));
    lt_set_item(call->L, list, position);
  }
  return 1;
}

#define VIEW (LT_METHOD | LT_VIEWS)

const lt_function lt_view_functions[] = {
    {"reshape", "x, shape", "", reshape, VIEW, 0},
    {"flatten", "x, [dims]", "name", flatten, VIEW, 0},
    {"unflatten", "x, dim, sizes", "names", unflatten, VIEW, 0},
    {"squeeze", "x, [dim]", "", squeeze, VIEW, 0},
    {"unsqueeze", "x, dim", "name", unsqueeze, VIEW, 0},
    {"transpose", "x, [a], [b]", "", transpose, VIEW, 0},
    {"permute", "x, dims", "", permute, VIEW, 0},
    {"expand", "x, shape", "", expand, VIEW, 0},
    {"select", "x, dim, i", "", select_position, VIEW, 0},
    {"narrow", "x, dim, from, length", "", narrow, VIEW, 0},
    {"flip", "x, dim", "", flip, VIEW, 0},
    {"diagonal", "x, [k]", "", diagonal, VIEW, 0},
    {"unfold", "x, dim, size, step", "", unfold, VIEW, 0},
    {"split", "x, size, [dim]", "", split, VIEW, 0},
    {"unbind", "x, [dim]", "", unbind, VIEW, 0},
    {0},
};

// The other views are made once for each shape; see bind/call/per_example.h.

static int select_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const int dim = lt_arg_dim(call, 2, x);
  const lt_tensor *position = lt_arg_each_scalar(call, 3);
  if (lt_dtype_of(position) == LT_BOOL) lt_leave(call, LT_PER_EXAMPLE);
  lt_index index = {0};
  if (lt_is_batch(position))
    index.entries[dim] = (lt_index_entry){.kind = LT_INDEX_PICK, .picks = position};
  else
    index.entries[dim] = (lt_index_entry){.kind = LT_INDEX_AT, .position = lt_arg_integer(call, 3)};
  const int64_t examples = lt_example_count(call);
  return lt_finish(
      call, lt_index_batch_get(lt_push_result(call), x, &index, examples, lt_timing_of(call)));
}

static int narrow_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const int dim = lt_arg_dim(call, 2, x);
  const lt_each from = lt_arg_each(call, 3);
  const lt_each length = lt_arg_each_size(call, 4);
  const int64_t examples = lt_example_count(call);
  return lt_finish(call, lt_narrow_batch(lt_push_result(call), x, dim, from, length, examples));
}

static int flip_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  int dims[LT_MAX_DIMS];
  if (lt_arg_dims(call, 2, x, dims) != 1) lt_leave(call, LT_PER_EXAMPLE);
  return lt_finish(call, lt_flip_batch(lt_push_result(call), x, dims[0]));
}

const lt_batch_function lt_view_batch_functions[] = {
    {"select", select_of_batches},
    {"narrow", narrow_of_batches},
    {"flip", flip_of_batches},
    {0},
};
