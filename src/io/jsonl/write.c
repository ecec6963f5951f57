// Each column's key is spelt once, with the comma or the brace before it.
#include "io/jsonl/write.h"

#include <math.h>
#include <stdio.h>

#include "base/chars.h"
#include "frame/utf8.h"
#include "io/fields/writer.h"

typedef struct {
  const lt_table *table;
  lt_strings keys;
} writer;

static void put_escaped(lt_page *page, char c) {
  static const char letters[] = {
      ['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
  const char letter = letters[(unsigned char)c];
  lt_put_char(page, '\\');
  if (letter)
    lt_put_char(page, letter);
  else
    page->size += sprintf(page->bytes + page->size, "u%04x", (unsigned)c);
}

// For a padded string. It leaves room for a comma and a bracket.
static inline lt_status put_string(lt_page *page, lt_string text) {
  enum { LONGEST_ESCAPE = 6 };
  LT_TRY(lt_page_reserve(page, LONGEST_ESCAPE * (int64_t)text.length + 4));
  lt_put_char(page, '"');
  size_t at = 0;
  while (at < text.length) {
    const lt_chars c = lt_chars_at(text.bytes + at);
    const uint64_t marks = lt_bits_of((c == '"') | (c == '\\') | ((c >= 0) & (c < ' ')));
    const size_t plain =
        lt_min(marks ? __builtin_ctzll(marks) : LT_CHARS, (int64_t)(text.length - at));
    memcpy(page->bytes + page->size, &c, sizeof c);
    page->size += (int64_t)plain;
    at += plain;
    if (marks && at < text.length) put_escaped(page, text.bytes[at++]);
  }
  lt_put_char(page, '"');
  return LT_OK;
}

static inline lt_status put_value(lt_page *page, const lt_column *column, int64_t i) {
  LT_TRY(lt_page_reserve(page, LT_LONGEST_NUMERAL));
  if (column->is_text) {
    const lt_string text = lt_text_in_row(column, i);
    if (text.length > 0) return put_string(page, text);
  } else {
    const lt_scalar value = lt_number_in_row(&column->values, i);
    if (value.dtype != LT_FLOAT64 || isfinite(value.as.f)) {
      lt_put_number(page, value);
      return LT_OK;
    }
  }
  lt_put_bytes(page, "null", 4);
  return LT_OK;
}

static lt_status put_list(lt_page *page, const lt_column *column, int64_t row) {
  const int64_t first = lt_run_start(column->lists, row);
  const int64_t end = lt_run_start(column->lists, row + 1);
  lt_put_char(page, '[');
  for (int64_t i = first; i < end; i++) {
    if (i > first) lt_put_char(page, ',');
    LT_TRY(put_value(page, column, i));
  }
  lt_put_char(page, ']');
  return LT_OK;
}

static lt_status spell_rows(const void *style, lt_page *page, int64_t begin, int64_t end) {
  const writer *w = style;
  for (int64_t row = begin; row < end; row++) {
    for (int64_t k = 0; k < w->table->count; k++) {
      const lt_column *column = &w->table->columns[k];
      const lt_string key = lt_strings_at(&w->keys, k);
      LT_TRY(lt_page_reserve(page, (int64_t)key.length + 2));
      lt_put_padded(page, key);
      LT_TRY(column->lists ? put_list(page, column, row) : put_value(page, column, row));
    }
    LT_TRY(lt_page_reserve(page, 2));
    lt_put_bytes(page, "}\n", 2);
  }
  return LT_OK;
}

static lt_status spell_keys(writer *w) {
  __attribute__((cleanup(lt_strings_release))) lt_strings padded = {0};
  LT_SCOPED_PAGE lt_page page = {0};
  for (int64_t k = 0; k < w->table->count; k++) {
    const lt_string name = w->table->names[k];
    if (!lt_is_utf8(name.bytes, name.length) ||
        !lt_strings_are_utf8(&w->table->columns[k].pool.strings))
      return lt_fail("column %s has bytes that are not UTF-8, which JSON cannot hold",
                     lt_quoted(name).chars);
    page.size = 0;
    LT_TRY(lt_strings_add(&padded, name));
    LT_TRY(lt_page_reserve(&page, 1));
    lt_put_char(&page, k == 0 ? '{' : ',');
    LT_TRY(put_string(&page, lt_strings_at(&padded, k)));
    lt_put_char(&page, ':');
    LT_TRY(lt_strings_add(&w->keys, (lt_string){page.bytes, page.size}));
  }
  return LT_OK;
}

lt_status lt_jsonl_write(const char *path, const lt_table *table, const char *compression) {
  writer w = {.table = table};
  lt_status status = spell_keys(&w);
  if (status == LT_OK)
    status = lt_write_rows(
        path, &(lt_text_writer){table, compression, .spell_rows = spell_rows, .style = &w});
  lt_strings_release(&w.keys);
  return status;
}
