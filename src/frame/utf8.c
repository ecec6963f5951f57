// Every byte of every CSV file is checked here, and nearly all are ASCII. So the text is taken in
// runs, and utf8proc sees only the other characters, in the runs that have any.
#include "frame/utf8.h"

#include <stdint.h>
#include <utf8proc.h>

enum { RUN = 256, FIRST_BEYOND_ASCII = 0x80 };

// The loop has no early exit, so that it can be vectorised.
static bool is_ascii(const uint8_t *bytes, size_t count) {
  uint8_t bits = 0;
  for (size_t k = 0; k < count; k++) bits |= bytes[k];
  return bits < FIRST_BEYOND_ASCII;
}

// In bytes; or 0, if no valid character starts here.
static size_t character_size(const uint8_t *bytes, size_t left) {
  utf8proc_int32_t code;
  const utf8proc_ssize_t size = utf8proc_iterate(bytes, (utf8proc_ssize_t)left, &code);
  return size > 0 ? (size_t)size : 0;
}

size_t lt_utf8_prefix(const char *text, size_t length, bool *beyond_ascii) {
  const uint8_t *bytes = (const uint8_t *)text;
  size_t at = 0;
  while (at < length) {
    const size_t run_end = length - at > RUN ? at + RUN : length;
    if (is_ascii(bytes + at, run_end - at)) at = run_end;
    while (at < run_end) { // the last character may end beyond the run
      if (bytes[at] < FIRST_BEYOND_ASCII) {
        at++;
        continue;
      }
      const size_t size = character_size(bytes + at, length - at);
      if (size == 0) return at;
      *beyond_ascii = true;
      at += size;
    }
  }
  return length;
}
