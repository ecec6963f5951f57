// The C half of groups and joins. Only lua/lutensor/frame sees their ids and places, so those are
// not checked.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/pools.h"
#include "compute/map.h"
#include "frame/keys/compound.h"
#include "frame/keys/grouping.h"
#include "frame/keys/pairing.h"
#include "frame/places.h"
#include "tensor/labels.h"

static lt_keys arg_keys(lt_call *call, int index) {
  int64_t count;
  const lt_tensor *const *vectors = lt_arg_tensors(call, index, &count);
  const lt_array **columns = lt_scratch(call, count, sizeof(const lt_array *));
  for (int64_t k = 0; k < count; k++) columns[k] = &vectors[k]->array;
  return (lt_keys){columns, count};
}

static void release_numbering(void *numbering) { lt_numbering_release(numbering); }

static lt_numbering *new_numbering(lt_call *call) {
  return lt_scratch_object(call, &(lt_numbering){0}, sizeof(lt_numbering), release_numbering);
}

static void push_shared(lt_call *call, const lt_array *array) {
  lt_array_share(&lt_push_result(call)->array, array);
}

// Gives the ids and the first rows, and then what it found of any keys that are sought.
static int number_keys(lt_call *call) {
  const lt_keys keys = arg_keys(call, 1);
  const lt_keys sought = lt_has_arg(call, 2) ? arg_keys(call, 2) : (lt_keys){0};
  lt_numbering *numbering = new_numbering(call);
  lt_array *found = &lt_temporary(call)->array;
  lt_check(call, lt_number_keys(numbering, keys, found, sought));
  push_shared(call, &numbering->ids);
  push_shared(call, &numbering->firsts);
  if (sought.count == 0) return 2;
  push_shared(call, found);
  return 3;
}

// For each place from 0, a number that just the equal strings share. That of a gap is 0.
static int number_strings(lt_call *call) {
  const lt_strings *strings = &lt_arg_pool(call, 1)->strings;
  const lt_runs runs = {.count = strings->count, .starts = strings->offsets};
  lt_numbering *numbering = new_numbering(call);
  lt_check(call, lt_number_runs(numbering, strings->bytes, 1, &runs));
  int32_t *numbers = lt_push_vector(call, LT_INT32, strings->count + 1);
  numbers[0] = 0;
  memcpy(numbers + 1, numbering->ids.data, strings->count * sizeof *numbers);
  return 1;
}

// For each example of a batch of integers, a number that just the equal examples share.
static int number_lists(lt_call *call) {
  const lt_tensor *b = lt_arg_batch(call, 1);
  lt_numbering *numbering = new_numbering(call);
  const int64_t size = lt_dtype_size(lt_dtype_of(b));
  lt_check(call, lt_number_runs(numbering, b->array.data, size, &b->sizes->runs));
  push_shared(call, &numbering->ids);
  return 1;
}

// Gives the places, and a batch that has the lengths of the groups.
static int arrange_groups(lt_call *call) {
  lt_array *ids = &lt_temporary(call)->array;
  lt_check(call, lt_array_packed(ids, &lt_arg_tensor(call, 1)->array, LT_INT32));
  const int64_t count = lt_arg_integer(call, 2);
  lt_array *places = &lt_push_result(call)->array;
  lt_tensor *model = lt_push_result(call);
  lt_check(call, lt_arrange_groups(places, &model->sizes, ids, count));
  lt_array_share(&model->array, places);
  lt_check(call, lt_set_labels(model, &(lt_label){.dynamic = true}));
  return 2;
}

static int place_rows(lt_call *call) {
  const lt_array *values = &lt_arg_tensor(call, 1)->array;
  const lt_array *places = &lt_arg_tensor(call, 2)->array;
  return lt_finish(call, lt_place_rows(&lt_push_result(call)->array, values, places));
}

static int look_up(lt_call *call) {
  const lt_array *values = &lt_arg_tensor(call, 1)->array;
  const lt_array *places = &lt_arg_tensor(call, 2)->array;
  return lt_finish(call, lt_values_at_places(&lt_push_result(call)->array, values, places));
}

static int pair_rows(lt_call *call) {
  const lt_tensor *by_key = lt_arg_batch(call, 1);
  lt_array *keys = &lt_temporary(call)->array;
  lt_check(call, lt_array_packed(keys, &lt_arg_tensor(call, 2)->array, LT_INT32));
  lt_array *left_rows = &lt_push_result(call)->array;
  lt_array *right_rows = &lt_push_result(call)->array;
  lt_check(call, lt_pair_rows(left_rows, right_rows, by_key, keys));
  return 2;
}

// A batch with the form of another, which shares a vector of values; by default, that batch's own.
static int repack(lt_call *call) {
  const lt_tensor *model = lt_arg_batch(call, 1);
  const lt_array *values = lt_has_arg(call, 2) ? &lt_arg_tensor(call, 2)->array : &model->array;
  lt_tensor *result = lt_push_result(call);
  result->sizes = lt_retain(model->sizes);
  lt_check(call, lt_array_packed(&result->array, values, values->dtype));
  return lt_finish(call, lt_set_labels(result, lt_shape_of(model).labels));
}

const lt_function lt_key_functions[] = {
    {"number_keys", "keys, [sought]", NULL, number_keys, LT_PRIVATE, 0},
    {"number_strings", "pool", NULL, number_strings, LT_PRIVATE, 0},
    {"number_lists", "b", NULL, number_lists, LT_PRIVATE, 0},
    {"arrange_groups", "ids, count", NULL, arrange_groups, LT_PRIVATE, 0},
    {"place_rows", "values, places", NULL, place_rows, LT_PRIVATE, 0},
    {"look_up", "values, places", NULL, look_up, LT_PRIVATE, 0},
    {"pair_rows", "by_key, keys", NULL, pair_rows, LT_PRIVATE, 0},
    {"repack", "model, [values]", NULL, repack, LT_PRIVATE, 0},
    {0},
};
