// The one-hot operations.
#include "tensor/onehot.h"

#include "bind/args/arguments.h"
#include "bind/args/examples.h"
#include "bind/args/options.h"
#include "bind/args/ragged.h"
#include "bind/call/binding.h"
#include "compute/map.h"
#include "ragged/stacked.h"

// A target's dtype is the default, since any dtype holds a one and a zero.
static lt_dtype result_dtype(lt_call *call, lt_dtype otherwise) {
  int out = lt_option(call, "out");
  if (out) otherwise = lt_dtype_of(lt_arg_target(call, out));
  return lt_option_dtype(call, otherwise);
}

// The number of classes is at this position, or for 0 is left to the caller.
static lt_hot_options id_options(lt_call *call, int count_position) {
  lt_hot_options options = {.classes.size = -1};
  options.dtype = result_dtype(call, LT_FLOAT32);
  if (count_position && lt_has_arg(call, count_position))
    options.classes = lt_arg_extent(call, count_position);
  options.base = lt_option_base(call);
  options.skip_unknown = lt_option_is(call, "unknown", "error", "zero");
  options.on = lt_option_scalar(call, "on", lt_number(1));
  options.off = lt_option_scalar(call, "off", lt_number(0));
  options.name = lt_option_name(call);
  return options;
}

static int one_hot(lt_call *call) {
  const lt_tensor *ids = lt_arg_operand(call, 1);
  lt_hot_options options = id_options(call, 2);
  return lt_finish(call, lt_one_hot_tensor(lt_push_target(call), ids, &options));
}

static int multi_hot(lt_call *call) {
  const lt_tensor *ids = lt_arg_operand(call, 1);
  lt_hot_options options = id_options(call, 2);
  return lt_finish(call, lt_multi_hot_tensor(lt_push_target(call), ids, &options));
}

static int segment_one_hot(lt_call *call) {
  const lt_tensor *lens = lt_arg_operand(call, 1);
  const lt_tensor *ids = lt_arg_operand(call, 2);
  lt_hot_options options = id_options(call, 3);
  return lt_finish(call, lt_segment_one_hot_tensor(lt_push_target(call), lens, ids, &options));
}

// Turns argument 2, with a list for each column, into lens and one flat list. It is read as a batch
// of vectors, whose sizes and elements are just those two.
static void join_columns(lt_call *call, const lt_tensor **lens, const lt_tensor **entries) {
  lt_tensor *lists = lt_temporary(call);
  lt_tensor *lengths = lt_temporary(call);
  lt_tensor *flat = lt_temporary(call);
  lt_read_examples(call, 2, LT_NO_DTYPE, 1, lists);
  if (lt_ndim(lists) != 1)
    lt_refuse(call, "give lens and a flat list, or one flat list for each column");
  const lt_array sizes = lt_sizes_of_dim(lists, 0);
  lt_check(call, lt_array_clone(&lengths->array, &sizes, LT_INT64));
  lt_array_share(&flat->array, &lists->array);
  *lens = lengths;
  *entries = flat;
}

// Whether the call is (x, lens, entries), rather than (x, one list for each column).
static bool gives_lens(lt_call *call) {
  lua_State *L = call->L;
  const bool lists_numbers = lua_istable(L, 2) && lua_type(L, lt_push_item(L, 2, 1)) == LUA_TNUMBER;
  // An empty list of entries looks like a table of options.
  return lt_has_arg(call, 3) || (lists_numbers && call->options == 3);
}

enum { MATCHES, BUCKETS };

static int columns_one_hot(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  const lt_tensor *lens;
  const lt_tensor *entries;
  if (gives_lens(call)) {
    lens = lt_arg_operand(call, 2);
    entries = lt_arg_operand(call, 3);
  } else {
    join_columns(call, &lens, &entries);
  }
  lt_hot_options options = {.dtype = result_dtype(call, LT_FLOAT32),
                            .skip_unknown = lt_option_is(call, "nan", "error", "zero")};
  return lt_finish(call, lt_columns_one_hot_tensor(lt_push_target(call), x, lens, entries,
                                                   call->variant == BUCKETS, &options));
}

static int bucketize(lt_call *call) {
  const lt_tensor *x = lt_arg_operand(call, 1);
  const lt_tensor *bounds = lt_arg_operand(call, 2);
  lt_tie tie = lt_option_is(call, "closed", "right", "left") ? LT_TIE_HIGH : LT_TIE_LOW;
  lt_dtype dtype = result_dtype(call, LT_INT64);
  return lt_finish(call, lt_bucketize_tensor(lt_push_target(call), x, bounds, tie, dtype));
}

#define ID_OPTIONS "dtype out base unknown"

const lt_function lt_onehot_functions[] = {
    {"one_hot", "ids, [n]", ID_OPTIONS " on off name", one_hot, LT_METHOD, 0},
    {"multi_hot", "ids, n", ID_OPTIONS, multi_hot, LT_METHOD, 0},
    {"segment_one_hot", "lens, ids, n", ID_OPTIONS, segment_one_hot, LT_METHOD, 0},
    {"batch_one_hot", "x, lens, [vals]", "dtype out", columns_one_hot, LT_METHOD, MATCHES},
    {"batch_bucket_one_hot", "x, lens, [bounds]", "dtype out nan", columns_one_hot, LT_METHOD,
     BUCKETS},
    {"bucketize", "x, bounds", "dtype out closed", bucketize, LT_METHOD, 0},
    {0},
};

// For a number of classes that differs between the examples.
static int one_hot_of_batches(lt_call *call) {
  if (lt_option(call, "out")) lt_leave(call, LT_PER_EXAMPLE);
  const lt_tensor *ids = lt_arg_ragged(call, 1);
  const bool has_classes = lt_has_arg(call, 2);
  const lt_each classes = has_classes ? lt_arg_each_size(call, 2) : lt_same_for_each(0);
  const lt_hot_options options = id_options(call, 0);
  const int64_t examples = lt_example_count(call);
  lt_tensor *result = lt_push_result(call);
  return lt_finish(
      call, lt_one_hot_batch(result, ids, has_classes ? &classes : NULL, &options, examples));
}

const lt_batch_function lt_onehot_batch_functions[] = {
    {"one_hot", one_hot_of_batches},
    {0},
};
