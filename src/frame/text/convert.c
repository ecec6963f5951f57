// Numbers are read as they are in a CSV file with plain marks.
#include "frame/text/convert.h"

#include <math.h>

#include "array/walk.h"
#include "base/pool.h"
#include "frame/number.h"
#include "frame/text/maker.h"

typedef struct {
  const lt_table *parts;
  lt_string sep;
} pasting;

// A user may have written any number to the codes, so one with no string counts as a gap.
static inline lt_string string_in_row(const lt_column *column, int64_t row) {
  const int32_t place = ((const int32_t *)column->values.data)[row * column->values.strides[0]];
  const bool has_string = place >= 1 && place <= column->pool.strings.count;
  return lt_string_of_place(&column->pool.strings, has_string ? place : 0);
}

// Both sides have slack, so a short string needs no call. Gives the end of the copy.
static inline char *copy_padded(char *out, lt_string text) {
  if (text.length > LT_TEXT_SLACK)
    memcpy(out, text.bytes, text.length);
  else if (text.length > 0)
    memcpy(out, text.bytes, LT_TEXT_SLACK);
  return out + text.length;
}

static lt_status paste_row(const pasting *job, lt_outlet *outlet, int64_t row) {
  const lt_table *parts = job->parts;
  int64_t size = 0;
  for (int64_t k = 0; k < parts->count; k++) {
    const lt_string part = string_in_row(&parts->columns[k], row);
    if (part.length == 0 && parts->columns[k].is_text) return lt_emit(outlet, part);
    size += (int64_t)(part.length + job->sep.length);
  }
  LT_TRY(lt_reserve_scratch(outlet, size + LT_TEXT_SLACK));
  char *out = outlet->scratch;
  for (int64_t k = 0; k < parts->count; k++) {
    out = copy_padded(out, string_in_row(&parts->columns[k], row));
    for (size_t i = 0; i < job->sep.length; i++) *out++ = job->sep.bytes[i];
  }
  return lt_emit_padded(outlet, (lt_string){outlet->scratch, size - job->sep.length});
}

static lt_status paste_rows(const void *job, lt_outlet *outlet, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; row++) LT_TRY(paste_row(job, outlet, row));
  return LT_OK;
}

lt_status lt_paste(lt_column *result, const lt_table *parts, lt_string sep) {
  return lt_make_text(result, parts->rows, paste_rows, &(pasting){parts, sep});
}

// Each gives false if the text is no value of the dtype.
static bool read_flag(lt_scalar *value, lt_string text) {
  const bool is_true =
      lt_is_word(text.bytes, text.length, "true") || lt_is_word(text.bytes, text.length, "1");
  *value = lt_boolean(is_true);
  return is_true || lt_is_word(text.bytes, text.length, "false") ||
         lt_is_word(text.bytes, text.length, "0");
}

bool lt_read_as(lt_scalar *value, lt_string text, lt_dtype dtype) {
  *value = lt_number(NAN);
  if (text.length == 0) return lt_is_float(dtype);
  text = lt_trimmed(text);
  if (dtype == LT_BOOL) return read_flag(value, text);
  if (lt_is_float(dtype) && lt_is_word(text.bytes, text.length, "nan")) return true;
  const lt_number_form form =
      lt_parse_number(value, text.bytes, text.length, LT_PLAIN_NUMBERS, dtype);
  if (form == LT_NOT_A_NUMBER || !lt_scalar_fits(*value, dtype)) return false;
  // As in 9007199254740993.0, the digits may have been rounded on their way to a double.
  const bool may_be_rounded = form == LT_REAL_NUMBER && fabs(value->as.f) >= 0x1p53;
  return lt_is_float(dtype) || !may_be_rounded;
}

typedef struct {
  const lt_array *numbers;
  bool *is_misfit;
  const lt_strings *strings;
} reading;

static lt_status read_some(const void *argument, int64_t begin, int64_t end) {
  const reading *job = argument;
  const lt_dtype dtype = job->numbers->dtype;
  for (int64_t place = begin; place < end; place++) {
    lt_scalar value;
    const bool fits = lt_read_as(&value, lt_string_of_place(job->strings, place), dtype);
    job->is_misfit[place] = !fits;
    LT_TRY(lt_scalar_store(fits ? value : lt_integer(0), dtype, lt_element(job->numbers, place)));
  }
  return LT_OK;
}

lt_status lt_numbers_of_text(const lt_array *numbers, bool *is_misfit, const lt_strings *strings) {
  const reading job = {numbers, is_misfit, strings};
  return lt_parallel_for(strings->count + 1, lt_grain(16), read_some, &job);
}
