// Building a column from runs of values that may have gaps.
#include "frame/column.h"

#include <math.h>
#include <string.h>

#include "compute/map.h"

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

static lt_status fill_gaps(lt_builder *b, const lt_array *raw) {
  LT_TRY(lt_array_packed(&b->values, raw, lt_real_dtype(b->dtype)));
  for (int64_t i = 0; i < b->rows; i++) {
    if (b->gaps[i]) {
      LT_TRY(lt_scalar_store(lt_number(NAN), b->values.dtype, lt_element(&b->values, i)));
    } else if (lt_is_integer(b->dtype) && fabs(((double *)b->values.data)[i]) >= 0x1p53) {
      return lt_fail("it has gaps, which need float64, but that would round %s",
                     lt_scalar_text(lt_value_at(raw, i)).chars);
    }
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
  *b = (lt_builder){b->dtype, .is_text = b->is_text};
}
