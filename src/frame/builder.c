// Values are kept in their own dtype until the end, when it is known whether there are gaps.
#include "frame/builder.h"

#include <math.h>
#include <string.h>

#include "compute/map.h"
#include "frame/time/calendar.h"

static lt_dtype stored_as(const lt_builder *b) { return b->is_text ? LT_INT32 : b->dtype; }

lt_status lt_builder_reserve(lt_builder *b, int64_t count) {
  if (b->data && b->rows + count <= b->capacity) return LT_OK;
  const int64_t capacity = lt_max(2 * b->capacity, b->rows + count);
  LT_TRY(lt_resize(&b->data, b->rows, capacity, lt_dtype_size(stored_as(b))));
  if (b->gaps) LT_TRY(lt_resize(&b->gaps, b->rows, capacity, sizeof *b->gaps));
  b->capacity = capacity;
  return LT_OK;
}

static lt_status start_gaps(lt_builder *b) {
  LT_ALLOC(b->gaps, b->capacity);
  memset(b->gaps, 0, b->rows);
  return LT_OK;
}

static lt_status note_gaps(lt_builder *b, const void *validity, int64_t first, int64_t count) {
  if (!b->gaps) {
    int64_t i = 0;
    while (i < count && lt_is_valid(validity, first + i)) i++;
    if (i == count) return LT_OK;
    LT_TRY(start_gaps(b));
  }
  bool *gaps = b->gaps + b->rows;
  for (int64_t i = 0; i < count; i++) gaps[i] = !lt_is_valid(validity, first + i);
  return LT_OK;
}

lt_status lt_builder_add(lt_builder *b, const void *values, const void *validity, int64_t first,
                         int64_t count) {
  const int64_t size = lt_dtype_size(b->dtype);
  LT_TRY(lt_builder_reserve(b, count));
  if (count > 0)
    memcpy(b->data + b->rows * size, (const char *)values + first * size, count * size);
  if (validity || b->gaps) LT_TRY(note_gaps(b, validity, first, count));
  b->rows += count;
  return LT_OK;
}

lt_status lt_builder_add_text(lt_builder *b, lt_string text) {
  LT_TRY(lt_builder_reserve(b, 1));
  int32_t place = 0;
  if (text.length > 0) {
    place = lt_pool_add(&b->strings, text);
    if (place == 0) return LT_ERROR;
  }
  int32_t *places = (int32_t *)b->data;
  places[b->rows++] = place;
  return LT_OK;
}

lt_status lt_builder_add_time(lt_builder *b, int64_t count, lt_time_unit unit) {
  static const int64_t microseconds_in[] = {[LT_DAYS] = 86400000000,
                                            [LT_SECONDS] = 1000000,
                                            [LT_MILLISECONDS] = 1000,
                                            [LT_MICROSECONDS] = 1};
  int64_t microseconds;
  if (unit == LT_NANOSECONDS) {
    microseconds = count / 1000;
    if (count % 1000 != 0) b->warning = "has nanoseconds, which were cut to whole microseconds";
  } else if (__builtin_mul_overflow(count, microseconds_in[unit], &microseconds)) {
    return lt_fail("a time is too far from 1970 to count in microseconds");
  }
  return lt_builder_add(b, &microseconds, NULL, 0, 1);
}

lt_status lt_builder_add_gap(lt_builder *b) {
  if (b->is_text) return lt_builder_add_text(b, (lt_string){"", 0});
  const lt_cell value = {.u = 0};
  const uint8_t absent = 0;
  return lt_builder_add(b, &value, &absent, 0, 1);
}

static lt_status absorb_text(lt_builder *b, const lt_builder *later) {
  const lt_strings *strings = lt_pool_so_far(&later->strings);
  LT_SCOPED int32_t *new_places = NULL;
  LT_ALLOC(new_places, strings->count + 1);
  new_places[0] = 0;
  for (int64_t k = 0; k < strings->count; k++) {
    new_places[k + 1] = lt_pool_add_padded(&b->strings, lt_strings_at(strings, k));
    if (new_places[k + 1] == 0) return LT_ERROR;
  }
  int32_t *places = (int32_t *)b->data + b->rows;
  for (int64_t i = 0; i < later->rows; i++)
    places[i] = new_places[((const int32_t *)later->data)[i]];
  b->rows += later->rows;
  return LT_OK;
}

