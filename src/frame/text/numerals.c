// A number is spelt backwards, from the middle of an lt_numeral, so that the text has slack after
// it.
#include "frame/text/numerals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "compute/map.h"
#include "frame/text/maker.h"
#include "frame/text/shortest.h"

// Each of these writes what comes before `end`, and gives its start.

static inline char *put_pair(char *end, uint64_t pair) {
  static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                              "25262728293031323334353637383940414243444546474849"
                              "50515253545556575859606162636465666768697071727374"
                              "75767778798081828384858687888990919293949596979899";
  memcpy(end - 2, &pairs[2 * pair], 2);
  return end - 2;
}

static inline char *put_whole(char *end, uint64_t n) {
  for (; n >= 100; n /= 100) end = put_pair(end, n % 100);
  return put_pair(end, n) + (n < 10);
}

// The last `decimals` digits go after a point.
static inline char *put_with_point(char *end, uint64_t digits, int decimals) {
  for (; decimals >= 2; decimals -= 2, digits /= 100) end = put_pair(end, digits % 100);
  if (decimals == 1) {
    *--end = (char)('0' + digits % 10);
    digits /= 10;
  }
  *--end = '.';
  return put_whole(end, digits);
}

static char *put_scientific(char *end, lt_decimal x) {
  const int decimals = (int)(end - put_whole(end, x.digits)) - 1;
  const int exponent = x.exponent + decimals;
  end = abs(exponent) < 100 ? put_pair(end, abs(exponent)) : put_whole(end, abs(exponent));
  *--end = exponent < 0 ? '-' : '+';
  *--end = 'e';
  return decimals == 0 ? put_whole(end, x.digits) : put_with_point(end, x.digits, decimals);
}

static lt_string with_sign(char *start, const char *end, bool is_negative) {
  start[-1] = '-';
  start -= is_negative;
  return (lt_string){start, end - start};
}

static lt_string spell_phrase(lt_numeral *c, const char *phrase) {
  return (lt_string){c->chars, snprintf(c->chars, LT_LONGEST_NUMERAL, "%s", phrase)};
}

lt_string lt_spell_real(lt_numeral *c, double x, lt_dtype dtype) {
  if (isnan(x)) return (lt_string){c->chars, 0};
  char *end = c->chars + LT_LONGEST_NUMERAL;
  const double size = fabs(x);
  if (size < 0x1p63 && (double)(int64_t)size == size)
    return with_sign(put_whole(end, (int64_t)size), end, x < 0);
  const bool is_long_integer = size >= 0x1p63 && size < 1e20;
  if (is_long_integer || isinf(x) || lt_dtype_size(dtype) == 2) {
    const lt_phrase text = lt_number_text(x, dtype);
    return spell_phrase(c, text.chars);
  }
  const bool is_single = dtype == LT_FLOAT32;
  const lt_decimal d = is_single ? lt_shortest_of_float((float)size) : lt_shortest_of_double(size);
  const bool is_plain = size >= (is_single ? 1e-4F : 1e-4) && size < 1e20;
  char *start = is_plain ? put_with_point(end, d.digits, -d.exponent) : put_scientific(end, d);
  return with_sign(start, end, x < 0);
}

lt_string lt_spell_integer(lt_numeral *c, lt_scalar integer) {
  if (integer.dtype == LT_BOOL) {
    const lt_string word = integer.as.flag ? (lt_string){"true", 4} : (lt_string){"false", 5};
    memcpy(c->chars, word.bytes, 5);
    return (lt_string){c->chars, word.length};
  }
  const bool is_negative = integer.dtype == LT_INT64 && integer.as.i < 0;
  char *end = c->chars + LT_LONGEST_NUMERAL;
  return with_sign(put_whole(end, is_negative ? -integer.as.u : integer.as.u), end, is_negative);
}

typedef struct {
  lt_dtype dtype;
  const lt_array *wide; // the numbers, packed in the widest dtype of their kind
} writing;

static lt_string spell(lt_numeral *c, const writing *job, int64_t i) {
  const lt_array *wide = job->wide;
  if (wide->dtype == LT_FLOAT64)
    return lt_spell_real(c, ((const double *)wide->data)[i], job->dtype);
  const uint64_t bits = ((const uint64_t *)wide->data)[i];
  if (job->dtype == LT_BOOL) return lt_spell_integer(c, lt_boolean(bits != 0));
  return lt_spell_integer(c, (lt_scalar){wide->dtype, {.u = bits}});
}

// Several are spelt before any is emitted, since reading back bytes just written would stall.
static lt_status write_numbers(const void *job, lt_outlet *outlet, int64_t begin, int64_t end) {
  enum { AT_ONCE = 32 };
  lt_numeral cells[AT_ONCE] = {0};
  lt_string texts[AT_ONCE];
  for (int64_t at = begin; at < end; at += AT_ONCE) {
    const int64_t n = lt_min(AT_ONCE, end - at);
    for (int64_t i = 0; i < n; i++) texts[i] = spell(&cells[i], job, at + i);
    for (int64_t i = 0; i < n; i++) LT_TRY(lt_emit_padded(outlet, texts[i]));
  }
  return LT_OK;
}

lt_status lt_text_of_numbers(lt_column *result, const lt_array *numbers) {
  const lt_dtype dtype = numbers->dtype;
  const lt_dtype widest_integer = dtype == LT_UINT64 ? LT_UINT64 : LT_INT64;
  LT_SCOPED_ARRAY lt_array wide = {0};
  LT_TRY(lt_array_packed(&wide, numbers, lt_is_float(dtype) ? LT_FLOAT64 : widest_integer));
  return lt_make_text(result, numbers->shape[0], write_numbers, &(writing){dtype, &wide});
}
