// Copies, casts, gathers and scatters.
#include <math.h>

#include "array/walk.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "bind/call/values.h"
#include "compute/map.h"
#include "ragged/index.h"
#include "ragged/join.h"
#include "ragged/stacked.h"
#include "tensor/elementwise.h"
#include "tensor/gather.h"
#include "tensor/join.h"

static int clone_as(lt_call *call) {
  const lt_tensor *x = lt_arg_deferred_operand(call, 1);
  lt_dtype dtype = call->count == 2 ? lt_arg_dtype(call, 2) : lt_dtype_of(x);
  return lt_finish(call, lt_convert(lt_push_result(call), x, dtype, lt_timing_of(call)));
}

static int contiguous(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor_or_batch(call, 1);
  if (!lt_is_contiguous(&x->array)) return clone_as(call);
  lt_tensor_share(lt_push_result(call), x);
  return 1;
}

static const lt_tensor *const *arg_parts(lt_call *call, int64_t *count) {
  const lt_tensor *const *parts = lt_arg_tensors(call, 1, count);
  if (*count == 0) lt_refuse(call, "the list is empty, so the result has no shape");
  return parts;
}

// The part in which to look up a dim, since only some may have names. Of the parts with the first
// one's rank, it is the first that has names, or else the last.
static const lt_tensor *named_part(const lt_tensor *const *parts, int64_t count) {
  const lt_tensor *part = parts[0];
  for (int64_t i = 1; i < count && !part->names; i++)
    if (lt_ndim(parts[i]) == lt_ndim(part)) part = parts[i];
  return part;
}

static int cat(lt_call *call) {
  int64_t count;
  const lt_tensor *const *parts = arg_parts(call, &count);
  int dim = lt_optional_dim(call, 2, named_part(parts, count), 1);
  return lt_finish(call, lt_cat(lt_push_result(call), parts, count, dim));
}

static int stack(lt_call *call) {
  int64_t count;
  const lt_tensor *const *parts = arg_parts(call, &count);
  int dim = lt_has_arg(call, 2) ? lt_arg_place(call, 2, named_part(parts, count)) : 0;
  const char *name = lt_option_name(call);
  return lt_finish(call, lt_stack(lt_push_result(call), parts, count, dim, name));
}

static int tile(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  lt_shape counts = lt_arg_shape(call, 2);
  return lt_finish(call, lt_tile_tensor(lt_push_result(call), x, &counts));
}

static int pad(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int dim = lt_arg_dim(call, 2, x);
  lt_extent before = lt_arg_extent(call, 3);
  lt_extent after = lt_arg_extent(call, 4);
  lt_scalar value = lt_option_scalar(call, "value", lt_number(0));
  return lt_finish(call, lt_pad(lt_push_result(call), x, dim, before, after, value));
}

static int roll(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int64_t shift = lt_arg_integer(call, 2);
  int dim = lt_arg_dim(call, 3, x);
  return lt_finish(call, lt_roll(lt_push_result(call), x, dim, shift));
}

// With no value, the gap is NaN, which only a float dtype holds.
static lt_dtype shifted_dtype(const lt_tensor *x, bool has_value) {
  return has_value ? lt_dtype_of(x) : lt_real_dtype(lt_dtype_of(x));
}

static int shift(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  const int64_t n = lt_arg_integer(call, 2);
  const int dim = lt_optional_dim(call, 3, x, -1);
  const int given = lt_option(call, "value");
  const lt_scalar value = given ? lt_arg_scalar(call, given) : lt_number(NAN);
  return lt_finish(call, lt_shift(lt_push_result(call), shifted_dtype(x, given), x, dim, n, value));
}

enum { LOWER, UPPER };

static int triangle(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  int64_t k = lt_has_arg(call, 2) ? lt_arg_integer(call, 2) : 0;
  return lt_finish(call, lt_triangle(lt_push_result(call), x, k, call->variant == UPPER));
}

static int diag(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  return lt_finish(call, lt_diag(lt_push_result(call), x));
}

