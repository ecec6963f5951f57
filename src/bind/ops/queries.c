// Properties, questions, and getting values out.
#include <string.h>

#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "bind/call/collector.h"
#include "bind/call/scope.h"
#include "bind/call/values.h"
#include "bind/ops/queries.h"
#include "compute/map.h"
#include "tensor/batch.h"
#include "tensor/labels.h"
#include "tensor/padding.h"

// The size of a batch's dynamic dim is a batch of sizes.
static void push_size(lt_call *call, const lt_tensor *x, int dim) {
  if (lt_is_batch(x) && lt_label_of(x, dim).dynamic)
    lt_check(call, lt_batch_size_of(lt_push_result(call), x, dim));
  else
    lt_return_value(call, lt_integer(lt_sizes_of(x)[dim]));
}

static void push_name(lt_call *call, const lt_tensor *x, int dim) {
  const char *name = lt_label_of(x, dim).name;
  lua_pushstring(call->L, name ? name : "*");
}

static void push_is_dynamic(lt_call *call, const lt_tensor *x, int dim) {
  lua_pushboolean(call->L, lt_label_of(x, dim).dynamic);
}

// Pushes a list of what `push` gives for each dim.
static int push_per_dim(lt_call *call, const lt_tensor *x,
                        void (*push)(lt_call *, const lt_tensor *, int)) {
  int list = lt_push_list(call->L, lt_ndim(x));
  for (int d = 0; d < lt_ndim(x); d++) {
    push(call, x, d);
    lt_set_item(call->L, list, d + 1);
  }
  return 1;
}

static int push_batch_property(lt_call *call, const lt_tensor *b, const char *key) {
  if (strcmp(key, "data") == 0) return lt_finish(call, lt_batch_data(lt_push_result(call), b));
  if (strcmp(key, "mask") == 0) return lt_finish(call, lt_batch_mask(lt_push_result(call), b));
  if (strcmp(key, "sizes") == 0) return lt_finish(call, lt_batch_sizes(lt_push_result(call), b));
  if (strcmp(key, "dims") == 0) return push_per_dim(call, b, push_is_dynamic);
  return 0;
}

static void push_names(lt_call *call, const lt_tensor *x) {
  if (x->names)
    push_per_dim(call, x, push_name);
  else
    lua_pushnil(call->L);
}

int lt_push_property(lt_call *call, const lt_tensor *x, const char *key) {
  lua_State *L = call->L;
  if (strcmp(key, "shape") == 0)
    push_per_dim(call, x, push_size);
  else if (strcmp(key, "ndim") == 0)
    lua_pushinteger(L, lt_ndim(x));
  else if (strcmp(key, "dtype") == 0)
    lua_pushstring(L, lt_dtype_name(lt_dtype_of(x)));
  else if (strcmp(key, "names") == 0)
    push_names(call, x);
  else if (lt_is_batch(x))
    return push_batch_property(call, x, key);
  else if (strcmp(key, "strides") == 0)
    lt_push_integers(call, x->array.strides, x->array.ndim);
  else
    return 0;
  return 1;
}

static int size(lt_call *call) {
  const lt_tensor *x = lt_arg_deferred_operand(call, 1);
  push_size(call, x, lt_arg_dim(call, 2, x));
  return 1;
}

static int length(lt_call *call) {
  const lt_tensor *x = lt_arg_deferred_operand(call, 1);
  if (lt_is_batch(x)) {
    lt_refuse_in_scope(call, "size(1) in place of #");
    return lt_return_value(call, lt_integer(x->sizes->count));
  }
  if (x->array.ndim == 0) lt_refuse(call, "a scalar has no length; use numel or item");
  push_size(call, x, 0);
  return 1;
}

// Argument 1. If its examples may differ in shape, the call is run on each of them instead.
static const lt_tensor *arg_of_one_shape(lt_call *call) {
  const lt_tensor *x = lt_arg_deferred_operand(call, 1);
  if (lt_is_batch(x) && x->dynamic) lt_leave(call, LT_PER_EXAMPLE);
  return x;
}

static int64_t element_count(const lt_tensor *x) { return lt_product(lt_ndim(x), lt_sizes_of(x)); }

static int numel(lt_call *call) {
  const lt_tensor *x = arg_of_one_shape(call);
  return lt_return_value(call, lt_integer(element_count(x)));
}

enum { NDIM_NO_SCALARS, NDIM_ALL };

// Torch7 had no scalars, and gave every empty tensor rank 0.
static int legacy_ndim(lt_call *call) {
  const lt_tensor *x = arg_of_one_shape(call);
  int64_t ndim = lt_max(lt_ndim(x), 1);
  if (call->variant == NDIM_ALL && element_count(x) == 0) ndim = 0;
  return lt_return_value(call, lt_integer(ndim));
}

static int is_contiguous(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  return lt_return_value(call, lt_boolean(lt_is_contiguous(&x->array)));
}

