// Builds the tables from codes to slots, and takes groups of rows through every feature.
#include "encoder/encoding.h"

#include <math.h>
#include <string.h>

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

typedef struct {
  int64_t *table;
  const lt_feature *feature;
  const lt_feature_input *input;
  lt_slot_lists *blocks;
  int64_t first_block; // the feature's own
} table_job;

// A level that is refused is only marked so, since it is no error unless some row has it.
static lt_status find_slots_of_levels(const void *argument, int64_t begin, int64_t end) {
  const table_job *job = argument;
  const lt_strings *strings = job->input->strings;
  for (int64_t code = begin + 1; code <= end; code++) {
    if (strings && (code - 1) % LT_MOST_PREFETCHED == 0)
      lt_index_prefetch(&job->feature->categories, strings, code - 1,
                        lt_min(LT_MOST_PREFETCHED, end - code + 1));
    if (lt_find_slot(job->feature, lt_field_of(job->input, code), &job->table[code]) != LT_OK)
      job->table[code] = LT_REFUSED;
  }
  return LT_OK;
}

static void fill_table_of_slots(const table_job *job) {
  enum { LEVELS_PER_TASK = 4096 };
  job->table[0] = job->feature->missing_slot;
  if (job->input->level_count <= LEVELS_PER_TASK) // as for a record, where each call counts
    find_slots_of_levels(job, 0, job->input->level_count);
  else
    lt_parallel_run(job->input->level_count, LEVELS_PER_TASK, find_slots_of_levels, job);
}

enum { LISTS_IN_A_BLOCK = 256 };

static int64_t blocks_for(const lt_encoding *encoding, int64_t k) {
  if (!lt_gives_lists(&encoding->encoder->features[k])) return 0;
  return lt_ceil_div(encoding->inputs[k].level_count + 1, LISTS_IN_A_BLOCK);
}

// The block is on this thread's stack meanwhile, so that it shares no cache line with another's.
static lt_status fill_block(const void *argument, int64_t begin, int64_t end) {
  const table_job *job = argument;
  const int64_t block = job->first_block + begin / LISTS_IN_A_BLOCK;
  lt_slot_lists lists = {0};
  for (int64_t code = begin; code < end; code++) {
    job->table[code] = block << LT_BITS_WITHIN_BLOCK | lists.count;
    if (lt_add_slot_list(&lists, job->feature, lt_field_of(job->input, code)) != LT_OK)
      job->table[code] = LT_REFUSED;
  }
  job->blocks[block] = lists;
  return LT_OK;
}

static lt_status fill_table_of_lists(lt_encoding *encoding, const table_job *job) {
  const int64_t codes = job->input->level_count + 1;
  LT_TRY(lt_parallel_for(codes, LISTS_IN_A_BLOCK, fill_block, job));
  int64_t longest = 0;
  for (int64_t code = 0; code < codes; code++) {
    const lt_cell place = {.i = job->table[code]};
    if (place.i != LT_REFUSED) longest = lt_max(longest, lt_slots_in(encoding, place).count);
  }
  encoding->most_marks += longest;
  return LT_OK;
}

static int64_t table_size(const lt_encoding *encoding, int64_t k) {
  return lt_reads_categories(&encoding->encoder->features[k]) ? encoding->inputs[k].level_count + 1
                                                              : 0;
}

static lt_status allocate_tables(lt_encoding *encoding) {
  const int64_t count = encoding->encoder->count;
  int64_t size = 0, block_count = 0;
  for (int64_t k = 0; k < count; k++) {
    size += table_size(encoding, k);
    block_count += blocks_for(encoding, k);
  }
  // One allocation serves both, since a single record pays for each.
  LT_ALLOC(encoding->table_starts, count + size);
  encoding->tables = encoding->table_starts + count;
  if (block_count == 0) return LT_OK;
  LT_ALLOC(encoding->blocks, block_count);
  memset(encoding->blocks, 0, block_count * sizeof *encoding->blocks);
  encoding->block_count = block_count;
  return LT_OK;
}

lt_status lt_encoding_start(lt_encoding *encoding) {
  const lt_encoder *encoder = encoding->encoder;
  LT_TRY(allocate_tables(encoding));
  encoding->most_marks = encoder->count;
  table_job job = {.table = encoding->tables, .blocks = encoding->blocks};
  for (int64_t k = 0; k < encoder->count; k++) {
    job.feature = &encoder->features[k];
    job.input = &encoding->inputs[k];
    if (lt_gives_lists(job.feature))
      LT_TRY(fill_table_of_lists(encoding, &job));
    else if (lt_reads_categories(job.feature))
      fill_table_of_slots(&job);
    encoding->table_starts[k] = job.table - encoding->tables;
    job.table += table_size(encoding, k);
    job.first_block += blocks_for(encoding, k);
  }
  return LT_OK;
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
  lt_read_numbers(&encoding->inputs[k], row, n, feature->rules.precision, x);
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
  lt_slot_lists lists = {0};
  if (lt_add_slot_list(&lists, feature, lt_field_of(input, code)) == LT_OK)
    lt_set_message(LT_NO_MEMORY " to read it");
  lt_release(lists.cells);
  return blame(encoding, feature, row);
}

static lt_status encode_categories(const lt_encoding *encoding, int64_t k, int64_t row, int64_t n,
                                   lt_cell *restrict cells) {
  const lt_feature *feature = &encoding->encoder->features[k];
  const int64_t *table = encoding->tables + encoding->table_starts[k];
  const uint64_t last_code = encoding->inputs[k].level_count;
  int64_t codes[LT_FEATURE_GROUP];
  lt_read_input(&encoding->inputs[k], row, n, LT_INT64, codes);
  for (int64_t i = 0; i < n; i++) {
    const uint64_t code = codes[i]; // unsigned, so that a negative one is too large
    if (code > last_code || table[code] == LT_REFUSED)
      return refuse_code(encoding, k, row + i, codes[i]);
    cells[i].i = table[code];
  }
  if (!feature->kind->slots_to_values) return LT_OK;
  feature->kind->slots_to_values(feature, cells, n);
  int64_t refused;
  const bool may_be_large = feature->values.data && lt_gives(feature, LT_GIVES_VALUE);
  if (may_be_large && check_range(encoding->dtype, &cells->f, n, &refused) != LT_OK)
    return blame(encoding, feature, row + refused);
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
