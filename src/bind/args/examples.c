// Measures every example first, and then reads each straight into its place.
#include "bind/args/examples.h"

#include "bind/args/arguments.h"
#include "bind/args/lists.h"
#include "tensor/batch.h"
#include "tensor/labels.h"

enum { BARE = -1 }; // a bare example's first size, until settle_bare replaces it

// A bare {} has no rows, and says nothing of its other dims.
static bool is_bare(lua_State *L, int index) {
  return lua_istable(L, index) && lt_list_length(L, index) == 0;
}

// The shape of the first example that has one.
static lt_shape find_model(lt_call *call, int list, int64_t count, int ndim) {
  lt_shape model = {.ndim = ndim};
  bool found = false;
  for (int64_t i = 1; i <= count && !found; i++) {
    int example = lt_push_item(call->L, list, i);
    found = !is_bare(call->L, example);
    if (found) lt_measure_list(call, example, &model);
    lua_pop(call->L, 1);
  }
  return model;
}

static void unify_names(lt_call *call, lt_shape *model, const lt_shape *shape, int64_t i) {
  for (int d = 0; d < shape->ndim; d++)
    if (!lt_unify(&model->labels[d], shape->labels[d]))
      lt_refuse(call, "dim %d is named \"%s\" in example %" PRId64 ", but \"%s\" before it", d + 1,
                shape->labels[d].name, i + 1, model->labels[d].name);
}

// Records the shape of each example, and gives the dims whose sizes differ. It adds their names to
// the model, and clears `weak` if any example is a tensor.
static lt_dim_set measure(lt_call *call, int list, lt_shape *model, lt_sizes *sizes, bool *weak) {
  lua_State *L = call->L;
  lt_dim_set uneven = 0;
  for (int64_t i = 0; i < sizes->count; i++) {
    int example = lt_push_item(L, list, i + 1);
    lt_shape shape;
    lt_measure_list(call, example, &shape);
    const bool lacks_dims = shape.ndim == 1 && model->ndim > 1 && is_bare(L, example);
    if (lua_type(L, example) == LUA_TUSERDATA) *weak = false;
    lua_pop(L, 1);
    if (lacks_dims) {
      lt_draft_of(sizes, i)[0] = BARE;
      continue;
    }
    if (shape.ndim != model->ndim)
      lt_refuse(call, "example %" PRId64 " has %d dims, but an earlier one has %d", i + 1,
                shape.ndim, model->ndim);
    unify_names(call, model, &shape, i);
    for (int d = 0; d < shape.ndim; d++) {
      lt_draft_of(sizes, i)[d] = shape.sizes[d];
      if (shape.sizes[d] != model->sizes[d]) uneven |= lt_dim_bit(d);
    }
  }
  return uneven;
}

// A bare example has no rows. Its other dims are as in all the other examples, or 0 if they differ.
static void settle_bare(lt_sizes *sizes, const lt_shape *model, lt_dim_set uneven) {
  if (sizes->ndim <= 1) return;
  for (int64_t i = 0; i < sizes->count; i++) {
    int64_t *shape = lt_draft_of(sizes, i);
    if (shape[0] != BARE) continue;
    shape[0] = 0;
    for (int d = 1; d < sizes->ndim; d++) shape[d] = lt_has_dim(uneven, d) ? 0 : model->sizes[d];
  }
}

// Calls the hook that has been pushed, and gives its answer.
static bool hook_agrees(lt_call *call, int arguments) {
  lt_call_back(call, arguments, 1);
  bool agrees = lua_toboolean(call->L, -1);
  lua_pop(call->L, 1);
  return agrees;
}

// Copies the examples from `first` up to `end` into `numbers`, if they hold only numbers.
static bool copy_rows(lt_call *call, int list, int64_t *lengths, int64_t first, int64_t end,
                      double *numbers) {
  lua_State *L = call->L;
  lt_push_stored(L, call->context, LT_HOOK_COPY_ROWS);
  lua_pushvalue(L, list);
  lua_pushinteger(L, first + 1);
  lua_pushinteger(L, end - first);
  lua_pushlightuserdata(L, lengths + first);
  lua_pushlightuserdata(L, numbers);
  return hook_agrees(call, 5);
}

// A few thousand numbers at a time, so that they are converted while they are in the cache.
static bool copy_flat_examples(lt_call *call, int list, const lt_tensor *result) {
  enum { AT_ONCE = 2048 };
  const lt_sizes *sizes = result->sizes;
  double *numbers = lt_scratch(call, AT_ONCE + sizes->largest[0], sizeof *numbers);
  int64_t *lengths = lt_scratch(call, sizes->count, sizeof *lengths);
  for (int64_t i = 0; i < sizes->count; i++) lengths[i] = lt_example_rows(sizes, i);
  int64_t first = 0;
  while (first < sizes->count) {
    const int64_t start = lt_example_start(sizes, first);
    int64_t end = first;
    while (end < sizes->count && lt_example_start(sizes, end) - start < AT_ONCE) end++;
    if (!copy_rows(call, list, lengths, first, end, numbers)) return false;
    char *place = lt_element(&result->array, start);
    const int64_t count = lt_example_start(sizes, end) - start;
    const int64_t stored = lt_store_checked(place, lt_dtype_of(result), numbers, LT_FLOAT64, count);
    if (stored < count) return false;
    first = end;
  }
  return true;
}

// The quick way, for the usual case: flat lists of numbers, read by compiled Lua. On meeting
// anything else it gives up, and leaves the general way to read it or to explain it.
static bool read_flat_examples(lt_call *call, int list, int64_t count, lt_dtype dtype,
                               lt_tensor *result) {
  lua_State *L = call->L;
  if (!lt_push_stored(L, call->context, LT_HOOK_MEASURE_ROWS)) {
    lua_pop(L, 1);
    return false;
  }
  lt_check(call, lt_sizes_new(&result->sizes, count, 1));
  lua_pushvalue(L, list);
  lua_pushinteger(L, count);
  lua_pushlightuserdata(L, result->sizes->drafts);
  if (!hook_agrees(call, 3)) return false;
  lt_check(call, lt_sizes_finish(result->sizes));
  if (dtype == LT_NO_DTYPE) dtype = LT_FLOAT64;
  lt_check(call, lt_batch_allocate(result, dtype, &(lt_label){0}));
  return copy_flat_examples(call, list, result);
}

void lt_read_examples(lt_call *call, int index, lt_dtype dtype, int ndim, lt_tensor *result) {
  int64_t count = lt_begin_list(call, index, "a list of examples", LT_LONGEST_LIST);
  lt_end_list(call);
  lt_shape model = find_model(call, index, count, ndim);
  if (model.ndim == 1 && read_flat_examples(call, index, count, dtype, result)) return;

  lt_tensor_release(result); // whatever the quick way made before it gave up
  lt_check(call, lt_sizes_new(&result->sizes, count, model.ndim));
  result->weak = model.ndim == 0;
  const lt_dim_set uneven = measure(call, index, &model, result->sizes, &result->weak);
  settle_bare(result->sizes, &model, uneven);
  lt_check(call, lt_sizes_finish(result->sizes));

  lt_list_reader reader = lt_list_reader_for(call, dtype);
  do {
    lt_array_release(&result->array);
    lt_check(call, lt_batch_allocate(result, reader.dtype, model.labels));
    for (reader.example = 1; reader.example <= count; reader.example++) {
      lt_array example = lt_example(result, reader.example - 1);
      lt_read_list(&reader, lt_push_item(call->L, index, reader.example), &example);
      lua_pop(call->L, 1);
    }
  } while (lt_read_again(&reader));
}
