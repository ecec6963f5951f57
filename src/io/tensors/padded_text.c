// utf8proc converts between UTF-8 and code points.
#include "io/tensors/padded_text.h"

#include <utf8proc.h>

#include "compute/map.h"
#include "frame/text/maker.h"
#include "frame/utf8.h"

static lt_string text_in_row(const lt_column *text, int64_t row) {
  return lt_string_of_place(&text->pool.strings, lt_value_at(&text->values, row).as.i);
}

// Gives the count of the code points. With NULL for `codes`, it only counts.
static int64_t decode(lt_string text, int32_t *codes, int64_t room) {
  return utf8proc_decompose((const uint8_t *)text.bytes, (int64_t)text.length, codes, room, 0);
}

lt_status lt_pad_text(lt_array *padded, const lt_column *text, lt_dtype dtype) {
  const int64_t rows = text->values.shape[0];
  int64_t width = 1; // NumPy has no narrower strings
  for (int64_t row = 0; row < rows; row++) {
    const lt_string string = text_in_row(text, row);
    const int64_t length = dtype == LT_UINT8 ? (int64_t)string.length : decode(string, NULL, 0);
    if (length < 0) return lt_fail("row %" PRId64 " is not UTF-8", row + 1);
    if (string.length > 0 && string.bytes[string.length - 1] == '\0')
      return lt_fail("row %" PRId64 " ends in a zero byte, which would be taken for padding",
                     row + 1);
    width = lt_max(width, length);
  }
  LT_TRY(lt_array_new(padded, dtype, 2, (int64_t[]){rows, width}));
  const int64_t row_bytes = width * lt_dtype_size(dtype);
  for (int64_t row = 0; row < rows; row++) {
    const lt_string string = text_in_row(text, row);
    char *out = padded->data + row * row_bytes;
    memset(out, 0, row_bytes);
    if (dtype == LT_UINT8)
      memcpy(out, string.bytes, string.length);
    else
      decode(string, (int32_t *)out, width);
  }
  return LT_OK;
}

static lt_status encode(lt_string *text, lt_outlet *outlet, const int32_t *codes, int64_t count) {
  LT_TRY(lt_reserve_scratch(outlet, LT_LONGEST_CHARACTER * count + 1));
  *text = (lt_string){outlet->scratch, 0};
  for (int64_t k = 0; k < count; k++) {
    const int64_t size = utf8proc_encode_char(codes[k], (uint8_t *)outlet->scratch + text->length);
    if (size == 0) return lt_fail("a string holds a number that is no character");
    text->length += size;
  }
  return LT_OK;
}

static lt_status emit_strings(const void *job, lt_outlet *outlet, int64_t begin, int64_t end) {
  const lt_array *padded = job;
  const int64_t width = padded->shape[padded->ndim - 1];
  for (int64_t row = begin; row < end; row++) {
    lt_string text = {padded->data + row * width * lt_dtype_size(padded->dtype), width};
    if (padded->dtype == LT_UINT32)
      LT_TRY(encode(&text, outlet, (const int32_t *)text.bytes, width));
    while (text.length > 0 && text.bytes[text.length - 1] == '\0') text.length--;
    LT_TRY(lt_emit(outlet, text));
  }
  return LT_OK;
}

lt_status lt_unpad_text(lt_column *text, const lt_array *padded) {
  const bool has_units = padded->dtype == LT_UINT8 || padded->dtype == LT_UINT32;
  if (!has_units || padded->ndim == 0) return lt_fail("it does not hold strings");
  const int64_t count = lt_product(padded->ndim - 1, padded->shape);
  if (count > lt_numel(padded)) return lt_fail("its strings have no width");
  LT_SCOPED_ARRAY lt_array packed = {0};
  LT_TRY(lt_array_packed(&packed, padded, padded->dtype));
  return lt_make_text(text, count, emit_strings, &packed);
}
