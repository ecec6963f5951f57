// Short numbers are spelt eight digits at a time, with no branch on their length.
#include "io/fields/page.h"

#include <math.h>

#include "frame/number.h"
#include "frame/text/shortest.h"

enum { SPARE_ROOM = 1 << 17, EIGHT_PLACES = 100000000 };

lt_status lt_page_grow(lt_page *page, int64_t more) {
  const int64_t room = lt_max(2 * page->room, page->size + more + SPARE_ROOM);
  LT_TRY(lt_resize(&page->bytes, page->size, room, 1));
  page->room = room;
  return LT_OK;
}

void lt_page_release(lt_page *page) {
  lt_release(page->bytes);
  *page = (lt_page){0};
}

// Eight digits, one in each byte, with the first in the lowest. Each step splits every number in
// two.
static inline uint64_t eight_digits(uint64_t n) {
  const uint64_t fours = n / 10000 | (n % 10000) << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007fU;
  const uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000fU;
  return tens | (pairs - 10 * tens) << 8;
}

// Each of these writes at `out`, and gives the end. They may write up to 8 bytes past that.

static inline char *put_digits(char *out, uint64_t digits, int count) {
  const uint64_t text = digits | 0x3030303030303030U;
  memcpy(out, &text, sizeof text);
  return out + count;
}

// For a number of up to eight digits.
static inline char *put_whole(char *out, uint64_t n) {
  const uint64_t digits = eight_digits(n);
  const int leading_zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
  return put_digits(out, digits >> 8 * leading_zeros, 8 - leading_zeros);
}

static inline char *put_sign(char *out, bool is_negative) {
  *out = '-';
  return out + is_negative;
}

// The last `count` digits of `n`, which has no more, with zeros before it if it has fewer.
static inline char *put_padded_digits(char *out, uint64_t n, int count) {
  const uint64_t groups[] = {n / EIGHT_PLACES / EIGHT_PLACES, n / EIGHT_PLACES % EIGHT_PLACES,
                             n % EIGHT_PLACES};
  for (int k = 0; k < 3; k++) {
    const int shown = (int)lt_max(0, lt_min(8, count - 8 * (2 - k)));
    const int half_of_the_shift = 4 * (8 - shown); // a shift by 64 would be undefined
    out = put_digits(out, eight_digits(groups[k]) >> half_of_the_shift >> half_of_the_shift, shown);
  }
  return out;
}

// For 0, or a size from 1e-4 and below 1e7.
static inline char *put_plain_real(char *out, double size) {
  const uint64_t whole = (int64_t)size;
  out = put_whole(out, whole);
  *out++ = '.';
  // Most measurements have few digits. No two decimals of up to 15 are the same double, so one that
  // reads back as the number is its shortest.
  const int64_t scaled = (int64_t)(size * EIGHT_PLACES + 0.5);
  if ((double)scaled / EIGHT_PLACES == size) {
    const uint64_t decimals = eight_digits((uint64_t)scaled % EIGHT_PLACES);
    return put_digits(out, decimals, 8 - __builtin_clzll(decimals | 1) / 8);
  }
  const lt_decimal shortest = lt_shortest_of_double(size);
  const int decimals = -shortest.exponent;
  const uint64_t whole_digits = whole * lt_power_of_ten((int)lt_min(decimals, LT_SAFE_DIGITS));
  return put_padded_digits(out, shortest.digits - whole_digits, decimals);
}

static void put_any_number(lt_page *page, lt_scalar value) {
  lt_numeral room;
  if (value.dtype != LT_FLOAT64) {
    lt_put_padded(page, lt_spell_integer(&room, value));
    return;
  }
  const double x = value.as.f;
  lt_put_padded(page, lt_spell_real(&room, x, LT_FLOAT64));
  const bool has_no_point = fabs(x) < 0x1p53 ? (double)(int64_t)x == x : fabs(x) < 1e20;
  if (has_no_point) lt_put_bytes(page, ".0", 2);
}

void lt_put_number(lt_page *page, lt_scalar value) {
  char *out = page->bytes + page->size;
  const double size = fabs(value.as.f);
  if (value.dtype == LT_FLOAT64 && size < 1e7 && (size >= 1e-4 || size == 0))
    page->size = put_plain_real(put_sign(out, signbit(value.as.f)), size) - page->bytes;
  else if (value.dtype == LT_INT64 && value.as.i > -EIGHT_PLACES && value.as.i < EIGHT_PLACES)
    page->size = put_whole(put_sign(out, value.as.i < 0), lt_abs(value.as.i)) - page->bytes;
  else
    put_any_number(page, value);
}
