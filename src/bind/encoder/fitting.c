// What fitting an encoder must ask of the rules that will run it.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/call/values.h"
#include "bind/data/columns.h"
#include "bind/encoder/description.h"
#include "bind/encoder/feature.h"
#include "compute/map.h"
#include "frame/text/maker.h"
#include "kernel/kernel.h"

typedef struct {
  lt_field_rules rules;
  lt_feature_input input;
  int64_t *lengths;
} listing;

static lt_status emit_category(void *outlet, lt_string category) {
  return lt_emit(outlet, category);
}

static lt_status list_some(const void *argument, lt_outlet *outlet, int64_t begin, int64_t end) {
  static const lt_string_index none_known = {0};
  const listing *job = argument;
  for (int64_t k = begin; k < end; k++) {
    const int64_t before = outlet->count;
    const lt_field field = lt_field_of(&job->input, k + 1);
    LT_TRY(lt_each_category(&job->rules, &none_known, field, emit_category, outlet));
    job->lengths[k] = outlet->count - before;
  }
  return LT_OK;
}

// Gives how many categories each of some levels has, and then the pool and the places of them all.
// A level with no category gives a gap.
static int list_categories(lt_call *call) {
  listing job = {.rules = lt_arg_field_rules(call, 1)};
  lt_read_levels(call, 2, &job.input);
  job.lengths = lt_push_vector(call, LT_INT64, job.input.level_count);
  lt_column *categories = lt_scratch_column(call);
  return 1 + lt_return_text(call, categories,
                            lt_make_text(categories, job.input.level_count, list_some, &job));
}

static const lt_array *arg_packed(lt_call *call, int index, lt_dtype dtype) {
  lt_array *packed = &lt_temporary(call)->array;
  lt_check(call, lt_array_packed(packed, &lt_arg_tensor(call, index)->array, dtype));
  return packed;
}

// Lists of codes come end to end, and each stands for a count of rows. For each code from 0, this
// gives the rows that have it, and how often it occurs in them.
static int tally_lists(lt_call *call) {
  const lt_array *codes = arg_packed(call, 1, LT_INT32);
  const lt_array *lengths = arg_packed(call, 2, LT_INT64);
  const lt_array *weights = arg_packed(call, 3, LT_INT64);
  const int64_t size = lt_arg_extent(call, 4).size + 1;
  if (lt_numel(weights) != lt_numel(lengths)) lt_refuse(call, "each list needs a count of rows");
  int64_t *rows = memset(lt_push_vector(call, LT_INT64, size), 0, size * sizeof *rows);
  int64_t *times = memset(lt_push_vector(call, LT_INT64, size), 0, size * sizeof *times);
  int64_t *latest_list =
      memset(lt_scratch(call, size, sizeof *latest_list), -1, size * sizeof *latest_list);
  const int64_t count = lt_numel(codes);
  int64_t next = 0;
  for (int64_t list = 0; list < lt_numel(lengths); list++) {
    const int64_t weight = ((const int64_t *)weights->data)[list];
    const int64_t end = next + lt_min(((const int64_t *)lengths->data)[list], count - next);
    for (; next < end; next++) {
      const int32_t code = ((const int32_t *)codes->data)[next];
      if (code < 0 || code >= size) lt_refuse(call, "a code is out of range");
      rows[code] += latest_list[code] == list ? 0 : weight;
      times[code] += weight;
      latest_list[code] = list;
    }
  }
  return 2;
}

// Numeric categories as a vector: int64 if that holds them all, and otherwise float64.
static int category_numbers(lt_call *call) {
  const lt_strings *texts = &lt_arg_pool(call, 1)->strings;
  const int64_t count = texts->count;
  const lt_missing no_tokens = {0};
  const lt_field_rules rules = {
      .precision = LT_FLOAT64, .marks = LT_PLAIN_NUMBERS, .missing = &no_tokens};
  lt_scalar *numbers = lt_scratch(call, count, sizeof *numbers);
  lt_dtype dtype = LT_INT64;
  for (int64_t k = 0; k < count; k++) {
    const lt_field field = {.text = lt_strings_at(texts, k)};
    lt_check(call, lt_field_number(&numbers[k], &rules, field));
    if (numbers[k].dtype != LT_INT64) dtype = LT_FLOAT64;
  }
  lt_array *result = &lt_push_result(call)->array;
  lt_check(call, lt_vector_new(result, dtype, count));
  for (int64_t k = 0; k < count; k++) lt_scalar_store(numbers[k], dtype, lt_element(result, k));
  return 1;
}

// The numbers that the missing tokens of some rules stand for.
static int missing_numbers(lt_call *call) {
  const lt_missing *missing = lt_arg_field_rules(call, 1).missing;
  lt_array numbers = lt_array_over(missing->numbers, LT_FLOAT64, 1, &missing->number_count);
  lt_push_nested(call, &numbers);
  return 1;
}

// For fitting, which must see the values that the fitted encoder will compute.
static int portable_log1p(lt_call *call) {
  const lt_array *x = &lt_arg_tensor(call, 1)->array;
  lt_array *result = &lt_push_result(call)->array;
  lt_check(call, lt_array_clone(result, x, LT_FLOAT64));
  lt_kernels.portable[LT_OP_log1p](result->data, (const void *[]){result->data}, lt_numel(result));
  return 1;
}

// The shortest text that reads back as x in a float dtype.
static int number_text(lt_call *call) {
  const lt_dtype dtype = lt_has_arg(call, 2) ? lt_arg_dtype(call, 2) : LT_FLOAT64;
  const double x = lt_arg_number(call, 1) + 0.0; // the sum makes -0 into 0
  lua_pushstring(call->L, lt_number_text(x, lt_real_dtype(dtype)).chars);
  return 1;
}

const lt_function lt_fitting_functions[] = {
    {"list_categories", "rules, levels", NULL, list_categories, LT_PRIVATE, 0},
    {"category_numbers", "categories", NULL, category_numbers, LT_PRIVATE, 0},
    {"missing_numbers", "rules", NULL, missing_numbers, LT_PRIVATE, 0},
    {"portable_log1p", "x", NULL, portable_log1p, LT_PRIVATE, 0},
    {"number_text", "x, [dtype]", NULL, number_text, LT_PRIVATE, 0},
    {"tally_lists", "codes, lengths, rows, level_count", NULL, tally_lists, LT_PRIVATE, 0},
    {0},
};
