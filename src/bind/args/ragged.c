// What would be an error here is left for the plain readers to explain, on some example.
#include "bind/args/ragged.h"

static _Noreturn void give_up(lt_call *call) { lt_leave(call, LT_PER_EXAMPLE); }

const lt_tensor *lt_note_examples(lt_call *call, const lt_tensor *t) {
  if (!lt_is_batch(t)) return t;
  const int64_t count = t->sizes->count;
  if (count == 0 || (call->examples > 0 && count != call->examples)) give_up(call);
  call->examples = count;
  return t;
}

int64_t lt_example_count(lt_call *call) {
  if (call->examples == 0) give_up(call);
  return call->examples;
}

const lt_tensor *lt_arg_ragged(lt_call *call, int index) {
  return lt_note_examples(call, lt_arg_tensor_or_batch(call, index));
}

const lt_tensor *const *lt_arg_ragged_list(lt_call *call, int index, int64_t *count) {
  return lt_arg_list_of(call, index, lt_arg_ragged, count);
}

const lt_tensor *lt_arg_each_scalar(lt_call *call, int index) {
  if (lua_istable(call->L, index)) give_up(call);
  const lt_tensor *value = lt_arg_ragged(call, index);
  if (lt_ndim(value) > 0) give_up(call);
  return value;
}

lt_each lt_arg_each(lt_call *call, int index) {
  if (!lt_arg_is_batch(call, index)) return lt_same_for_each(lt_arg_integer(call, index));
  const lt_tensor *batch = lt_arg_each_scalar(call, index);
  lt_array *numbers = &lt_temporary(call)->array;
  lt_check(call, lt_whole_numbers(numbers, batch));
  return lt_own_for_each((const int64_t *)numbers->data);
}

lt_each lt_arg_each_size(lt_call *call, int index) {
  const lt_each sizes = lt_arg_each(call, index);
  const int64_t count = sizes.own ? call->examples : 1;
  int64_t all_bits = 0;
  for (int64_t i = 0; i < count; i++) all_bits |= lt_each_at(sizes, i);
  if (all_bits < 0) give_up(call);
  return sizes;
}

lt_outline lt_arg_outline(lt_call *call, int index) {
  lt_outline outline;
  outline.ndim = (int)lt_begin_list(call, index, "a list of sizes", LT_MAX_DIMS);
  for (int d = 0; d < outline.ndim; d++) {
    outline.sizes[d] = lt_arg_each_size(call, lt_push_item(call->L, index, d + 1));
    outline.labels[d] = (lt_label){.dynamic = outline.sizes[d].own != NULL};
    lua_pop(call->L, 1);
  }
  lt_end_list(call);
  outline.count = call->examples;
  return outline;
}
