// Constructors. The shape comes first, and each takes the options dtype and names.
#include <string.h>

#include "base/pool.h"
#include "bind/args/lists.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "bind/call/values.h"
#include "compute/map.h"
#include "tensor/elementwise.h"
#include "tensor/join.h"
#include "tensor/small_write.h"
#include "tensor/view.h"

// A Lua value must fit the dtype, but a tensor is cast to it.
static lt_status copy_as(lt_tensor *result, const lt_tensor *source, lt_dtype dtype) {
  if (dtype == LT_NO_DTYPE) dtype = lt_dtype_of(source);
  if (source->weak) return lt_clone_checked(result, source, dtype);
  return lt_clone(result, source, dtype);
}

static int tensor(lt_call *call) {
  lt_dtype dtype = lt_option_dtype(call, LT_NO_DTYPE);
  const lt_tensor *source = lua_istable(call->L, 1) ? NULL : lt_arg_operand(call, 1);
  lt_tensor *result = lt_push_result(call);
  if (source)
    lt_check(call, copy_as(result, source, dtype));
  else
    lt_read_nested(call, 1, dtype, result);
  lt_apply_names_option(call, result);
  return 1;
}

static int from_data(lt_call *call) {
  lt_shape shape = lt_arg_new_shape(call);
  lt_dtype dtype = lt_option_dtype(call, LT_NO_DTYPE);
  if (!lua_istable(call->L, 2) && !lt_arg_box(call, 2)) lt_refuse_value(call, 2, "a flat list");
  lt_tensor *flat = lt_temporary(call);
  lt_read_nested(call, 2, dtype, flat);
  int64_t count = lt_product(shape.ndim, shape.sizes);
  if (flat->array.ndim != 1) lt_refuse(call, "list must be flat; for nested lists, use T.tensor");
  if (flat->array.shape[0] != count)
    lt_refuse(call, "shape %s needs %" PRId64 " values, but the list has %" PRId64,
              lt_sizes_text(shape.ndim, shape.sizes).chars, count, flat->array.shape[0]);
  return lt_finish(call, lt_reshape(lt_push_result(call), flat, shape));
}

static int from_bytes(lt_call *call) {
  lt_shape shape = lt_arg_new_shape(call);
  lt_dtype dtype = lt_option_dtype(call, LT_FLOAT64);
  size_t length;
  const char *bytes = lt_arg_string(call, 2, &length);
  int64_t needed = lt_product(shape.ndim, shape.sizes) * lt_dtype_size(dtype);
  if ((int64_t)length != needed)
    lt_refuse(call, "%s of shape %s needs %" PRId64 " bytes, but the string has %zu",
              lt_dtype_name(dtype), lt_sizes_text(shape.ndim, shape.sizes).chars, needed, length);
  lt_tensor *result = lt_push_new(call, dtype, &shape);
  if (dtype == LT_BOOL) { // any byte but 0 must become 1
    lt_kernels.cast[LT_UINT8][LT_BOOL](result->array.data, bytes, needed);
  } else if (needed <= LT_CHUNK_WORK) {
    memcpy(result->array.data, bytes, length);
  } else {
    const lt_array to = lt_array_over(result->array.data, LT_UINT8, 1, &needed);
    const lt_array from = lt_array_over((char *)bytes, LT_UINT8, 1, &needed);
    lt_check(call, lt_copy(&to, &from));
  }
  return 1;
}

enum { ZEROS, ONES, FULL };

// Only FULL has a value.
static int fill_constant(lt_call *call, lt_tensor *result, const lt_tensor *value) {
  const uint8_t one = true;
  if (!value && lt_try_small_fill(&result->array, lt_boolean(call->variant == ONES))) return 1;
  if (value)
    lt_check(call, lt_assign(result, value));
  else if (call->variant == ONES)
    lt_fill(&result->array, LT_BOOL, &one);
  else
    lt_zero_new(&result->array);
  return 1;
}

static int constant(lt_call *call) {
  lt_shape shape = lt_arg_new_shape(call);
  lt_dtype dtype = lt_option_dtype(call, LT_NO_DTYPE);
  const lt_tensor *value = call->variant == FULL ? lt_arg_operand_as(call, 2, dtype) : NULL;
  if (value && lt_is_batch(value)) lt_leave(call, LT_PER_EXAMPLE);
  if (dtype == LT_NO_DTYPE) dtype = value ? lt_dtype_of(value) : LT_FLOAT64;
  lt_tensor *result = lt_push_new(call, dtype, &shape);
  return fill_constant(call, result, value);
}

static int constant_like(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  lt_dtype dtype = lt_option_dtype(call, lt_dtype_of(x));
  const lt_tensor *value = call->variant == FULL ? lt_arg_operand_as(call, 2, dtype) : NULL;
  if (value && lt_is_batch(value) && !lt_is_batch(x)) lt_leave(call, LT_PER_EXAMPLE);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_tensor_like(result, x, dtype));
  lt_apply_names_option(call, result);
  return fill_constant(call, result, value);
}

// Calls the user's function, which is argument 2.
static lt_scalar value_for_position(lt_call *call, const lt_shape *shape, const int64_t *position) {
  lua_State *L = call->L;
  lua_pushvalue(L, 2);
  for (int d = 0; d < shape->ndim; d++) lua_pushinteger(L, position[d] + 1);
  lt_call_user(call, shape->ndim, 1);
  return lt_pop_returned_value(call);
}

// A bool tensor would lose a number, and a float64 one might round a 64-bit integer.
static bool might_lose(lt_scalar value, lt_dtype dtype) {
  if (dtype == LT_BOOL) return value.dtype != LT_BOOL;
  return dtype == LT_FLOAT64 && lt_is_integer(value.dtype);
}

