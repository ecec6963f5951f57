// Results that are made of pieces, end to end: cat, stack, tile, pad, roll and shift.
#include <math.h>

#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "ragged/join.h"
#include "ragged/stacked.h"
#include "tensor/join.h"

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

const lt_function lt_join_functions[] = {
    {"cat", "list, [dim]", "", cat, 0, 0},
    {"stack", "list, [dim]", "name", stack, 0, 0},
    {"tile", "x, counts", "", tile, LT_METHOD, 0},
    {"pad", "x, dim, before, after", "value mode", pad, LT_METHOD, 0},
    {"roll", "x, shift, dim", "", roll, LT_METHOD, 0},
    {"shift", "x, n, [dim]", "value", shift, LT_METHOD, 0},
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

const lt_batch_function lt_join_batch_functions[] = {
    {"cat", cat_of_batches},
    {"stack", stack_of_batches},
    {"tile", tile_of_batches},
    {"pad", pad_of_batches},
    {"roll", roll_of_batches},
    {"shift", shift_of_batches},
    {0},
};
