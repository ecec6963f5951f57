// The tokeniser. It finds the ends of fields 64 bytes at a time.
#include "io/csv/record.h"

#include <string.h>

#include "base/integer.h"
#include "frame/string.h"

enum { BLOCK = 16 };
typedef char chars __attribute__((vector_size(BLOCK)));

// A bit for each of sixteen comparisons.
static inline uint64_t bits_of(chars flags) {
#ifdef __SSE2__
  return (uint16_t)__builtin_ia32_pmovmskb128(flags);
#else
  // The multiplication gathers the low bit of each byte into the top byte.
  const uint64_t low_bits = 0x0101010101010101U;
  const uint64_t gather = 0x0102040810204080U;
  uint64_t halves[2];
  memcpy(halves, &flags, sizeof halves);
  const uint64_t first = ((halves[0] & low_bits) * gather) >> 56;
  const uint64_t second = ((halves[1] & low_bits) * gather) >> 56;
  return first | (second << 8);
#endif
}

// The separators and line ends that are still to come in the 64 bytes from `base`.
typedef struct {
  const char *base;
  uint64_t ends;
  char separator;
  bool met_quotes; // so a record may have had several lines
} finder;

static inline void move_to(finder *f, const char *base) {
  f->base = base;
  f->ends = 0;
  for (int k = 0; k < 64; k += BLOCK) {
    chars block;
    memcpy(&block, base + k, sizeof block);
    f->ends |= bits_of((chars)((block == f->separator) | (block == '\n') | (block == '\r'))) << k;
  }
}

static inline finder finder_at(const char *base, char separator) {
  finder f = {.separator = separator};
  move_to(&f, base);
  return f;
}

// The newline after the text stops the search.
static inline const char *next_end(finder *f) {
  while (!f->ends) move_to(f, f->base + 64);
  const char *end = f->base + __builtin_ctzll(f->ends);
  f->ends &= f->ends - 1;
  return end;
}

static const char *line_end(const char *at) {
  finder f = finder_at(at, '\n');
  return next_end(&f);
}

// The first test alone rules out nearly every byte.
static inline bool is_padding(char c, char separator) {
  return (unsigned char)c <= ' ' && lt_is_blank(c) && c != separator;
}

static inline const char *skip_padding(const char *at, char separator) {
  while (is_padding(*at, separator)) at++;
  return at;
}

// As memchr, whose call would cost more than the search of most fields.
static inline const char *find_quote(const char *at, const char *end, char quote) {
  for (; at < end; at += 2 * BLOCK) {
    chars first, second;
    memcpy(&first, at, BLOCK);
    memcpy(&second, at + BLOCK, BLOCK);
    const uint64_t found =
        bits_of((chars)(first == quote)) | (bits_of((chars)(second == quote)) << BLOCK);
    if (!found) continue;
    const char *place = at + __builtin_ctzll(found);
    return place < end ? place : NULL;
  }
  return NULL;
}

// Gives the closing quote, or NULL.
static inline const char *read_quoted(const lt_csv_text *text, const char *opening,
                                      lt_csv_field *field) {
  const char quote = text->dialect.quote;
  const char *first = opening + 1;
  const char *end = text->bytes + text->size;
  *field = (lt_csv_field){.start = first - text->bytes, .quoted = true};
  const char *found = find_quote(first, end, quote);
  while (found && found[1] == quote) {
    field->has_escapes = true;
    found = find_quote(found + 2, end, quote);
  }
  if (found) field->length = found - first;
  return found;
}

static int64_t past_line_end(const lt_csv_text *text, const char *at) {
  const int length = at[0] == '\r' && at[1] == '\n' ? 2 : 1;
  return lt_min(at + length - text->bytes, text->size);
}

int64_t lt_csv_next_line(const lt_csv_text *text, int64_t at) {
  return past_line_end(text, line_end(text->bytes + at));
}

// A record that reaches the end of the text may go on, if only with the LF of a CRLF.
static lt_csv_record end_at(const lt_csv_text *text, const char *at, lt_csv_record record) {
  record.end = past_line_end(text, at);
  if (record.end == text->size && !text->is_last)
    record.kind = LT_RECORD_UNFINISHED;
  else
    record.kind = record.filled == 0 ? LT_RECORD_BLANK : LT_RECORD_READ;
  return record;
}

static bool is_comment(const lt_csv_text *text, const char *at) {
  const char *comment = text->dialect.comment;
  return comment[0] && memcmp(at, comment, strlen(comment)) == 0;
}

