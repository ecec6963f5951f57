// Builds the tables from codes to slots, and takes groups of rows through every feature.
#include "encoder/encoding.h"

#include <math.h>

#include "base/pool.h"
#include "kernel/kernel.h"

lt_status lt_blame_feature(const lt_feature *feature, int64_t row) {
  if (row <= 0) return lt_fail("column %s: %s", feature->name.chars, lt_message());
  return lt_fail("row %" PRId64 ", column %s: %s", row, feature->name.chars, lt_message());
}

// `row` counts from 0, among the encoding's own.
static lt_status blame(const lt_encoding *encoding, const lt_feature *feature, int64_t row) {
  const bool is_record = encoding->first_row == 0;
  return lt_blame_feature(feature, is_record ? 0 : encoding->first_row + row);
}

// With any lists that follow it.
static int64_t table_size(const lt_feature *feature, const lt_feature_input *input) {
  if (!lt_reads_categories(feature)) return 0;
  const int64_t code_count = input->level_count + 1;
  if (!lt_gives(feature, LT_GIVES_SLOTS)) return code_count;
  int64_t size = code_count;
  for (int64_t code = 0; code < code_count; code++)
    size += 1 + lt_most_slots(feature, lt_field_of(input, code));
  return size;
}

typedef struct {
  int64_t *table;
  const lt_feature *feature;
  const lt_feature_input *input;
} table_job;

// A level that is refused is only marked so, since it is no error unless some row has it.
static lt_status find_slots_of_levels(const void *argument, int64_t begin, int64_t end) {
  const table_job *job = argument;
  for (int64_t code = begin + 1; code <= end; code++)
    if (lt_find_slot(job->feature, lt_field_of(job->input, code), &job->table[code]) != LT_OK)
      job->table[code] = LT_REFUSED;
  return LT_OK;
}

static void fill_table_of_slots(int64_t *table, const lt_feature *feature,
                                const lt_feature_input *input) {
  enum { LEVELS_PER_TASK = 4096 };
  const table_job job = {table, feature, input};
  table[0] = feature->missing_slot;
  if (input->level_count <= LEVELS_PER_TASK) // as for a record, where each call counts
    find_slots_of_levels(&job, 0, input->level_count);
  else
    lt_parallel_run(input->level_count, LEVELS_PER_TASK, find_slots_of_levels, &job);
}

// The same for a feature that gives several slots. Gives the most that any code has, or at least 1.
static int64_t fill_table_of_lists(int64_t *tables, int64_t start, const lt_feature *feature,
                                   const lt_feature_input *input) {
  int64_t *table = tables + start;
  int64_t next_list = start + input->level_count + 1;
  int64_t longest = 1;
  for (int64_t code = 0; code <= input->level_count; code++) {
    int64_t *list = tables + next_list;
    int64_t count;
    if (lt_find_slots(feature, lt_field_of(input, code), list + 1, &count) != LT_OK) {
      table[code] = LT_REFUSED;
      continue;
    }
    list[0] = count;
    table[code] = next_list;
    next_list += 1 + count;
    longest = lt_max(longest, count);
  }
  return longest;
}

lt_status lt_encoding_start(lt_encoding *encoding) {
  const lt_encoder *encoder = encoding->encoder;
  int64_t size = 0;
  for (int64_t k = 0; k < encoder->count; k++)
    size += table_size(&encoder->features[k], &encoding->inputs[k]);
  // One allocation serves both, since a single record pays for each.
  LT_ALLOC(encoding->table_starts, encoder->count + size);
  encoding->tables = encoding->table_starts + encoder->count;

  int64_t start = 0;
  for (int64_t k = 0; k < encoder->count; k++) {
    const lt_feature *feature = &encoder->features[k];
    const lt_feature_input *input = &encoding->inputs[k];
    int64_t marks = 1;
    if (lt_gives(feature, LT_GIVES_SLOTS))
      marks = fill_table_of_lists(encoding->tables, start, feature, input);
    else if (lt_reads_categories(feature))
      fill_table_of_slots(encoding->tables + start, feature, input);
    encoding->most_marks += marks;
    encoding->table_starts[k] = start;
    start += table_size(feature, input);
  }
  return LT_OK;
}

