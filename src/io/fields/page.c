// Short numbers are spelt eight digits at a time, with no branch on their length.
#include "io/fields/page.h"

#include <math.h>

enum { SPARE_ROOM = 1 << 17 };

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

static inline void put_digits(lt_page *page, uint64_t digits, int count) {
  const uint64_t text = digits | 0x3030303030303030U;
  memcpy(page->bytes + page->size, &text, sizeof text);
  page->size += count;
}

// For a number of up to eight digits.
static inline void put_whole(lt_page *page, uint64_t n) {
  const uint64_t digits = eight_digits(n);
  const int leading_zeros = __builtin_ctzll(digits | (uint64_t)1 << 56) / 8;
  put_digits(page, digits >> 8 * leading_zeros, 8 - leading_zeros);
}

static inline void put_sign(lt_page *page, bool is_negative) {
  page->bytes[page->size] = '-';
  page->size += is_negative;
}

// Most measurements have few digits. No two decimals of up to 15 are the same double, so one that
// reads back as `x` is the shortest.
static inline bool put_short_decimal(lt_page *page, double x) {
  const uint64_t scale = 100000000;
  const double size = fabs(x);
  if (!(size < 1e7) || (size < 1e-4 && size != 0)) return false;
  const int64_t scaled = (int64_t)(size * (double)scale + 0.5);
  if ((double)scaled / (double)scale != size) return false;
  put_sign(page, signbit(x));
  put_whole(page, (uint64_t)scaled / scale);
  lt_put_char(page, '.');
  const uint64_t decimals = eight_digits((uint64_t)scaled % scale);
  put_digits(page, decimals, 8 - __builtin_clzll(decimals | 1) / 8);
  return true;
}

void lt_put_number(lt_page *page, lt_scalar value) {
  lt_numeral room;
  if (value.dtype == LT_INT64 && value.as.i > -100000000 && value.as.i < 100000000) {
    put_sign(page, value.as.i < 0);
    put_whole(page, lt_abs(value.as.i));
    return;
  }
  if (value.dtype != LT_FLOAT64) {
    lt_put_padded(page, lt_spell_integer(&room, value));
    return;
  }
  const double x = value.as.f;
  if (put_short_decimal(page, x)) return;
  lt_put_padded(page, lt_spell_real(&room, x, LT_FLOAT64));
  const bool has_no_point = fabs(x) < 0x1p53 ? (double)(int64_t)x == x : fabs(x) < 1e20;
  if (has_no_point) lt_put_bytes(page, ".0", 2);
}
