// Lists the traits that a call may depend on.
#include "bind/call/alike.h"

#include "bind/call/handles.h"
#include "bind/call/holdings.h"
#include "compute/map.h"

// Values are alike if they have the same bits.
static void add_value_trait(lt_call *call, lt_traits *traits, const lt_tensor *scalars) {
  lt_array *wide = &lt_temporary(call)->array;
  const lt_dtype dtype = lt_dtype_of(scalars);
  lt_check(call,
           lt_array_packed(wide, &scalars->array, dtype == LT_BOOL ? LT_INT64 : lt_widest(dtype)));
  lt_add_trait(traits, lt_own_for_each((const int64_t *)wide->data));
}

static bool find_traits(lt_call *call, lt_traits *traits, const lt_found_batches *found) {
  const bool goes_by_shapes = lt_has_flag(call->entry, LT_VIEWS | LT_OF_SHAPE);
  for (int k = 0; k < found->count; k++)
    if (lt_ndim(found->batches[k]) > 0 && !goes_by_shapes) return false;
  for (int k = 0; k < found->count; k++) {
    const lt_tensor *batch = found->batches[k];
    const bool is_subject = goes_by_shapes && k == 0 && found->first_is_batch;
    if (is_subject || lt_ndim(batch) > 0)
      lt_add_shape_traits(traits, batch);
    else
      add_value_trait(call, traits, batch);
  }
  return true;
}

bool lt_group_alike(lt_call *call, lt_groups *groups, const lt_found_batches *found) {
  static int64_t first_example = 0;
  const int64_t count = found->batches[0]->sizes->count;
  if (count == 0 || found->count > LT_MOST_ALIKE_BATCHES || found->has_function) return false;
  if (lt_has_flag(call->entry, LT_EFFECTS) || call->context->takes_examples_singly) return false;
  lt_traits traits = {0};
  if (!find_traits(call, &traits, found)) return false;
  *groups = (lt_groups){.count = 1, .first = &first_example};
  if (traits.count == 0) return true;
  lt_handle *holder = lt_temporary_handle(call);
  const lt_status status = lt_find_groups(groups, &traits, 0, count);
  holder->block = groups->of; // even after a failure
  lt_check(call, status);
  return true;
}
