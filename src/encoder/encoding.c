// Builds the tables from codes to slots, and takes groups of rows through every feature.
#include "encoder/encoding.h"

#include <math.h>

#include "kernel/kernel.h"

lt_status lt_blame_feature(const lt_feature *feature, int64_t row) {
  if (row <= 0) return lt_fail("column %s: %s", feature->name.chars, lt_message());
  return lt_fail("row %" PRId64 ", column %s: %s", row, feature->name.chars, lt_message());
}

static lt_status blame(const lt_encoding *e, int64_t k, int64_t row) {
  return lt_blame_feature(&e->encoder->features[k], e->first_row ? e->first_row + row : 0);
}

static lt_field field_of(const lt_feature_input *input, int64_t code) {
  return code ? input->levels[code - 1] : LT_MISSING_FIELD;
}

// The most slots that a field can have.
static int64_t room_for(const lt_feature *feature, lt_field field) {
  int64_t count = 1;
  if (feature->kind == LT_FEATURE_MULTI_HOT) lt_find_slots(feature, field, NULL, &count);
  return count;
}

static int64_t table_size(const lt_feature *feature, const lt_feature_input *input) {
  if (!lt_reads_categories(feature)) return 0;
  int64_t size = input->level_count + 1;
  for (int64_t code = 0; feature->kind == LT_FEATURE_MULTI_HOT && code <= input->level_count;
       code++)
    size += 1 + room_for(feature, field_of(input, code));
  return size;
}

// A level that is refused is an error only if some row has it. Gives the most marks of any level.
static int64_t fill_table(const lt_encoding *e, int64_t k) {
  const lt_feature *feature = &e->encoder->features[k];
  const lt_feature_input *input = &e->inputs[k];
  int64_t *table = e->tables + e->table_starts[k], *run = table + input->level_count + 1, most = 1;
  table[0] = feature->missing_slot;
  const bool has_runs = feature->kind == LT_FEATURE_MULTI_HOT;
  for (int64_t code = !has_runs, count; code <= input->level_count; code++) {
    if (lt_find_slots(feature, field_of(input, code), has_runs ? run + 1 : table + code, &count)) {
      table[code] = LT_REFUSED;
    } else if (has_runs) {
      table[code] = run - e->tables;
      most = lt_max(most, *run = count);
      run += 1 + count;
    }
  }
  return most;
}

lt_status lt_encoding_start(lt_encoding *e) {
  const lt_encoder *encoder = e->encoder;
  int64_t size = 0;
  for (int64_t k = 0; k < encoder->count; k++)
    size += table_size(&encoder->features[k], &e->inputs[k]);
  LT_ALLOC(e->table_starts, encoder->count + size);
  e->tables = e->table_starts + encoder->count;
  for (int64_t k = 0, start = 0; k < encoder->count; k++) {
    e->table_starts[k] = start;
    start += table_size(&encoder->features[k], &e->inputs[k]);
    e->most_marks += lt_reads_categories(&encoder->features[k]) ? fill_table(e, k) : 1;
  }
  return LT_OK;
}

static void read_input(const lt_feature_input *input, int64_t row, int64_t n, lt_dtype dtype,
                       void *out) {
  lt_cell packed[LT_FEATURE_GROUP];
  const char *from = input->data + row * input->step * lt_dtype_size(input->dtype);
  // There are more columns than the processor can follow by itself.
  lt_prefetch(from + n * lt_dtype_size(input->dtype), n * lt_dtype_size(input->dtype));
  if (input->step != 1) {
    lt_kernels.move[input->dtype]((lt_grid){packed, 0, 1}, (lt_grid){(char *)from, 0, input->step},
                                  1, n);
    from = (const char *)packed;
  }
  lt_kernels.cast[input->dtype][dtype](out, from, n);
}

// A value that rounds to an infinity in the output is as bad as one that came so.
static lt_status check_range(lt_dtype dtype, const double *values, int64_t n, int64_t *at) {
  const double surely_fits = dtype == LT_FLOAT16 ? 65504 : 1e38;
  for (*at = lt_all_within(values, n, surely_fits) ? n : 0; *at < n; ++*at)
    if (isinf(lt_rounded_to(dtype, values[*at])))
      return lt_fail(
          "it gives %s, which is too large for %s; keep it in range with the step's min and max",
          lt_scalar_text(lt_number(values[*at])).chars, lt_dtype_name(dtype));
  return LT_OK;
}

static lt_status encode_numbers(const lt_encoding *e, int64_t k, int64_t row, int64_t n,
                                lt_cell *cells) {
  const lt_feature *feature = &e->encoder->features[k];
  const lt_dtype precision = feature->rules.precision;
  double x[LT_FEATURE_GROUP];
  read_input(&e->inputs[k], row, n, precision, precision == LT_FLOAT64 ? (void *)x : cells);
  if (precision != LT_FLOAT64) lt_kernels.cast[precision][LT_FLOAT64](x, cells, n);
  int64_t at;
  lt_status status = feature->kind == LT_FEATURE_NUMBER
                         ? lt_scale_numbers(feature, &cells->f, x, n, &at)
                         : lt_find_buckets(feature, &cells->i, x, n, &at);
  if (status == LT_OK && feature->kind == LT_FEATURE_NUMBER)
    status = check_range(e->dtype, &cells->f, n, &at);
  return status == LT_OK ? LT_OK : blame(e, k, row + at);
}

// Looks the level up again, this time for the message.
static lt_status refuse_code(const lt_encoding *e, int64_t k, int64_t row, int64_t code) {
  const lt_feature *feature = &e->encoder->features[k];
  if (code < 0 || code > e->inputs[k].level_count) {
    lt_set_message("its code %" PRId64 " stands for no level", code);
    return blame(e, k, row);
  }
  const lt_field field = field_of(&e->inputs[k], code);
  LT_SCOPED int64_t *slots = NULL;
  LT_ALLOC(slots, room_for(feature, field));
  lt_find_slots(feature, field, slots, &(int64_t){0});
  return blame(e, k, row);
}

static lt_status encode_categories(const lt_encoding *e, int64_t k, int64_t row, int64_t n,
                                   lt_cell *restrict cells) {
  const lt_feature *feature = &e->encoder->features[k];
  const int64_t *table = e->tables + e->table_starts[k];
  const uint64_t last = e->inputs[k].level_count;
  int64_t codes[LT_FEATURE_GROUP];
  read_input(&e->inputs[k], row, n, LT_INT64, codes);
  for (int64_t i = 0; i < n; i++)
    if ((uint64_t)codes[i] > last || (cells[i].i = table[codes[i]]) == LT_REFUSED)
      return refuse_code(e, k, row + i, codes[i]);
  for (int64_t i = 0; feature->kind == LT_FEATURE_ID && i < n; i++)
    cells[i].f = (double)(cells[i].i + feature->base);
  return LT_OK;
}

lt_status lt_encode_group(const lt_encoding *e, int64_t row, int64_t n, lt_cell *cells) {
  for (int64_t k = 0; k < e->encoder->count; k++, cells += n)
    LT_TRY(lt_reads_categories(&e->encoder->features[k]) ? encode_categories(e, k, row, n, cells)
                                                         : encode_numbers(e, k, row, n, cells));
  return LT_OK;
}
