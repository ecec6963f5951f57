// Batches as lists: constructors, padding and packing, and brackets.
#include "tensor/batch.h"

#include "bind/args/arguments.h"
#include "bind/args/examples.h"
#include "bind/args/index_spec.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/call/binding.h"
#include "bind/call/scope.h"
#include "bind/ops/batch.h"
#include "compute/pick/ids.h"
#include "ragged/index.h"
#include "tensor/padding.h"

static lt_dim_set arg_dynamic_dims(lt_call *call, int index, int ndim) {
  int count = (int)lt_begin_list(call, index, "a list of booleans", LT_MAX_DIMS);
  if (count != ndim)
    lt_refuse(call, "dims has %d entries, but an example has %d dims", count, ndim);
  lt_dim_set dims = 0;
  for (int d = 0; d < count; d++) {
    if (lt_arg_flag(call, lt_push_item(call->L, index, d + 1))) dims |= lt_dim_bit(d);
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  return dims;
}

// The rank that the options imply, for examples that show none.
static int implied_rank(lt_call *call) {
  int list = lt_option(call, "dims");
  if (!list) list = lt_option(call, "names");
  if (!list || !lua_istable(call->L, list)) return 1;
  return (int)lt_min(lt_list_length(call->L, list), LT_MAX_DIMS);
}

// Unless the options say otherwise, the first dim of listed examples is dynamic, and so is any
// other whose sizes differ.
static lt_dim_set usual_dynamic_dims(const lt_tensor *b) {
  if (lt_ndim(b) == 0) return 0;
  return lt_dim_bit(0) | b->sizes->uneven;
}

static int batch(lt_call *call) {
  lt_dtype dtype = lt_option_dtype(call, LT_NO_DTYPE);
  lt_tensor *result = lt_push_result(call);
  int top = lua_gettop(call->L);
  lt_dim_set dims = 0;
  if (lt_arg_box(call, 1)) {
    const lt_tensor *x = lt_arg_tensor(call, 1);
    if (dtype == LT_NO_DTYPE) dtype = lt_dtype_of(x);
    lt_check(call, lt_batch_from_rows(result, x, dtype));
  } else {
    lt_read_examples(call, 1, dtype, implied_rank(call), result);
    dims = usual_dynamic_dims(result);
  }
  int given = lt_option(call, "dims");
  if (given) dims = arg_dynamic_dims(call, given, lt_ndim(result));
  lt_apply_names_option(call, result);
  lua_settop(call->L, top);
  return lt_finish(call, lt_set_dynamic_dims(result, dims));
}

static int batch_from_padded(lt_call *call) {
  const lt_tensor *data = lt_arg_tensor(call, 1);
  const lt_tensor *mask = lt_arg_tensor(call, 2);
  if (data->array.ndim == 0) lt_refuse(call, "data must have a first dim for its examples");
  lt_dim_set dims = arg_dynamic_dims(call, 3, data->array.ndim - 1);
  return lt_finish(call, lt_batch_from_padded(lt_push_result(call), data, mask, dims));
}

static int batch_from_packed(lt_call *call) {
  const lt_tensor *values = lt_arg_tensor(call, 1);
  const lt_tensor *lens = lt_arg_tensor(call, 2);
  return lt_finish(call, lt_batch_from_packed(lt_push_result(call), values, lens));
}

static int batch_from_sizes(lt_call *call) {
  const lt_tensor *data = lt_arg_tensor(call, 1);
  const lt_tensor *sizes = lt_arg_tensor(call, 2);
  lt_tensor *result = lt_push_result(call);
  lt_check(call, lt_batch_from_sizes(result, data, sizes));
  result->weak = lt_ndim(result) == 0; // as T.batch of a vector is
  lt_dim_set dims = arg_dynamic_dims(call, 3, lt_ndim(result));
  return lt_finish(call, lt_set_dynamic_dims(result, dims));
}

static int examples(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  int list = lt_push_list(call->L, b->sizes->count);
  for (int64_t i = 0; i < b->sizes->count; i++) {
    lt_tensor *example = lt_push_result(call);
    lt_example_share(example, b, i);
    example->weak = false;
    lt_set_item(call->L, list, i + 1);
  }
  return 1;
}

static int padded(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  lt_padding padding = {.length = -1, .multiple_of = 1};
  int length = lt_option(call, "length");
  if (length) padding.length = lt_arg_extent(call, length).size;
  int multiple = lt_option(call, "multiple_of");
  if (multiple) padding.multiple_of = lt_arg_integer(call, multiple);
  if (padding.multiple_of < 1) lt_refuse_value(call, multiple, "at least 1");
  padding.value = lt_option_scalar(call, "value", lt_number(0));
  padding.left = lt_option_is(call, "side", "right", "left");
  lt_tensor *data = lt_push_result(call);
  lt_tensor *mask = lt_push_result(call);
  lt_check(call, lt_batch_padded(data, mask, b, padding));
  return 2;
}

static int packed(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  lt_tensor *values = lt_push_result(call);
  lt_tensor *lens = lt_push_result(call);
  lt_check(call, lt_batch_packed(values, lens, b));
  return 2;
}

static int truncate_rows(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  lt_extent n = lt_arg_extent(call, 2);
  bool last = lt_option_is(call, "keep", "first", "last");
  if (x->array.ndim == 0) lt_refuse(call, "a scalar has no rows");
  lt_range rows = {.from = 1, .to = n.size, .step = 1, .varies = n.varies};
  if (last && n.size > 0) {
    rows.from = -n.size;
    rows.to = -1;
  }
  lt_index spec = {.entries = {{.kind = LT_INDEX_RANGE, .range = rows}}};
  return lt_finish(call, lt_index_get(lt_push_result(call), x, &spec));
}

static _Noreturn void refuse_indexing_examples(lt_call *call) {
  lt_refuse(call, "brackets on a batch choose examples; to index each example, use slice");
}

// Brackets on a batch have one entry, which may stand in a table of its own.
static lt_index_entry arg_list_entry(lt_call *call) {
  lt_refuse_in_scope(call, "slice or select in place of brackets");
  int index = 2;
  if (lua_istable(call->L, index)) {
    if (lt_list_length(call->L, index) != 1) refuse_indexing_examples(call);
    lt_begin_list(call, index, "one position, range or tensor", 1); // refuses any other key
    lt_end_list(call);
    index = lt_push_item(call->L, index, 1);
  }
  const lt_box *box = lt_arg_box(call, index);
  if (!box || !lt_is_batch(&box->tensor)) return lt_arg_index_entry(call, index);
  if (lt_ndim(&box->tensor) > 0) refuse_indexing_examples(call);
  // A batch of scalars, such as b:size(1):gt(2), serves as a vector of picks.
  lt_tensor *picks = lt_temporary(call);
  lt_array_share(&picks->array, &box->tensor.array);
  return (lt_index_entry){.kind = LT_INDEX_PICK, .picks = picks};
}

// The positions, from 0, of the examples that an entry chooses.
static const int64_t *chosen_examples(lt_call *call, const lt_tensor *b, lt_index_entry entry,
                                      int64_t *count) {
  if (entry.kind == LT_INDEX_PICK)
    return lt_arg_positions(call, entry.picks, b->sizes->count, count);
  int64_t first;
  int64_t step = 1;
  if (entry.kind == LT_INDEX_AT) {
    lt_check(call, lt_read_position(&first, entry.position, b->sizes->count));
    *count = 1;
  } else {
    *count = lt_resolve_range(entry.range, b->sizes->count, &first);
    step = entry.range.step;
  }
  int64_t *positions = lt_scratch(call, *count, sizeof *positions);
  for (int64_t i = 0; i < *count; i++) positions[i] = first + i * step;
  return positions;
}

int lt_index_batch(lt_call *call, const lt_tensor *b) {
  lt_index_entry entry = arg_list_entry(call);
  int64_t count;
  const int64_t *positions = chosen_examples(call, b, entry, &count);
  lt_tensor *result = lt_push_result(call);
  if (entry.kind == LT_INDEX_AT) {
    lt_example_share(result, b, positions[0]);
    result->weak = result->array.ndim == 0;
    return 1;
  }
  if (entry.kind == LT_INDEX_RANGE && entry.range.step == 1) {
    int64_t first = count > 0 ? positions[0] : 0;
    return lt_finish(call, lt_batch_range(result, b, first, count));
  }
  return lt_finish(call, lt_batch_take(result, b, positions, count));
}

void lt_assign_to_batch(lt_call *call, const lt_tensor *b) {
  int64_t count;
  const int64_t *positions = chosen_examples(call, b, arg_list_entry(call), &count);
  const lt_tensor *value = lt_arg_operand_as(call, 3, lt_dtype_of(b));
  lt_check(call, lt_batch_put(b, positions, count, value));
}

const lt_function lt_batch_functions[] = {
    {"batch", "list", "dims dtype names", batch, LT_ON_LISTS, 0},
    {"batch_from_padded", "data, mask, dims", "", batch_from_padded, LT_ON_LISTS, 0},
    {"batch_from_packed", "values, lens", "", batch_from_packed, LT_ON_LISTS, 0},
    {"batch_from_sizes", "data, sizes, dims", NULL, batch_from_sizes, LT_PRIVATE, 0},
    {"examples", "b", NULL, examples, LT_METHOD | LT_ON_LISTS, 0},
    {"padded", "b", "value side length multiple_of", padded, LT_METHOD | LT_ON_LISTS, 0},
    {"packed", "b", "", packed, LT_METHOD | LT_ON_LISTS, 0},
    {"truncate", "b, n", "keep", truncate_rows, LT_METHOD | LT_VIEWS, 0},
    {0},
};

// The last n rows are those from -n to -1, unless n is 0.
static lt_range last_rows(lt_call *call, lt_each n) {
  if (!n.own) return (lt_range){.from = -n.same, .to = n.same > 0 ? -1 : 0, .step = 1};
  const int64_t examples = lt_example_count(call);
  int64_t *ends = lt_scratch(call, 2 * examples, sizeof *ends);
  for (int64_t i = 0; i < examples; i++) {
    ends[i] = -lt_each_at(n, i);
    ends[examples + i] = ends[i] < 0 ? -1 : 0;
  }
  return (lt_range){.step = 1, .varies = true, .own_from = ends, .own_to = ends + examples};
}

static int truncate_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const lt_each n = lt_arg_each_size(call, 2);
  if (lt_ndim(x) == 0) lt_leave(call, LT_PER_EXAMPLE);
  lt_range rows = {.from = 1, .to = n.same, .step = 1, .varies = n.own, .own_to = n.own};
  if (lt_option_is(call, "keep", "first", "last")) rows = last_rows(call, n);
  const lt_index spec = {.entries = {{.kind = LT_INDEX_RANGE, .range = rows}}};
  const int64_t examples = lt_example_count(call);
  return lt_finish(
      call, lt_index_batch_get(lt_push_result(call), x, &spec, examples, lt_timing_of(call)));
}

const lt_batch_function lt_batch_batch_functions[] = {
    {"truncate", truncate_batches},
    {0},
};
