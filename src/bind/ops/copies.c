// Copies, casts, gathers and scatters.
#include "array/walk.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/args/shapes.h"
#include "bind/call/binding.h"
#include "bind/call/values.h"
#include "compute/map.h"
#include "ragged/index.h"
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
    {"tril", triangle_of_batches},
    {"triu", triangle_of_batches},
    {"diag", diag_of_batches},
    {"scatter_", scatter_of_batches},
    {"scatter_add_", scatter_of_batches},
    {0},
};
