// The private functions that lua/lutensor/control is built on; see bind/call/scope.h.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/call/scope.h"
#include "compute/count/count.h"
#include "tensor/assemble.h"
#include "tensor/batch.h"

static int set_scope(lt_call *call) {
  const int64_t scope = lt_has_arg(call, 1) ? lt_arg_extent(call, 1).size : LT_NO_SCOPE;
  lt_set_current_scope(call, scope);
  return 0;
}

// A batch with all its examples: it is not narrowed, whichever scope it is from.
static const lt_tensor *arg_whole_batch(lt_call *call, int index) {
  const lt_box *box = lt_to_box(call->L, call->context, index);
  if (!box || box->freed || !lt_is_batch(&box->tensor))
    lt_refuse_value(call, index, "a batch that was not freed");
  lt_check(call, lt_realise_tensor(&box->tensor));
  return &box->tensor;
}

// The chosen examples of a batch, which must have `count` in all.
static int take(lt_call *call) {
  const lt_tensor *b = arg_whole_batch(call, 1);
  lt_check(call, lt_check_counts(lt_arg_integer(call, 3), b->sizes->count));
  const lt_tensor *ids = lt_arg_tensor(call, 2);
  int64_t count;
  const int64_t *positions = lt_arg_positions(call, ids, b->sizes->count, &count);
  return lt_finish(call, lt_batch_take(lt_push_result(call), b, positions, count));
}

static bool has_row(const lt_tensor *b, int64_t example, int64_t row) {
  return lt_ndim(b) > 0 && row != 0 && lt_abs(row) <= lt_example_rows(b->sizes, example);
}

// The same row of each chosen example, from 1 or from the end, as a batch.
static int rows_at(lt_call *call) {
  const lt_tensor *b = arg_whole_batch(call, 1);
  const int64_t row = lt_arg_integer(call, 3);
  const lt_tensor *ids = lt_arg_tensor(call, 2);
  int64_t count;
  const int64_t *positions = lt_arg_positions(call, ids, b->sizes->count, &count);
  for (int64_t i = 0; i < count; i++)
    if (!has_row(b, positions[i], row))
      lt_refuse(call, "example %" PRId64 " has no row %" PRId64, positions[i] + 1, row);
  const int64_t offset = row > 0 ? row - 1 : row;
  return lt_finish(call, lt_batch_rows_at(lt_push_result(call), b, positions, count, offset));
}

// The values are from scopes that have ended, so they are read with no narrowing.
static const lt_tensor *arg_part_values(lt_call *call, int index) {
  const lt_box *box = lt_to_box(call->L, call->context, index);
  if (box && lt_is_batch(&box->tensor)) return arg_whole_batch(call, index);
  return lt_arg_tensor(call, index);
}

enum { MERGE, STACK_STEPS };

// A batch of `count` examples from parts, each of which has values for the examples with its ids.
static int assemble(lt_call *call) {
  lua_State *L = call->L;
  const int64_t count = lt_arg_extent(call, 3).size;
  int64_t part_count;
  const lt_tensor *const *ids = lt_arg_tensors(call, 2, &part_count);
  if (part_count == 0 || !lua_istable(L, 1)) lt_refuse(call, "there are no parts");
  lt_part *parts = lt_scratch(call, part_count, sizeof *parts);
  for (int64_t k = 0; k < part_count; k++) {
    parts[k].values = arg_part_values(call, lt_push_item(L, 1, k + 1));
    parts[k].positions = lt_arg_positions(call, ids[k], count, &parts[k].count);
    lua_pop(L, 1);
  }
  const bool stacks = call->variant == STACK_STEPS;
  return lt_finish(call, lt_batch_assemble(lt_push_result(call), parts, part_count, count, stacks));
}

static bool has_one_flag_each(const lt_tensor *b) {
  return lt_dtype_of(b) == LT_BOOL && !b->sizes->uneven && b->sizes->runs.length == 1;
}

// Whether the value is a batch with one bool for each example.
static int is_verdict(lt_call *call) {
  const lt_box *box = lt_to_box(call->L, call->context, 1);
  const bool is_batch = box && !box->freed && lt_is_batch(&box->tensor);
  lua_pushboolean(call->L, is_batch && has_one_flag_each(&box->tensor));
  return 1;
}

// For such a batch, or a bool vector: the positions that are true, those that are false, and the
// counts of both.
static int partition(lt_call *call) {
  const lt_tensor *flags = lt_arg_tensor_or_batch(call, 1);
  if (lt_dtype_of(flags) != LT_BOOL || flags->array.ndim != 1) lt_refuse_value(call, 1, "flags");
  lt_tensor *trues = lt_push_result(call);
  lt_tensor *falses = lt_push_result(call);
  lt_check(call, lt_partition(&trues->array, &falses->array, &flags->array));
  lua_pushinteger(call->L, trues->array.shape[0]);
  lua_pushinteger(call->L, falses->array.shape[0]);
  return 4;
}

static bool is_of_this_scope(lt_call *call, const lt_box *batch) {
  return batch->scope == lt_current_scope(call) && !batch->narrowed && !batch->freed;
}

enum { ALIAS, ITSELF_IF_OWN };

// A batch's active examples, as a batch that belongs to this scope. A tensor is given back itself,
// and so, with ITSELF_IF_OWN, is a batch that this scope made.
static int in_scope(lt_call *call) {
  const lt_box *box = lt_to_box(call->L, call->context, 1);
  const bool is_batch = box && lt_is_batch(&box->tensor);
  if (!is_batch || (call->variant == ITSELF_IF_OWN && is_of_this_scope(call, box))) {
    lua_pushvalue(call->L, 1);
    return 1;
  }
  const lt_tensor *b = lt_arg_batch(call, 1);
  lt_tensor *result = lt_push_result(call);
  lt_tensor_share(result, b);
  result->weak = b->weak;
  return 1;
}

// One example. Unlike b[i], it works inside a scope too, which printing needs.
static int example(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  int64_t position;
  lt_check(call, lt_read_position(&position, lt_arg_integer(call, 2), b->sizes->count));
  lt_example_share(lt_push_result(call), b, position);
  return 1;
}

const lt_function lt_control_functions[] = {
    {"set_scope", "[number]", NULL, set_scope, LT_PRIVATE, 0},
    {"take", "b, ids, count", NULL, take, LT_PRIVATE, 0},
    {"rows_at", "b, ids, row", NULL, rows_at, LT_PRIVATE, 0},
    {"merge", "values, ids, count", NULL, assemble, LT_PRIVATE, MERGE},
    {"stack_steps", "values, ids, count", NULL, assemble, LT_PRIVATE, STACK_STEPS},
    {"is_verdict", "[test]", NULL, is_verdict, LT_PRIVATE, 0},
    {"partition", "flags", NULL, partition, LT_PRIVATE, 0},
    {"in_scope", "x", NULL, in_scope, LT_PRIVATE, ALIAS},
    {"result_in_scope", "x", NULL, in_scope, LT_PRIVATE, ITSELF_IF_OWN},
    {"example", "b, i", NULL, example, LT_PRIVATE, 0},
    {0},
};
