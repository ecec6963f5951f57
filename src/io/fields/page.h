// Text that a writer is making.
#pragma once

#include "frame/text/numerals.h"

// Initialise to {0}.
typedef struct {
  char *bytes;
  int64_t size, room;
} lt_page;

// Only for lt_page_reserve.
lt_status lt_page_grow(lt_page *page, int64_t more);

// Makes room for `more` bytes, and LT_TEXT_SLACK after them. The lt_put functions need the room.
static inline lt_status lt_page_reserve(lt_page *page, int64_t more) {
  return page->size + more + LT_TEXT_SLACK <= page->room ? LT_OK : lt_page_grow(page, more);
}

static inline void lt_put_char(lt_page *page, char c) { page->bytes[page->size++] = c; }

static inline void lt_put_bytes(lt_page *page, const char *bytes, size_t length) {
  memcpy(page->bytes + page->size, bytes, length);
  page->size += (int64_t)length;
}

// The same for a padded string, and quicker.
static inline void lt_put_padded(lt_page *page, lt_string text) {
  if (text.length > LT_TEXT_SLACK) {
    lt_put_bytes(page, text.bytes, text.length);
    return;
  }
  memcpy(page->bytes + page->size, text.bytes, LT_TEXT_SLACK);
  page->size += (int64_t)text.length;
}

// Needs LT_LONGEST_NUMERAL bytes. It writes nothing for NaN. A float is written as the float64 that
// it equals, and keeps a point if it is whole, so that its column reads back as floats.
void lt_put_number(lt_page *page, lt_scalar value);

#define LT_SCOPED_PAGE __attribute__((cleanup(lt_page_release)))
void lt_page_release(lt_page *page);
