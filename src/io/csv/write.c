// Text is quoted wherever a reader's guesses could otherwise change it.
#include "io/csv/write.h"

#include "base/chars.h"
#include "frame/number.h"
#include "io/fields/writer.h"

typedef struct {
  const lt_table *table;
  lt_csv_style style;
  char other_separator; // a space, in a table of one column that could pass for an aligned one
} writer;

// Any separator that a reader might detect needs quotes, not only ours.
static inline bool needs_quotes(const writer *w, lt_string text) {
  const char first = text.bytes[0];
  if (first == ' ' || text.bytes[text.length - 1] == ' ') return true;
  if (first == '\xef') return true; // it may be a byte order mark
  for (size_t at = 0; at < text.length; at += LT_CHARS) {
    const lt_chars c = lt_chars_at(text.bytes + at);
    const lt_chars is_ours =
        (c == (signed char)w->style.separator) | (c == (signed char)w->other_separator);
    const lt_chars is_usual = (c == ',') | (c == ';') | (c == '|') | (c == '\t');
    const uint64_t marks = lt_bits_of(is_ours | is_usual | (c == '"') | (c == '\r') | (c == '\n'));
    if (marks) return at + __builtin_ctzll(marks) < text.length;
  }
  return false;
}

static void put_with_quotes_doubled(lt_page *page, lt_string text) {
  size_t at = 0;
  while (at < text.length) {
    const lt_chars chars = lt_chars_at(text.bytes + at);
    const uint64_t quotes = lt_bits_of(chars == '"');
    const size_t through_quote = quotes ? __builtin_ctzll(quotes) + 1 : LT_CHARS;
    const size_t count = lt_min((int64_t)through_quote, (int64_t)(text.length - at));
    memcpy(page->bytes + page->size, &chars, sizeof chars);
    page->size += (int64_t)count;
    at += count;
    if (quotes && count == through_quote) lt_put_char(page, '"');
  }
}

// For a padded string that is not empty. It leaves room for a separator.
static inline lt_status put_text(const writer *w, lt_page *page, lt_string text) {
  LT_TRY(lt_page_reserve(page, 2 * (int64_t)text.length + 4));
  const bool is_formula =
      w->style.escape_formulas && text.bytes[0] && strchr("=+-@\t\r", text.bytes[0]);
  const bool is_quoted = needs_quotes(w, text);
  if (is_quoted) lt_put_char(page, '"');
  if (is_formula) lt_put_char(page, '\'');
  if (is_quoted) {
    put_with_quotes_doubled(page, text);
    lt_put_char(page, '"');
  } else {
    lt_put_padded(page, text);
  }
  return LT_OK;
}

// A row with nothing in it would be skipped as blank, so it ends in an empty quoted field.
static inline lt_status put_row(const writer *w, lt_page *page, int64_t row) {
  const lt_table *table = w->table;
  const int64_t start = page->size;
  for (const lt_column *column = table->columns; column < table->columns + table->count; column++) {
    LT_TRY(lt_page_reserve(page, LT_LONGEST_NUMERAL));
    if (column->is_text) {
      const lt_string text = lt_text_in_row(column, row);
      if (text.length > 0) LT_TRY(put_text(w, page, text));
    } else {
      lt_put_number(page, lt_number_in_row(&column->values, row));
    }
    lt_put_char(page, w->style.separator);
  }
  const bool is_empty = page->size - start == table->count;
  page->size--; // the last separator
  if (is_empty) lt_put_bytes(page, "\"\"", 2);
  lt_put_char(page, '\n');
  return LT_OK;
}

static lt_status spell_rows(const void *style, lt_page *page, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; row++) LT_TRY(put_row(style, page, row));
  return LT_OK;
}

// Quoted or not, this would be obeyed on the first line.
static bool names_a_separator(lt_string name) {
  return name.length >= 4 && lt_is_word(name.bytes, 4, "sep=");
}

static lt_status put_header(const writer *w, lt_page *page) {
  const lt_table *table = w->table;
  __attribute__((cleanup(lt_strings_release))) lt_strings padded = {0};
  for (int64_t k = 0; k < table->count; k++) {
    LT_TRY(lt_page_reserve(page, 4));
    if (k == 0 && names_a_separator(table->names[0])) lt_put_char(page, '\n');
    LT_TRY(lt_strings_add(&padded, table->names[k]));
    if (table->names[k].length == 0)
      lt_put_bytes(page, "\"\"", 2);
    else
      LT_TRY(put_text(w, page, lt_strings_at(&padded, k)));
    lt_put_char(page, k + 1 < table->count ? w->style.separator : '\n');
  }
  return LT_OK;
}

lt_status lt_csv_write(const char *path, const lt_table *table, lt_csv_style style) {
  const writer w = {table, style, table->count == 1 ? ' ' : style.separator};
  LT_SCOPED_PAGE lt_page header = {0};
  LT_TRY(put_header(&w, &header));
  return lt_write_rows(path, &(lt_text_writer){table, style.compression, header, spell_rows, &w});
}
