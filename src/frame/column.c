// Building a column from runs of values that may have gaps.
#include "frame/column.h"

#include <math.h>
#include <string.h>

#include "compute/map.h"
#include "frame/utf8.h"

bool lt_levels_are_utf8(const lt_column *column) {
  for (int64_t k = 0; k < column->level_count; k++)
    if (!lt_is_utf8(column->levels[k].bytes, column->levels[k].length)) return false;
  return true;
}

static lt_dtype stored_as(const lt_builder *b) { return b->is_text ? LT_INT32 : b->dtype; }

static lt_status make_room(lt_builder *b, int64_t count) {
  if (b->data && b->rows + count <= b->capacity) return LT_OK;
  int64_t capacity = lt_max(2 * b->capacity, b->rows + count);
  LT_TRY(lt_resize(&b->data, b->rows, capacity, lt_dtype_size(stored_as(b))));
  if (!b->is_text) LT_TRY(lt_resize(&b->gaps, b->rows, capacity, sizeof *b->gaps));
  b->capacity = capacity;
  return LT_OK;
}

lt_status lt_builder_add(lt_builder *b, const void *values, const void *validity, int64_t first,
                         int64_t count) {
  const int64_t size = lt_dtype_size(b->dtype);
  LT_TRY(make_room(b, count));
  if (count > 0)
    memcpy(b->data + b->rows * size, (const char *)values + first * size, count * size);
  for (int64_t i = 0; i < count; i++)
    b->has_gaps |= b->gaps[b->rows + i] = !lt_is_valid(validity, first + i);
  b->rows += count;
  return LT_OK;
}

lt_status lt_builder_add_text(lt_builder *b, lt_string text) {
  LT_TRY(make_room(b, 1));
  int32_t code =
      text.length ? lt_dictionary_add_unpadded(&b->dictionary, text.bytes, text.length) : 0;
  ((int32_t *)b->data)[b->rows++] = code;
  return text.length && !code ? LT_ERROR : LT_OK;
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

// Whether an integer's nearest double is that same integer.
static bool is_exact(lt_scalar integer, double nearest) {
  lt_cell back;
  if (!lt_scalar_fits(lt_number(nearest), integer.dtype)) return false;
  lt_scalar_store(lt_number(nearest), integer.dtype, &back);
  return back.u == integer.as.u;
}

static lt_status check_widened(lt_builder *b, const lt_array *raw, int64_t row) {
  const double nearest = ((const double *)b->values.data)[row];
  if (fabs(nearest) < 0x1p53 || is_exact(lt_value_at(raw, row), nearest)) return LT_OK;
  if (!b->is_time)
    return lt_fail("it has gaps, which need float64, but that would round %s",
                   lt_scalar_text(lt_value_at(raw, row)).chars);
  b->warning =
      "has gaps, so it is float64, which rounds a time centuries away by some microseconds";
  return LT_OK;
}

static lt_status fill_gaps(lt_builder *b, const lt_array *raw) {
  LT_TRY(lt_array_packed(&b->values, raw, lt_real_dtype(b->dtype)));
  for (int64_t i = 0; i < b->rows; i++) {
    if (b->gaps[i])
      LT_TRY(lt_scalar_store(lt_number(NAN), b->values.dtype, lt_element(&b->values, i)));
    else if (lt_is_integer(b->dtype))
      LT_TRY(check_widened(b, raw, i));
  }
  return LT_OK;
}

lt_status lt_builder_finish(lt_builder *b) {
  if (b->values.storage) return LT_OK;
  LT_TRY(make_room(b, 0));
  lt_array raw = lt_array_over(b->data, stored_as(b), 1, &b->rows);
  raw.storage = b->data;
  if (b->has_gaps) return fill_gaps(b, &raw);
  lt_array_share(&b->values, &raw);
  return lt_dictionary_sort(&b->dictionary, raw.storage, b->rows);
}

void lt_builder_reset(lt_builder *b) {
  lt_array_release(&b->values);
  lt_dictionary_release(&b->dictionary);
  lt_release(b->data);
  lt_release(b->gaps);
  *b = (lt_builder){.dtype = b->dtype,
                    .is_text = b->is_text,
                    .is_time = b->is_time,
                    .warning = b->warning,
                    .has_warned = b->has_warned};
}