// Works from a copy, so that fn may do anything to x.
static int map(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  if (!lua_isfunction(call->L, 2)) lt_refuse_value(call, 2, "a function");
  lt_dtype dtype = lt_option_dtype(call, lt_dtype_of(x));
  lt_tensor *copy = lt_temporary(call);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_clone(copy, x, lt_dtype_of(x)));
  lt_check(call, lt_tensor_like(result, x, dtype));
  const int64_t count = lt_numel(&copy->array);
  for (int64_t i = 0; i < count; i++) {
    lua_pushvalue(call->L, 2);
    lt_push_value(call, lt_scalar_load(copy->array.dtype, lt_element(&copy->array, i)));
    lt_call_user(call, 1, 1);
    lt_scalar value = lt_pop_returned_value(call);
    if (lt_scalar_store(value, dtype, lt_element(&result->array, i)) != LT_OK)
      lt_refuse(call, "position %s: %s; pass a dtype", lt_position_text(&copy->array, i).chars,
                lt_message());
  }
  return 1;
}

static int gather(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  const lt_tensor *ids = lt_arg_operand(call, 3);
  int dim = lt_arg_dim(call, 2, x);
  return lt_finish(call, lt_gather_any(lt_push_result(call), x, dim, ids));
}

static int embedding(lt_call *call) {
  const lt_tensor *weights = lt_arg_operand(call, 1);
  const lt_tensor *ids = lt_arg_operand(call, 2);
  int64_t base = lt_option_base(call);
  int given = lt_option(call, "padding");
  int64_t padding_id = given ? lt_arg_integer(call, given) : 0;
  const int64_t *padding = given ? &padding_id : NULL;
  const lt_timing timing = lt_timing_of(call);
  return lt_finish(call, lt_embedding(lt_push_result(call), weights, ids, base, padding, timing));
}

enum { OVERWRITE, ADD };

static int scatter(lt_call *call) {
  lt_tensor *x = lt_arg_target(call, 1);
  const lt_tensor *ids = lt_arg_tensor(call, 3);
  const lt_tensor *source = lt_arg_operand_as(call, 4, lt_dtype_of(x));
  if (lt_is_batch(x) || lt_is_batch(source)) lt_leave(call, LT_PER_EXAMPLE);
  int dim = lt_arg_dim(call, 2, x);
  lua_pushvalue(call->L, 1);
  return lt_finish(call, lt_scatter_tensor(x, dim, ids, source, call->variant == ADD));
}

static int assign(lt_call *call) {
  const lt_tensor *source = lt_arg_assigned(call, 2, lt_arg_target(call, 1));
  return lt_finish(call, lt_assign(lt_push_target(call), source));
}

#define WRITES (LT_METHOD | LT_IN_PLACE)

const lt_function lt_copy_functions[] = {
    {"clone", "x", "", clone_as, LT_METHOD, 0},
    {"to", "x, dtype", "", clone_as, LT_METHOD, 0},
    {"contiguous", "x", "", contiguous, LT_METHOD, 0},
    {"cat", "list, [dim]", "", cat, 0, 0},
    {"stack", "list, [dim]", "name", stack, 0, 0},
    {"tile", "x, counts", "", tile, LT_METHOD, 0},
    {"pad", "x, dim, before, after", "value", pad, LT_METHOD, 0},
    {"roll", "x, shift, dim", "", roll, LT_METHOD, 0},
    {"shift", "x, n, [dim]", "value", shift, LT_METHOD, 0},
    {"tril", "x, [k]", "", triangle, LT_METHOD, LOWER},
    {"triu", "x, [k]", "", triangle, LT_METHOD, UPPER},
    {"diag", "x", "", diag, LT_METHOD, 0},
    {"map", "x, fn", "dtype", map, LT_METHOD, 0},
    {"gather", "x, dim, ids", "", gather, LT_METHOD, 0},
    {"embedding", "weights, ids", "base padding", embedding, LT_METHOD, 0},
    {"scatter_", "x, dim, ids, src", "", scatter, WRITES, OVERWRITE},
    {"scatter_add_", "x, dim, ids, src", "", scatter, WRITES, ADD},
    {"fill_", "x, value", "", assign, WRITES, 0},
    {"copy_", "x, src", "", assign, WRITES, 0},
    {0},
};

