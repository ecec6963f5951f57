// Measures every example first, and then reads each straight into its place.
#include "bind/examples.h"

#include <string.h>

#include "bind/arguments.h"
#include "bind/lists.h"
#include "tensor/batch.h"
#include "tensor/labels.h"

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

// A bare example gets the size -1, for settle_bare to replace. Gives the dims whose sizes differ.
static lt_dim_set measure(lt_call *call, int list, lt_shape *model, lt_sizes *sizes, bool *weak) {
  lua_State *L = call->L;
  lt_dim_set uneven = 0;
  for (int64_t i = 0; i < sizes->count; i++, lua_pop(L, 1)) {
    int example = lt_push_item(L, list, i + 1);
    lt_shape shape;
    lt_measure_list(call, example, &shape);
    if (shape.ndim == 1 && model->ndim > 1 && is_bare(L, example)) {
      *lt_example_shape(sizes, i) = -1;
      continue;
    }
    if (shape.ndim != model->ndim)
      lt_refuse(call, "example %" PRId64 " has %d dims, but an earlier one has %d", i + 1,
                shape.ndim, model->ndim);
    unify_names(call, model, &shape, i);
    *weak = *weak && lua_type(L, example) != LUA_TUSERDATA;
    for (int d = 0; d < shape.ndim; d++) {
      lt_example_shape(sizes, i)[d] = shape.sizes[d];
      if (shape.sizes[d] != model->sizes[d]) uneven |= lt_dim_bit(d);
    }
  }
  return uneven;
}

static void settle_bare(lt_sizes *sizes, const lt_shape *model, lt_dim_set uneven) {
  for (int64_t i = 0; sizes->ndim > 1 && i < sizes->count; i++) {
    int64_t *shape = lt_example_shape(sizes, i);
    if (shape[0] >= 0) continue;
    for (int d = 0; d < sizes->ndim; d++)
      shape[d] = d == 0 || lt_has_dim(uneven, d) ? 0 : model->sizes[d];
  }
}

void lt_read_examples(lt_call *call, int index, lt_dtype dtype, int ndim, lt_tensor *result) {
  int64_t count = lt_begin_list(call, index, "a list of examples", LT_LONGEST_LIST);
  lt_end_list(call);
  lt_shape model = find_model(call, index, count, ndim);
  lt_check(call, lt_sizes_new(&result->sizes, count, model.ndim));
  result->weak = model.ndim == 0;
  settle_bare(result->sizes, &model, measure(call, index, &model, result->sizes, &result->weak));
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
