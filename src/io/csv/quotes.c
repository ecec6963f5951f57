// Spark escapes a quote with a backslash. People type a quote for inches, or for "the same".
#include "io/csv/quotes.h"

#include <string.h>

bool lt_has_escaped_quote(const lt_csv_text *text, int64_t begin, int64_t end) {
  const char escaped[] = {'\\', text->dialect.quote};
  if (text->dialect.escape || !text->dialect.quote) return false;
  return memmem(text->bytes + begin, end - begin, escaped, sizeof escaped) != NULL;
}

int64_t lt_find_faulty_quote(const lt_csv_text *text, int64_t start) {
  while (start < text->size) {
    const lt_csv_record record = lt_csv_split(text, start, NULL, 0);
    if (lt_csv_is_faulty(record)) return record.end;
    if (record.kind == LT_RECORD_UNFINISHED) break;
    start = record.end;
  }
  return -1;
}

// The field's first line must end its own row, its last line must start another, and any between
// must be as wide as a row. In prose a space follows a comma, which is then no separator.
static bool holds_rows(const lt_csv_text *text, lt_split_field field, int64_t column,
                       int64_t width) {
  const char *at = text->bytes + field.start;
  const char *end = at + field.length;
  const bool separators_have_spaces = column > 0 && at[-2] == ' ';
  int64_t place = column;
  bool has_lines = false;
  for (; at < end; at++) {
    if (*at == text->dialect.separator) {
      if (at[1] == ' ' && !separators_have_spaces) return false;
      place++;
    } else if (*at == '\n' || (*at == '\r' && at[1] != '\n')) {
      if (place != width - 1) return false;
      place = 0;
      has_lines = true;
    }
  }
  return has_lines && place == column;
}

int64_t lt_find_joined_rows(const lt_csv_text *text, const lt_csv_chunk *chunk, int64_t width) {
  if (width == 1) return -1; // any lines would do
  for (int64_t row = 0; row < chunk->rows; row++) {
    for (int64_t k = 0; k < width; k++) {
      const lt_split_field field = chunk->fields[k * chunk->capacity + row];
      if (field.quoted && field.length >= width && holds_rows(text, field, k, width))
        return field.start;
    }
  }
  return -1;
}