// The finder is at `start`. After a whole record, it is left at the next.
__attribute__((always_inline)) static inline lt_csv_record split(const lt_csv_text *text,
                                                                 finder *ends, int64_t start,
                                                                 lt_csv_field *fields,
                                                                 int64_t capacity, int64_t stride) {
  const char *const bytes = text->bytes;
  const char separator = text->dialect.separator;
  const char quote = text->dialect.quote;
  const char *at = bytes + start;
  lt_csv_record record = {0};
  if (is_comment(text, at)) {
    record = end_at(text, line_end(at), record);
    move_to(ends, bytes + record.end);
    return record;
  }
  for (;;) {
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
      move_to(ends, at + 1);
      ends->met_quotes = true;
    } else {
      at = next_end(ends);
      const char *last = at;
      while (last > first && is_padding(last[-1], separator)) last--;
      field = (lt_csv_field){.start = first - bytes, .length = last - first};
    }
    if (record.fields < capacity) fields[record.fields * stride] = field;
    record.fields++;
    if (field.length > 0 || field.quoted) record.filled = record.fields;
    if (*at != separator) break;
    at++;
  }
  if (at[0] == '\r' && at[1] == '\n') next_end(ends);
  return end_at(text, at, record);
}

lt_csv_record lt_csv_split(const lt_csv_text *text, int64_t start, lt_csv_field *fields,
                           int64_t capacity) {
  finder ends = finder_at(text->bytes + start, text->dialect.separator);
  return split(text, &ends, start, fields, capacity, 1);
}

static inline bool is_row(lt_csv_record record, lt_csv_row_shape shape) {
  return record.kind == LT_RECORD_READ && record.fields >= shape.fewest &&
         record.filled <= shape.width;
}

void lt_csv_split_rows(const lt_csv_text *source, lt_csv_row_shape shape, lt_csv_chunk *chunk,
                       int64_t begin, int64_t limit) {
  // Copies, which the compiler knows that storing a field cannot change.
  const lt_csv_text text = *source;
  lt_csv_chunk found = {.fields = chunk->fields, .capacity = chunk->capacity, .begin = begin};
  found.stop.kind = LT_RECORD_BLANK;
  finder ends = finder_at(text.bytes + begin, text.dialect.separator);
  int64_t at = begin;
  while (at < lt_min(limit, text.size)) {
    lt_csv_field *row = found.fields + found.rows;
    const lt_csv_record record = split(&text, &ends, at, row, shape.width, found.capacity);
    if (is_row(record, shape)) {
      if (record.fields < shape.width) // the field that it lacks is empty
        row[record.fields * found.capacity] = (lt_csv_field){.start = at};
      found.rows++;
    } else if (record.kind != LT_RECORD_BLANK) {
      found.stop = record;
      break;
    }
    found.lines++;
    at = record.end;
  }
  found.end = at;
  // The last record may have no line end.
  if (ends.met_quotes || at == text.size) found.lines = lt_csv_count_lines(source, begin, at);
  *chunk = found;
}

// For up to 127 blocks, so that no lane's count overflows.
static int64_t count_few_lines(const char *bytes, int64_t size) {
  const chars lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  chars counts = {0};
  for (int64_t at = 0; at < size; at += BLOCK) {
    chars here, next;
    memcpy(&here, bytes + at, BLOCK);
    memcpy(&next, bytes + at + 1, BLOCK);
    const chars is_inside = (chars)(lanes < (char)lt_min(size - at, BLOCK));
    const chars is_line_end = (chars)((here == '\n') | ((here == '\r') & (next != '\n')));
    counts -= is_line_end & is_inside; // true is -1
  }
  int64_t lines = 0;
  for (int lane = 0; lane < BLOCK; lane++) lines += counts[lane];
  return lines;
}

int64_t lt_csv_count_lines(const lt_csv_text *text, int64_t begin, int64_t end) {
  const int64_t step = 127 * BLOCK;
  int64_t lines = 0;
  for (int64_t at = begin; at < end; at += step)
    lines += count_few_lines(text->bytes + at, lt_min(step, end - at));
  return lines;
}

uint32_t lt_csv_unescape(const lt_csv_text *text, lt_csv_field field, char *out) {
  const char *at = text->bytes + field.start;
  const char *end = at + field.length;
  uint32_t length = 0;
  while (at < end) {
    const char *quote = field.has_escapes ? find_quote(at, end, text->dialect.quote) : NULL;
    const char *copied_end = quote ? quote + 1 : end;
    memcpy(out + length, at, copied_end - at);
    length += copied_end - at;
    at = quote ? quote + 2 : end;
  }
  return length;
}
