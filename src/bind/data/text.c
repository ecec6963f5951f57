// Work on each string of a pool. A result has an entry for each place, from 0 for a gap. Text comes
// back as a pool and places, and tokens as those after a count for each place.
#include "bind/args/arguments.h"
#include "bind/call/binding.h"
#include "bind/data/columns.h"
#include "frame/text/characters.h"
#include "frame/text/convert.h"
#include "frame/text/numerals.h"
#include "frame/text/pattern.h"

static const lt_strings *arg_strings(lt_call *call) { return &lt_arg_pool(call, 1)->strings; }

static lt_string arg_text(lt_call *call, int index) {
  lt_string text;
  text.bytes = lt_arg_string(call, index, &text.length);
  return text;
}

static void release_pattern(void *pattern) { lt_pattern_release(pattern); }

static const lt_pattern *arg_pattern(lt_call *call, int index) {
  lt_pattern *pattern = lt_scratch_object(call, &(lt_pattern){0}, sizeof *pattern, release_pattern);
  lt_check(call, lt_pattern_compile(pattern, arg_text(call, index)));
  return pattern;
}

enum { TO_LOWER, TO_UPPER };

static int change_case(lt_call *call) {
  lt_column *result = lt_scratch_column(call);
  const bool to_upper = call->variant == TO_UPPER;
  return lt_return_text(call, result, lt_change_case(result, arg_strings(call), to_upper));
}

static int strip(lt_call *call) {
  lt_column *result = lt_scratch_column(call);
  return lt_return_text(call, result, lt_strip(result, arg_strings(call)));
}

static int count_characters(lt_call *call) {
  const lt_strings *strings = arg_strings(call);
  double *counts = lt_push_vector(call, LT_FLOAT64, strings->count + 1);
  return lt_finish(call, lt_count_characters(counts, strings));
}

static int split(lt_call *call) {
  const lt_strings *strings = arg_strings(call);
  const lt_string sep = arg_text(call, 2);
  if (sep.length == 0)
    lt_refuse(call, "sep must not be empty; for each character, use tokens \".\"");
  lt_column *pieces = lt_scratch_column(call);
  int64_t *counts = lt_push_vector(call, LT_INT64, strings->count + 1);
  return 1 + lt_return_text(call, pieces, lt_split(pieces, counts, strings, sep));
}

static int find_pattern(lt_call *call) {
  const lt_strings *strings = arg_strings(call);
  const lt_pattern *pattern = arg_pattern(call, 2);
  bool *is_found = lt_push_vector(call, LT_BOOL, strings->count + 1);
  return lt_finish(call, lt_find_pattern(is_found, strings, pattern));
}

static int extract(lt_call *call) {
  const lt_pattern *pattern = arg_pattern(call, 2);
  lt_column *result = lt_scratch_column(call);
  return lt_return_text(call, result, lt_extract(result, arg_strings(call), pattern));
}

static int replace(lt_call *call) {
  const lt_pattern *pattern = arg_pattern(call, 2);
  const lt_string with = arg_text(call, 3);
  lt_column *result = lt_scratch_column(call);
  return lt_return_text(call, result, lt_replace(result, arg_strings(call), pattern, with));
}

static int find_matches(lt_call *call) {
  const lt_strings *strings = arg_strings(call);
  const lt_pattern *pattern = arg_pattern(call, 2);
  lt_column *matches = lt_scratch_column(call);
  int64_t *counts = lt_push_vector(call, LT_INT64, strings->count + 1);
  return 1 + lt_return_text(call, matches, lt_find_matches(matches, counts, strings, pattern));
}

// Gives the numbers, and whether each string is a misfit.
static int numbers_of_text(lt_call *call) {
  const lt_strings *strings = arg_strings(call);
  const lt_dtype dtype = lt_arg_dtype(call, 2);
  lt_array *numbers = &lt_push_result(call)->array;
  lt_check(call, lt_vector_new(numbers, dtype, strings->count + 1));
  bool *is_misfit = lt_push_vector(call, LT_BOOL, strings->count + 1);
  lt_check(call, lt_numbers_of_text(numbers, is_misfit, strings));
  return 2;
}

// The results of these two have an entry for each row.
static int text_of_numbers(lt_call *call) {
  const lt_array *numbers = &lt_arg_tensor(call, 1)->array;
  lt_column *result = lt_scratch_column(call);
  return lt_return_text(call, result, lt_text_of_numbers(result, numbers));
}

static int paste(lt_call *call) {
  const lt_table parts = lt_arg_table(call, 1);
  const lt_string sep = arg_text(call, 4);
  lt_column *result = lt_scratch_column(call);
  return lt_return_text(call, result, lt_paste(result, &parts, sep));
}

const lt_function lt_text_functions[] = {
    {"lower_strings", "pool", NULL, change_case, LT_PRIVATE, TO_LOWER},
    {"upper_strings", "pool", NULL, change_case, LT_PRIVATE, TO_UPPER},
    {"strip_strings", "pool", NULL, strip, LT_PRIVATE, 0},
    {"count_characters", "pool", NULL, count_characters, LT_PRIVATE, 0},
    {"split_strings", "pool, sep", NULL, split, LT_PRIVATE, 0},
    {"find_pattern", "pool, pattern", NULL, find_pattern, LT_PRIVATE, 0},
    {"extract_pattern", "pool, pattern", NULL, extract, LT_PRIVATE, 0},
    {"replace_pattern", "pool, pattern, with", NULL, replace, LT_PRIVATE, 0},
    {"find_matches", "pool, pattern", NULL, find_matches, LT_PRIVATE, 0},
    {"numbers_of_text", "pool, dtype", NULL, numbers_of_text, LT_PRIVATE, 0},
    {"text_of_numbers", "numbers", NULL, text_of_numbers, LT_PRIVATE, 0},
    {"paste_columns", "names, vectors, pools, sep", NULL, paste, LT_PRIVATE, 0},
    {0},
};
