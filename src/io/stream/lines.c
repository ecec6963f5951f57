// Each lane of a vector keeps a count of its own.
#include "io/stream/lines.h"

#include "base/chars.h"
#include "base/integer.h"

// For up to 127 vectors, so that no lane's count overflows.
static int64_t count_few_lines(const char *bytes, int64_t size) {
  const lt_chars lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  lt_chars counts = {0};
  for (int64_t at = 0; at < size; at += LT_CHARS) {
    const lt_chars here = lt_chars_at(bytes + at);
    const lt_chars next = lt_chars_at(bytes + at + 1);
    const lt_chars is_inside = lanes < (signed char)lt_min(size - at, LT_CHARS);
    const lt_chars is_line_end = (here == '\n') | ((here == '\r') & (next != '\n'));
    counts -= is_line_end & is_inside; // true is -1
  }
  int64_t lines = 0;
  for (int lane = 0; lane < LT_CHARS; lane++) lines += counts[lane];
  return lines;
}

int64_t lt_count_lines(const char *begin, const char *end) {
  const int64_t step = 127 * LT_CHARS;
  int64_t lines = 0;
  for (int64_t at = 0; at < end - begin; at += step)
    lines += count_few_lines(begin + at, lt_min(step, end - begin - at));
  return lines;
}