// If the user gave no dtype, the first value set it, and a later value must lose nothing by that.
static lt_status store_filled(lt_scalar value, lt_dtype dtype, bool dtype_given, void *element) {
  if (!dtype_given && might_lose(value, dtype))
    return lt_fail("the first value made the tensor %s, but a later one is %s; pass a dtype",
                   lt_dtype_name(dtype), lt_dtype_name(value.dtype));
  return lt_scalar_store(value, dtype, element);
}

static int fill_now(lt_call *call) {
  lt_shape shape = lt_arg_new_shape(call);
  const lt_dtype dtype = lt_option_dtype(call, LT_NO_DTYPE);
  const bool dtype_given = dtype != LT_NO_DTYPE;
  if (!lua_isfunction(call->L, 2))
    lt_refuse_value(call, 2, "a function; for a constant, use T.full");
  lt_tensor *result = lt_push_new(call, dtype_given ? dtype : LT_FLOAT64, &shape);
  lt_array *out = &result->array;
  const int64_t count = lt_numel(out);
  int64_t position[LT_MAX_DIMS] = {0};
  for (int64_t i = 0; i < count; i++) {
    lt_scalar value = value_for_position(call, &shape, position);
    if (i == 0 && !dtype_given && value.dtype != out->dtype) {
      lt_array_release(out);
      lt_check(call, lt_array_new(out, value.dtype, shape.ndim, shape.sizes));
    }
    if (store_filled(value, out->dtype, dtype_given, lt_element(out, i)) != LT_OK)
      lt_refuse(call, "position %s: %s", lt_position_text(out, i).chars, lt_message());
    lt_advance_position(position, shape.ndim, shape.sizes);
  }
  return 1;
}

enum { UPVALUE_FILL = 1, UPVALUE_SHAPE, UPVALUE_OPTIONS, UPVALUE_COUNT = UPVALUE_OPTIONS };

// What T.fill(shape) gives: a function that takes fn and perhaps options, and calls T.fill again.
static int fill_later(lua_State *L) {
  lua_settop(L, 2);
  if (lua_isnil(L, 1)) {
    lua_pushboolean(L,
                    false); // T.fill refuses this, whereas for nil it would give another function
    lua_replace(L, 1);
  }
  lua_pushvalue(L, lua_upvalueindex(UPVALUE_FILL));
  lua_pushvalue(L, lua_upvalueindex(UPVALUE_SHAPE));
  lua_pushvalue(L, 1);
  lua_pushvalue(L, lua_isnil(L, 2) ? lua_upvalueindex(UPVALUE_OPTIONS) : 2);
  lua_call(L, 3, 1);
  return 1;
}

static int fill(lt_call *call) {
  lua_State *L = call->L;
  if (lt_has_arg(call, 2)) return fill_now(call);
  if (!lua_istable(L, 1)) lt_arg_new_shape(call); // so that a bad shape is refused now
  // The dispatcher, with the upvalue of this call, is T.fill itself.
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushcclosure(L, lt_dispatch, 1);
  lua_pushvalue(L, 1);
  if (call->options)
    lua_pushvalue(L, call->options);
  else
    lua_pushnil(L);
  lua_pushcclosure(L, fill_later, UPVALUE_COUNT);
  return 1;
}

static int eye(lt_call *call) {
  lt_extent n = lt_arg_extent(call, 1);
  lt_dtype dtype = lt_option_dtype(call, LT_FLOAT64);
  lt_cell one;
  lt_check(call, lt_scalar_store(lt_number(1), dtype, &one));
  const lt_tensor ones = {
      .array = {.data = (char *)&one, .dtype = dtype, .ndim = 1, .shape = {n.size}, .strides = {0}},
      .dynamic = n.varies ? lt_dim_bit(0) : 0,
  };
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_diag(result, &ones));
  lt_apply_names_option(call, result);
  return 1;
}

#define OPTIONS "dtype names"

const lt_function lt_constructor_functions[] = {
    {"tensor", "data", OPTIONS, tensor, 0, 0},
    {"from_data", "shape, list", OPTIONS, from_data, 0, 0},
    {"from_bytes", "shape, bytes", OPTIONS, from_bytes, 0, 0},
    {"zeros", "shape", OPTIONS, constant, 0, ZEROS},
    {"ones", "shape", OPTIONS, constant, 0, ONES},
    {"full", "shape, value", OPTIONS, constant, 0, FULL},
    {"zeros_like", "x", OPTIONS, constant_like, 0, ZEROS},
    {"ones_like", "x", OPTIONS, constant_like, 0, ONES},
    {"full_like", "x, value", OPTIONS, constant_like, 0, FULL},
    {"fill", "shape, [fn]", OPTIONS, fill, 0, 0},
    {"eye", "n", OPTIONS, eye, 0, 0},
    {0},
};

static int constant_of_batches(lt_call *call) {
  lt_outline outline = lt_arg_outline(call, 1);
  lt_option_names(call, outline.labels, outline.ndim);
  lt_dtype dtype = lt_option_dtype(call, LT_NO_DTYPE);
  const lt_tensor *value = NULL;
  if (call->variant == FULL) value = lt_note_examples(call, lt_arg_operand_as(call, 2, dtype));
  if (dtype == LT_NO_DTYPE) dtype = value ? lt_dtype_of(value) : LT_FLOAT64;
  outline.count = lt_example_count(call);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_batch_new(result, dtype, &outline, NULL));
  return fill_constant(call, result, value);
}

const lt_batch_function lt_constructor_batch_functions[] = {
    {"zeros", constant_of_batches},
    {"ones", constant_of_batches},
    {"full", constant_of_batches},
    {0},
};