static int cat_of_batches(lt_call *call) {
  int64_t count;
  const lt_tensor *const *parts = lt_arg_ragged_list(call, 1, &count);
  const int64_t examples = lt_example_count(call);
  const int dim = lt_optional_dim(call, 2, named_part(parts, count), 1);
  return lt_finish(call, lt_cat_batches(lt_push_result(call), parts, count, dim, examples));
}

static int stack_of_batches(lt_call *call) {
  int64_t count;
  const lt_tensor *const *parts = lt_arg_ragged_list(call, 1, &count);
  const int64_t examples = lt_example_count(call);
  const int dim = lt_has_arg(call, 2) ? lt_arg_place(call, 2, named_part(parts, count)) : 0;
  const char *name = lt_option_name(call);
  return lt_finish(call, lt_stack_batches(lt_push_result(call), parts, count, dim, name, examples));
}

static int tile_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  lt_outline counts = lt_arg_outline(call, 2);
  counts.count = lt_example_count(call);
  return lt_finish(call, lt_tile_batch(lt_push_result(call), x, &counts));
}

// The option, as a tensor of rank 0.
static const lt_tensor *option_value(lt_call *call, double otherwise) {
  if (!lt_option(call, "value")) lua_pushnumber(call->L, otherwise);
  return lt_arg_each_scalar(call, lua_gettop(call->L));
}

static int pad_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const int dim = lt_arg_dim(call, 2, x);
  const lt_each before = lt_arg_each_size(call, 3);
  const lt_each after = lt_arg_each_size(call, 4);
  const lt_tensor *value = option_value(call, 0);
  const int64_t examples = lt_example_count(call);
  return lt_finish(call,
                   lt_pad_batch(lt_push_result(call), x, dim, before, after, value, examples));
}

static int roll_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const lt_each by = lt_arg_each(call, 2);
  const int dim = lt_arg_dim(call, 3, x);
  const int64_t examples = lt_example_count(call);
  return lt_finish(call, lt_roll_batch(lt_push_result(call), x, dim, by, examples));
}

static int shift_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const lt_each n = lt_arg_each(call, 2);
  const int dim = lt_optional_dim(call, 3, x, -1);
  const lt_dtype dtype = shifted_dtype(x, lt_option(call, "value"));
  const lt_tensor *value = option_value(call, NAN);
  const int64_t examples = lt_example_count(call);
  return lt_finish(call, lt_shift_batch(lt_push_result(call), dtype, x, dim, n, value, examples));
}

static int triangle_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const int64_t k = lt_has_arg(call, 2) ? lt_arg_integer(call, 2) : 0;
  return lt_finish(call, lt_triangle_batch(lt_push_result(call), x, k, call->variant == UPPER));
}

static int diag_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  return lt_finish(call, lt_diag_batch(lt_push_result(call), x));
}

static int scatter_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  if (!lt_is_batch(x)) lt_leave(call, LT_PER_EXAMPLE);
  const int dim = lt_arg_dim(call, 2, x);
  const lt_tensor *ids = lt_arg_ragged(call, 3);
  const lt_tensor *source = lt_note_examples(call, lt_arg_operand_as(call, 4, lt_dtype_of(x)));
  const bool add = call->variant == ADD;
  return lt_finish(call, lt_scatter_batch(lt_push_target(call), dim, ids, source, add));
}

const lt_batch_function lt_copy_batch_functions[] = {
    {"cat", cat_of_batches},
    {"stack", stack_of_batches},
    {"tile", tile_of_batches},
    {"pad", pad_of_batches},
    {"roll", roll_of_batches},
    {"shift", shift_of_batches},
    {"tril", triangle_of_batches},
    {"triu", triangle_of_batches},
    {"diag", diag_of_batches},
    {"scatter_", scatter_of_batches},
    {"scatter_add_", scatter_of_batches},
    {0},
};