lt_status lt_builder_absorb(lt_builder *b, lt_builder *later) {
  const int64_t first = b->rows;
  LT_TRY(lt_builder_reserve(b, later->rows));
  LT_TRY(b->is_text ? absorb_text(b, later) : lt_builder_add(b, later->data, NULL, 0, later->rows));
  if (later->gaps && !b->gaps) LT_TRY(start_gaps(b));
  if (later->gaps) memcpy(b->gaps + first, later->gaps, later->rows);
  if (later->warning) b->warning = later->warning;
  lt_builder_reset(later);
  return LT_OK;
}

// Whether an integer's nearest double is that same integer.
static bool is_exact(lt_scalar integer, double nearest) {
  lt_cell back;
  if (!lt_scalar_fits(lt_number(nearest), integer.dtype)) return false;
  lt_scalar_store(lt_number(nearest), integer.dtype, &back);
  return back.u == integer.as.u;
}

static lt_status check_widened(lt_builder *b, const lt_array *raw, int64_t row) {
  const double nearest = ((const double *)b->finished.values.data)[row];
  const bool is_large = fabs(nearest) >= (double)LT_EXACT_INTEGER_LIMIT; // and so is no gap
  if (!is_large || is_exact(lt_value_at(raw, row), nearest)) return LT_OK;
  if (!b->is_time)
    return lt_fail("it has gaps, which need float64, but that would round %s; read it as text",
                   lt_scalar_text(lt_value_at(raw, row)).chars);
  b->warning =
      "has gaps, so it is float64, which rounds a time centuries away by some microseconds";
  return LT_OK;
}

// For elements of eight bytes.
static void write_in_gaps(char *data, const lt_builder *b, lt_cell gap) {
  uint64_t *cells = (uint64_t *)data;
  const uint8_t *gaps = (const uint8_t *)b->gaps;
  const int64_t rows = b->rows;
  for (int64_t i = 0; i < rows; i++) cells[i] = gaps[i] ? gap.u : cells[i];
}

static lt_status fill_gaps(lt_builder *b) {
  lt_array *values = &b->finished.values;
  lt_array raw = lt_array_over(b->data, b->dtype, 1, &b->rows);
  raw.storage = b->data;
  LT_TRY(lt_array_packed(values, &raw, lt_real_dtype(b->dtype)));
  const bool may_be_rounded = lt_is_integer(b->dtype) && lt_dtype_size(b->dtype) == 8;
  if (values->dtype == LT_FLOAT64) write_in_gaps(values->data, b, (lt_cell){.f = NAN});
  for (int64_t i = 0; values->dtype != LT_FLOAT64 && i < b->rows; i++)
    if (b->gaps[i]) LT_TRY(lt_scalar_store(lt_number(NAN), values->dtype, lt_element(values, i)));
  for (int64_t i = 0; may_be_rounded && i < b->rows; i++) LT_TRY(check_widened(b, &raw, i));
  return LT_OK;
}

lt_status lt_builder_finish(lt_builder *b) {
  lt_column *column = &b->finished;
  if (column->values.storage) return LT_OK;
  LT_TRY(lt_builder_reserve(b, 0));
  if (b->gaps && !b->marks_missing_times) return fill_gaps(b);
  if (b->gaps) write_in_gaps(b->data, b, (lt_cell){.i = LT_NO_TIME});
  column->is_text = b->is_text;
  if (b->is_text) LT_TRY(lt_pool_finish(&b->strings, &column->pool, (int32_t *)b->data, b->rows));
  lt_column_share_values(column, b->data, stored_as(b), b->rows);
  return LT_OK;
}

void lt_builder_reset(lt_builder *b) {
  lt_column_release(&b->finished);
  lt_pool_builder_release(&b->strings);
  lt_release(b->data);
  lt_release(b->gaps);
  *b = (lt_builder){.dtype = b->dtype,
                    .is_text = b->is_text,
                    .is_time = b->is_time,
                    .marks_missing_times = b->marks_missing_times,
                    .warning = b->warning,
                    .has_warned = b->has_warned};
}
