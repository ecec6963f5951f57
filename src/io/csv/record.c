// The tokeniser. It finds the ends of fields 64 bytes at a time.
#include "io/csv/record.h"

#include <string.h>

#include "base/integer.h"

typedef char chars __attribute__((vector_size(16)));

// A bit for each of sixteen comparisons.
static inline uint64_t bits_of(chars flags) {
#ifdef __SSE2__
  return (uint16_t)__builtin_ia32_pmovmskb128(flags);
#else
  const uint64_t low_bits = 0x0101010101010101U, gather = 0x0102040810204080U;
  uint64_t halves[2];
  memcpy(halves, &flags, sizeof halves);
  return (halves[0] & low_bits) * gather >> 56 | (halves[1] & low_bits) * gather >> 56 << 8;
#endif
}

// The separators and line ends that are still to come in the 64 bytes from `base`.
typedef struct {
  const char *base;
  uint64_t ends;
  char separator;
} finder;

static inline finder finder_at(const char *base, char separator) {
  finder f = {base, 0, separator};
  for (int k = 0; k < 64; k += sizeof(chars)) {
    chars block;
    memcpy(&block, base + k, sizeof block);
    f.ends |= bits_of((chars)((block == separator) | (block == '\n') | (block == '\r'))) << k;
  }
  return f;
}

// The newline after the text stops the search.
static inline const char *next_end(finder *f) {
  while (!f->ends) *f = finder_at(f->base + 64, f->separator);
  const char *end = f->base + __builtin_ctzll(f->ends);
  f->ends &= f->ends - 1;
  return end;
}

static const char *line_end(const char *at) {
  finder f = finder_at(at, '\n');
  return next_end(&f);
}

static inline bool is_padding(char c, char separator) {
  return (unsigned char)c <= ' ' && (c == ' ' || c == '\t') && c != separator;
}

static inline const char *skip_padding(const char *at, char separator) {
  while (is_padding(*at, separator)) at++;
  return at;
}

// `at` is the opening quote. Gives the closing one, or NULL.
static const char *read_quoted(const lt_csv_text *text, const char *at, lt_csv_field *field) {
  const char *first = at + 1, *end = text->bytes + text->size;
  *field = (lt_csv_field){.start = first - text->bytes, .quoted = true};
  for (at = first; (at = memchr(at, text->dialect.quote, end - at)); at += 2) {
    if (at[1] != text->dialect.quote) {
      field->length = at - first;
      return at;
    }
    field->has_escapes = true;
  }
  return NULL;
}

static int64_t past_line_end(const lt_csv_text *text, const char *at) {
  return lt_min(at - text->bytes + 1 + (at[0] == '\r' && at[1] == '\n'), text->size);
}

int64_t lt_csv_next_line(const lt_csv_text *text, int64_t at) {
  return past_line_end(text, line_end(text->bytes + at));
}

// A record that reaches the end of the text may go on, if only with the LF of a CRLF.
static lt_csv_record end_at(const lt_csv_text *text, const char *at, lt_csv_record record) {
  record.end = past_line_end(text, at);
  record.kind = record.end == text->size && !text->is_last ? LT_RECORD_UNFINISHED
                : record.filled == 0                       ? LT_RECORD_BLANK
                                                           : LT_RECORD_READ;
  return record;
}

static bool is_comment(const lt_csv_text *text, const char *at) {
  const char *comment = text->dialect.comment;
  return comment[0] && memcmp(at, comment, strlen(comment)) == 0;
}

lt_csv_record lt_csv_split(const lt_csv_text *text, int64_t start, lt_csv_field *fields,
                           int64_t capacity, int64_t stride) {
  const char *const bytes = text->bytes, *at = bytes + start;
  const char separator = text->dialect.separator, quote = text->dialect.quote;
  lt_csv_record record = {0};
  if (is_comment(text, at)) return end_at(text, line_end(at), record);
  finder ends = finder_at(at, separator);
  do {
    lt_csv_field field;
    const char *first = skip_padding(at, separator);
    if (*first == quote && quote) {
      at = read_quoted(text, first, &field);
      if (!at)
        return (lt_csv_record){text->is_last ? LT_RECORD_OPEN_QUOTE : LT_RECORD_UNFINISHED,
                               .end = first - bytes};
      at = skip_padding(at + 1, separator);
      if (*at != separator && *at != '\n' && *at != '\r')
        return (lt_csv_record){LT_RECORD_AFTER_QUOTE, .end = first - bytes};
      ends = finder_at(at + 1, separator);
    } else {
      const char *last = at = next_end(&ends);
      while (last > first && is_padding(last[-1], separator)) last--;
      field = (lt_csv_field){.start = first - bytes, .length = last - first};
    }
    if (record.fields < capacity) fields[record.fields * stride] = field;
    record.fields++;
    if (field.length > 0 || field.quoted) record.filled = record.fields;
  } while (*at++ == separator);
  return end_at(text, at - 1, record);
}

int64_t lt_csv_count_lines(const lt_csv_text *text, int64_t begin, int64_t end) {
  int64_t lines = 0;
  for (const char *at = text->bytes + begin; begin < end;) {
    chars counts = {0}, here, next;
    const chars lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (int round = 0; round < 127 && begin < end; round++, begin += 16, at += 16) {
      memcpy(&here, at, sizeof here);
      memcpy(&next, at + 1, sizeof next);
      chars inside = (chars)(lanes < (char)lt_min(end - begin, 16));
      counts -= (chars)((here == '\n') | ((here == '\r') & (next != '\n'))) & inside;
    }
    for (int lane = 0; lane < 16; lane++) lines += counts[lane];
  }
  return lines;
}

uint32_t lt_csv_unescape(const lt_csv_text *text, lt_csv_field field, char *out) {
  uint32_t length = 0;
  for (const char *at = text->bytes + field.start, *end = at + field.length; at < end; at++) {
    out[length++] = *at;
    at += field.has_escapes && *at == text->dialect.quote;
  }
  return length;
}