static int has_names(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  return lt_return_value(call, lt_boolean(x->names != NULL));
}

enum { PLAIN, BATCH };

static int is_kind(lt_call *call) {
  const lt_box *box = lt_to_box(call->L, call->context, 1);
  const bool wants_batch = call->variant == BATCH;
  lua_pushboolean(call->L, box && lt_is_batch(&box->tensor) == wants_batch);
  return 1;
}

static int item(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  if (lt_numel(&x->array) != 1)
    lt_refuse(call, "needs exactly one element, not shape %s; use totable", lt_describe(x).chars);
  if (!call->for_example) return lt_return_value(call, lt_value_at(&x->array, 0));
  lt_tensor *result = lt_push_result(call);
  lt_array_share(&result->array, &x->array);
  result->array.ndim = 0;
  result->weak = true;
  return 1;
}

static int totable(lt_call *call) {
  enum { BYTES_PER_ENTRY = 16 };
  const lt_tensor *x = lt_arg_operand(call, 1);
  // Lua raises at once if it lacks memory for the lists, so make room for them first.
  lt_collect_unless_room(call->L, call->context, BYTES_PER_ENTRY * lt_numel(&x->array));
  if (!lt_is_batch(x)) {
    lt_push_nested(call, &x->array);
    return 1;
  }
  int list = lt_push_list(call->L, x->sizes->count);
  for (int64_t i = 0; i < x->sizes->count; i++) {
    lt_array example = lt_example(x, i);
    lt_push_nested(call, &example);
    lt_set_item(call->L, list, i + 1);
  }
  return 1;
}

static int bytes(lt_call *call) {
  enum { STRING_OVERHEAD = 256 }; // room for what Lua adds to a string's bytes
  const lt_array *x = &lt_arg_tensor(call, 1)->array;
  int64_t size = lt_numel(x) * lt_dtype_size(x->dtype);
  if (LUA_VERSION_NUM == 501 && size > LT_LONGEST_LIST - STRING_OVERHEAD)
    lt_refuse(call, "%" PRId64 " bytes are too many for a Lua string; use T.save", size);
  if (!lt_is_contiguous(x)) {
    lt_array *packed = &lt_temporary(call)->array;
    lt_check(call, lt_array_clone(packed, x, x->dtype));
    x = packed;
  }
  lt_collect_unless_room(call->L, call->context, size);
  lua_pushlstring(call->L, x->data, size);
  return 1;
}

// For printing, which must show any integer exactly on any Lua.
static int integer_text(lt_call *call) {
  lua_pushstring(call->L, lt_scalar_text(lt_arg_scalar(call, 1)).chars);
  return 1;
}

const lt_function lt_query_functions[] = {
    {"size", "x, dim", NULL, size, LT_METHOD, 0},
    {"__len:#", "x, [x]", NULL, length, LT_METAMETHOD, 0},
    {"numel", "x", NULL, numel, LT_METHOD, 0},
    {"ndim_legacy_no_scalars", "x", NULL, legacy_ndim, LT_METHOD | LT_OF_SHAPE, NDIM_NO_SCALARS},
    {"ndim_legacy_all", "x", NULL, legacy_ndim, LT_METHOD | LT_OF_SHAPE, NDIM_ALL},
    {"is_contiguous", "x", NULL, is_contiguous, LT_METHOD | LT_OF_SHAPE, 0},
    {"has_names", "x", NULL, has_names, LT_METHOD, 0},
    {"is_tensor", "...", NULL, is_kind, 0, PLAIN},
    {"is_batch", "...", NULL, is_kind, 0, BATCH},
    {"item", "x", NULL, item, LT_METHOD | LT_VIEWS, 0},
    {"totable", "x", NULL, totable, LT_METHOD, 0},
    {"bytes", "x", NULL, bytes, LT_METHOD, 0},
    {"integer_text", "x", NULL, integer_text, LT_PRIVATE, 0},
    {0},
};

static int numel_of_batches(lt_call *call) {
  const lt_tensor *x = lt_note_examples(call, lt_arg_deferred_operand(call, 1));
  const lt_outline scalars = {.count = lt_example_count(call)};
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_batch_new(result, LT_INT64, &scalars, NULL));
  result->weak = true;
  const lt_runs runs = x->sizes->runs;
  int64_t *counts = (int64_t *)result->array.data;
  for (int64_t i = 0; i < runs.count; i++) counts[i] = lt_run_length(&runs, i);
  return 1;
}

static int item_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  if (x->sizes->uneven || element_count(x) != 1) lt_leave(call, LT_PER_EXAMPLE);
  lt_tensor *result = lt_push_result(call);
  result->weak = true;
  return lt_finish(call, lt_batch_of_stack(result, &x->array, lt_dtype_of(x), NULL));
}

const lt_batch_function lt_query_batch_functions[] = {
    {"numel", numel_of_batches},
    {"item", item_of_batches},
    {0},
};
