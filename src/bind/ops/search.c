// Searching and counting.
#include "tensor/search.h"

#include "bind/args/arguments.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/call/binding.h"
#include "ragged/count.h"
#include "ragged/mask.h"
#include "ragged/search.h"

static int unique(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  bool with_counts = lt_option_flag(call, "counts", false);
  lt_tensor *values = lt_push_result(call);
  lt_tensor *counts = with_counts ? lt_push_result(call) : NULL;
  lt_check(call, lt_unique_tensor(values, counts, x));
  return with_counts ? 2 : 1;
}

// A search that writes to a target is left to its plan.
static bool is_short_search(lt_call *call, const lt_tensor *x, const lt_tensor *table) {
  return lt_suits_short_search(x, table) && !lt_find_target(call);
}

static int searchsorted(lt_call *call) {
  const lt_tensor *sorted = lt_arg_operand(call, 1);
  const lt_tensor *x = lt_arg_operand_as(call, 2, lt_dtype_to_compare(sorted));
  lt_tie tie = lt_option_is(call, "side", "left", "right") ? LT_TIE_HIGH : LT_TIE_LOW;
  const lt_finding finding = tie == LT_TIE_HIGH ? LT_FIND_PLACE_AFTER : LT_FIND_PLACE_BEFORE;
  if (is_short_search(call, x, sorted))
    return lt_finish(call, lt_search_short(lt_push_result(call), finding, x, sorted));
  return lt_finish(call, lt_searchsorted(lt_push_result(call), sorted, x, tie));
}

static int index_of(lt_call *call) {
  const lt_tensor *keys, *x;
  // Keys in a Lua list take the float dtype of x. Otherwise, Lua numbers in x take the keys'.
  if (lua_istable(call->L, 1)) {
    x = lt_arg_operand(call, 2);
    keys = lt_arg_operand_as(call, 1, lt_dtype_to_compare(x));
  } else {
    keys = lt_arg_operand(call, 1);
    x = lt_arg_operand_as(call, 2, lt_dtype_to_compare(keys));
  }
  bool must_find = !lt_option_is(call, "unknown", "error", "zero");
  lt_check(call, lt_check_vector(keys, "keys"));
  const lt_finding finding = must_find ? LT_FIND_POSITION : LT_FIND_OR_ZERO;
  if (is_short_search(call, x, keys))
    return lt_finish(call, lt_search_short(lt_push_result(call), finding, x, keys));
  return lt_finish(call, lt_look_up_tensor(lt_push_result(call), x, keys, LT_INT64, must_find));
}

static int isin(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  const lt_tensor *values = lt_arg_operand_as(call, 2, lt_dtype_to_compare(x));
  if (is_short_search(call, x, values))
    return lt_finish(call, lt_search_short(lt_push_result(call), LT_FIND_FLAG, x, values));
  return lt_finish(call, lt_look_up_tensor(lt_push_target(call), x, values, LT_BOOL, false));
}

static int nonzero(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  return lt_finish(call, lt_nonzero_tensor(lt_push_result(call), x));
}

static int bincount(lt_call *call) {
  const lt_tensor *ids = lt_arg_tensor(call, 1);
  lt_extent n = lt_arg_extent(call, 2);
  int64_t base = lt_option_base(call);
  return lt_finish(call, lt_bincount_tensor(lt_push_result(call), ids, n, base));
}

static int histogram(lt_call *call) {
  const lt_tensor *x = lt_arg_tensor(call, 1);
  const lt_tensor *bins = lt_arg_tensor(call, 2);
  const lt_tensor *given_edges = NULL;
  lt_extent bin_count = {0};
  if (bins->array.ndim == 0)
    bin_count = lt_arg_extent(call, 2);
  else
    given_edges = bins;
  lt_tensor *counts = lt_push_result(call);
  lt_tensor *edges = lt_push_result(call);
  lt_check(call, lt_histogram_tensor(counts, edges, x, given_edges, bin_count));
  return 2;
}

const lt_function lt_search_functions[] = {
    {"unique", "x", "counts inverse", unique, LT_METHOD, 0},
    {"searchsorted", "sorted, x", "side", searchsorted, LT_METHOD, 0},
    {"index_of", "keys, x", "unknown", index_of, LT_METHOD, 0},
    {"isin", "x, values", "out", isin, LT_METHOD, 0},
    {"isin_", "x, values", "", isin, LT_METHOD | LT_IN_PLACE, 0},
    {"nonzero", "x", "", nonzero, LT_METHOD, 0},
    {"bincount", "ids, n", "base weights", bincount, LT_METHOD, 0},
    {"histogram", "x, bins", "", histogram, LT_METHOD, 0},
    {0},
};

static int unique_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const bool with_counts = lt_option_flag(call, "counts", false);
  lt_tensor *values = lt_push_result(call);
  lt_tensor *counts = with_counts ? lt_push_result(call) : NULL;
  lt_check(call, lt_unique_batch(values, counts, x));
  return with_counts ? 2 : 1;
}

static int nonzero_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  return lt_finish(call, lt_nonzero_batch(lt_push_result(call), x, false));
}

static int bincount_of_batches(lt_call *call) {
  const lt_tensor *ids = lt_arg_ragged(call, 1);
  const lt_each n = lt_arg_each_size(call, 2);
  const int64_t base = lt_option_base(call);
  const int64_t examples = lt_example_count(call);
  return lt_finish(call, lt_bincount_batch(lt_push_result(call), ids, n, base, examples));
}

static int histogram_of_batches(lt_call *call) {
  const lt_tensor *x = lt_arg_ragged(call, 1);
  const lt_tensor *bins = lt_arg_ragged(call, 2);
  const lt_tensor *given_edges = lt_ndim(bins) > 0 ? bins : NULL;
  const lt_each bin_count = given_edges ? lt_same_for_each(0) : lt_arg_each_size(call, 2);
  const int64_t examples = lt_example_count(call);
  lt_tensor *counts = lt_push_result(call);
  lt_tensor *edges = lt_push_result(call);
  lt_check(call, lt_histogram_batch(counts, edges, x, given_edges, bin_count, examples));
  return 2;
}

const lt_batch_function lt_search_batch_functions[] = {
    {"unique", unique_of_batches},
    {"nonzero", nonzero_of_batches},
    {"bincount", bincount_of_batches},
    {"histogram", histogram_of_batches},
    {0},
};