// Casts `n` rows of the input, at most a group, to `dtype`.
static void read_input(const lt_feature_input *input, int64_t row, int64_t n, lt_dtype dtype,
                       void *out) {
  const int64_t element_size = lt_dtype_size(input->dtype);
  const char *from = input->data + row * input->step * element_size;
  // Ask for the next group, since the processor cannot follow so many columns by itself.
  lt_prefetch(from + n * element_size, n * element_size);
  lt_cell packed[LT_FEATURE_GROUP];
  if (input->step != 1) {
    lt_kernels.move[input->dtype]((lt_grid){packed, 0, 1}, (lt_grid){(char *)from, 0, input->step},
                                  1, n);
    from = (const char *)packed;
  }
  lt_kernels.cast[input->dtype][dtype](out, from, n);
}

// Reads numbers as doubles, rounded to the precision that their column was fitted in.
static void read_numbers(const lt_feature_input *input, int64_t row, int64_t n, lt_dtype precision,
                         double *x) {
  if (precision == LT_FLOAT64) {
    read_input(input, row, n, LT_FLOAT64, x);
    return;
  }
  lt_cell rounded[LT_FEATURE_GROUP];
  read_input(input, row, n, precision, rounded);
  lt_kernels.cast[precision][LT_FLOAT64](x, rounded, n);
}

// Refuses a value that would round to an infinity in the output, and sets `refused` to its place.
static lt_status check_range(lt_dtype dtype, const double *values, int64_t n, int64_t *refused) {
  const double largest_float16 = 65504;
  const double fits_other_floats = 1e38;
  if (lt_all_within(values, n, dtype == LT_FLOAT16 ? largest_float16 : fits_other_floats))
    return LT_OK;
  for (int64_t i = 0; i < n; i++) {
    if (!isinf(lt_rounded_to(dtype, values[i]))) continue;
    *refused = i;
    return lt_fail(
        "it gives %s, which is too large for %s; keep it in range with the step's min and max",
        lt_scalar_text(lt_number(values[i])).chars, lt_dtype_name(dtype));
  }
  return LT_OK;
}

static lt_status encode_numbers(const lt_encoding *encoding, int64_t k, int64_t row, int64_t n,
                                lt_cell *cells) {
  const lt_feature *feature = &encoding->encoder->features[k];
  double x[LT_FEATURE_GROUP];
  read_numbers(&encoding->inputs[k], row, n, feature->rules.precision, x);
  int64_t refused;
  lt_status status = feature->kind->from_numbers(feature, cells, x, n, &refused);
  if (status == LT_OK && lt_gives(feature, LT_GIVES_VALUE))
    status = check_range(encoding->dtype, &cells->f, n, &refused);
  if (status != LT_OK) return blame(encoding, feature, row + refused);
  return LT_OK;
}

static lt_status refuse_code(const lt_encoding *encoding, int64_t k, int64_t row, int64_t code) {
  const lt_feature *feature = &encoding->encoder->features[k];
  const lt_feature_input *input = &encoding->inputs[k];
  if (code < 0 || code > input->level_count) {
    lt_set_message("its code %" PRId64 " stands for no level", code);
    return blame(encoding, feature, row);
  }
  // The table does not say why a level was refused, so look it up again to set the message.
  const lt_field field = lt_field_of(input, code);
  LT_SCOPED int64_t *slots = NULL;
  LT_ALLOC(slots, lt_most_slots(feature, field));
  int64_t count;
  lt_find_slots(feature, field, slots, &count);
  return blame(encoding, feature, row);
}

static lt_status encode_categories(const lt_encoding *encoding, int64_t k, int64_t row, int64_t n,
                                   lt_cell *restrict cells) {
  const lt_feature *feature = &encoding->encoder->features[k];
  const int64_t *table = encoding->tables + encoding->table_starts[k];
  const uint64_t last_code = encoding->inputs[k].level_count;
  int64_t codes[LT_FEATURE_GROUP];
  read_input(&encoding->inputs[k], row, n, LT_INT64, codes);
  for (int64_t i = 0; i < n; i++) {
    const uint64_t code = codes[i]; // unsigned, so that a negative one is too large
    if (code > last_code || table[code] == LT_REFUSED)
      return refuse_code(encoding, k, row + i, codes[i]);
    cells[i].i = table[code];
  }
  if (lt_gives(feature, LT_GIVES_VALUE)) feature->kind->slots_to_values(feature, cells, n);
  return LT_OK;
}

lt_status lt_encode_group(const lt_encoding *encoding, int64_t row, int64_t n, lt_cell *cells) {
  const lt_encoder *encoder = encoding->encoder;
  for (int64_t k = 0; k < encoder->count; k++) {
    if (lt_reads_categories(&encoder->features[k]))
      LT_TRY(encode_categories(encoding, k, row, n, cells + k * n));
    else
      LT_TRY(encode_numbers(encoding, k, row, n, cells + k * n));
  }
  return LT_OK;
}
