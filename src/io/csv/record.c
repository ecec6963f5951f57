// The tokeniser. It finds the ends of fields 64 bytes at a time.
#include "io/csv/record.h"

#include <string.h>

#include "base/chars.h"
#include "base/integer.h"
#include "io/stream/lines.h"

// The separators and line ends that are still to come in the 64 bytes from `base`.
typedef struct {
  const char *base;
  uint64_t ends;
  char separator;
  bool met_quotes; // so a record may have had several lines
} finder;

static inline void move_to(finder *f, const char *base) {
  const signed char separator = (signed char)f->separator;
  f->base = base;
  f->ends = 0;
  for (int k = 0; k < 64; k += LT_CHARS) {
    const lt_chars chars = lt_chars_at(base + k);
    f->ends |= lt_bits_of((chars == separator) | (chars == '\n') | (chars == '\r')) << k;
  }
}

// Passes the ends before `at`.
static inline void skip_to(finder *f, const char *at) {
  if (at - f->base < 64)
    f->ends &= UINT64_MAX << (at - f->base);
  else
    move_to(f, at);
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

// The first of either mark, or NULL. A call to memchr would cost more than most fields' search.
static inline const char *find_either(const char *at, const char *end, signed char one,
                                      signed char other) {
  for (; at < end; at += 2 * LT_CHARS) {
    const lt_chars first = lt_chars_at(at);
    const lt_chars second = lt_chars_at(at + LT_CHARS);
    const uint64_t found = lt_bits_of((first == one) | (first == other)) |
                           lt_bits_of((second == one) | (second == other)) << LT_CHARS;
    if (!found) continue;
    const char *place = at + __builtin_ctzll(found);
    return place < end ? place : NULL;
  }
  return NULL;
}

// Gives the closing quote, or NULL.
static inline const char *read_quoted(const lt_csv_text *text, const char *opening,
                                      lt_split_field *field) {
  const char quote = text->dialect.quote;
  const char escape = text->dialect.escape ? text->dialect.escape : quote;
  const char *first = opening + 1;
  const char *end = text->bytes + text->size;
  *field = (lt_split_field){.start = first - text->bytes, .quoted = true};
  const char *found = find_either(first, end, quote, escape);
  while (found && (found[0] != quote || found[1] == quote)) {
    field->has_escapes = true;
    found = find_either(found + 2, end, quote, escape);
  }
  if (found) field->length = found - first;
  return found;
}

static inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

static lt_csv_record open_quote_at(const lt_csv_text *text, const char *quote) {
  return (lt_csv_record){text->is_last ? LT_RECORD_OPEN_QUOTE : LT_RECORD_UNFINISHED,
                         .end = quote - text->bytes};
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

// Where the fields of a record go.
typedef struct {
  lt_split_field *fields;
  int64_t capacity, stride;
} field_list;

static inline void add_field(lt_csv_record *record, field_list list, lt_split_field field) {
  if (record->fields < list.capacity) list.fields[record->fields * list.stride] = field;
  record->fields++;
  if (field.length > 0 || field.quoted) record->filled = record->fields;
}

// The finder is at `start`. After a whole record, it is left at the next.
__attribute__((always_inline)) static inline lt_csv_record
split_at_separators(const lt_csv_text *text, finder *ends, int64_t start, field_list list) {
  const char *const bytes = text->bytes;
  const char separator = text->dialect.separator;
  const char quote = text->dialect.quote;
  const char *at = bytes + start;
  lt_csv_record record = {0};
  for (;;) {
    lt_split_field field;
    const char *first = skip_padding(at, separator);
    if (*first == quote && quote) {
      at = read_quoted(text, first, &field);
      if (!at) return open_quote_at(text, first);
      at = skip_padding(at + 1, separator);
      if (*at != separator && !is_line_end(*at))
        return (lt_csv_record){LT_RECORD_AFTER_QUOTE, .end = first - bytes};
      skip_to(ends, at + 1);
      ends->met_quotes = true;
    } else {
      at = next_end(ends);
      const char *last = at;
      while (last > first && is_padding(last[-1], separator)) last--;
      field = (lt_split_field){.start = first - bytes, .length = last - first};
    }
    add_field(&record, list, field);
    if (*at != separator) break;
    at++;
  }
  if (at[0] == '\r' && at[1] == '\n') next_end(ends);
  return end_at(text, at, record);
}

static lt_csv_record split_at_blanks(const lt_csv_text *text, int64_t start, field_list list) {
  const char *const bytes = text->bytes;
  const char quote = text->dialect.quote;
  const char *at = skip_padding(bytes + start, 0);
  lt_csv_record record = {0};
  do {
    lt_split_field field;
    const char *first = at;
    if (*first == quote && quote) {
      at = read_quoted(text, first, &field);
      if (!at) return open_quote_at(text, first);
      at++;
      if (!lt_is_blank(*at) && !is_line_end(*at))
        return (lt_csv_record){LT_RECORD_AFTER_QUOTE, .end = first - bytes};
    } else {
      while (!lt_is_blank(*at) && !is_line_end(*at)) at++;
      field = (lt_split_field){.start = first - bytes, .length = at - first};
    }
    add_field(&record, list, field);
    at = skip_padding(at, 0);
  } while (!is_line_end(*at));
  return end_at(text, at, record);
}

__attribute__((always_inline)) static inline lt_csv_record
split(const lt_csv_text *text, finder *ends, int64_t start, field_list list) {
  if (is_comment(text, text->bytes + start)) {
    const lt_csv_record record = end_at(text, line_end(text->bytes + start), (lt_csv_record){0});
    move_to(ends, text->bytes + record.end);
    return record;
  }
  if (!text->dialect.splits_at_blanks) return split_at_separators(text, ends, start, list);
  ends->met_quotes = true; // as far as it knows
  return split_at_blanks(text, start, list);
}

lt_csv_record lt_csv_split(const lt_csv_text *text, int64_t start, lt_split_field *fields,
                           int64_t capacity) {
  finder ends = finder_at(text->bytes + start, text->dialect.separator);
  return split(text, &ends, start, (field_list){fields, capacity, 1});
}

static void pad_row(lt_csv_chunk *chunk, lt_csv_row_shape shape, int64_t start, int64_t fields) {
  for (int64_t k = fields; k < shape.width; k++)
    chunk->fields[k * chunk->capacity + chunk->rows] = (lt_split_field){0};
  if (fields >= shape.fewest) return;
  if (chunk->short_rows == 0) chunk->first_short_row = start;
  chunk->short_rows++;
}

static inline void watch_for_notes(lt_csv_chunk *chunk, int64_t start, lt_csv_record row,
                                   bool follows_blank) {
  if (row.filled > 1) {
    chunk->has_several_values = true;
    chunk->first_note = -1;
  } else if (follows_blank && chunk->first_note < 0) {
    chunk->first_note = start;
  }
}

void lt_csv_split_rows(const lt_csv_text *source, lt_csv_row_shape shape, lt_csv_chunk *chunk,
                       int64_t begin, int64_t limit) {
  // Copies, which the compiler knows that storing a field cannot change.
  const lt_csv_text text = *source;
  lt_csv_chunk found = {
      chunk->fields,         chunk->capacity,        begin,          .stop.kind = LT_RECORD_BLANK,
      .first_short_row = -1, .first_blank_line = -1, .last_row = -1, .first_note = -1};
  finder ends = finder_at(text.bytes + begin, text.dialect.separator);
  int64_t last_blank_line = -1;
  int64_t at = begin;
  while (at < lt_min(limit, text.size) && found.rows < found.capacity) {
    const field_list row = {found.fields + found.rows, shape.width, found.capacity};
    const lt_csv_record record = split(&text, &ends, at, row);
    if (record.kind == LT_RECORD_READ && record.filled <= shape.width) {
      if (record.fields < shape.width) pad_row(&found, shape, at, record.fields);
      watch_for_notes(&found, at, record, last_blank_line > found.last_row);
      found.last_row = at;
      found.rows++;
    } else if (record.kind != LT_RECORD_BLANK) {
      found.stop = record;
      break;
    } else if (record.fields > 0) {
      if (found.first_blank_line < 0) found.first_blank_line = at;
      last_blank_line = at;
    }
    found.lines++;
    at = record.end;
  }
  found.end = at;
  // The last record may have no line end.
  if (ends.met_quotes || at == text.size) {
    const int64_t records = found.lines;
    found.lines = lt_count_lines(text.bytes + begin, text.bytes + at);
    found.has_long_rows = found.lines > records - (at == text.size);
  }
  *chunk = found;
}
