// zlib does the buffering, and in its transparent mode writes plain files too.
#include "io/csv/write.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "frame/number.h"
#include "io/stream/output.h"

typedef struct {
  gzFile file;
  lt_csv_style style;
} writer;

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

// Any separator that a reader might detect needs quotes, not only ours.
static bool needs_quotes(const writer *w, lt_string text) {
  if (text.length == 0 || text.bytes[0] == ' ' || text.bytes[text.length - 1] == ' ') return true;
  if (text.bytes[0] == '\xef') return true; // it may be a byte order mark
  for (size_t i = 0; i < text.length; i++)
    if (text.bytes[i] == w->style.separator || is_one_of(text.bytes[i], "\",;|\t\r\n")) return true;
  return false;
}

static void write_text(const writer *w, lt_string text) {
  bool quoted = needs_quotes(w, text);
  if (quoted) gzputc(w->file, '"');
  if (w->style.escape_formulas && text.length > 0 && is_one_of(text.bytes[0], "=+-@\t\r"))
    gzputc(w->file, '\'');
  for (size_t i = 0; i < text.length; i++) {
    if (text.bytes[i] == '"') gzputc(w->file, '"');
    gzputc(w->file, (unsigned char)text.bytes[i]);
  }
  if (quoted) gzputc(w->file, '"');
}

// A whole float keeps a point, so that its column reads back as floats.
static void write_number(const writer *w, lt_scalar value) {
  lt_phrase text = lt_scalar_text(value);
  gzputs(w->file, text.chars);
  if (value.dtype == LT_FLOAT64 && !strpbrk(text.chars, ".en")) gzputs(w->file, ".0");
}

// Gives false, having written nothing, for a missing value.
static bool write_cell(const writer *w, const lt_column *column, int64_t row) {
  lt_scalar value = lt_value_at(&column->values, row);
  if (!column->is_text) {
    if (isnan(lt_scalar_double(value))) return false;
    write_number(w, value);
    return true;
  }
  const lt_strings *strings = &column->pool.strings;
  const int64_t place = value.as.i;
  if (place < 1 || place > strings->count) return false;
  write_text(w, lt_strings_at(strings, place - 1));
  return true;
}

// A row with nothing in it would be skipped as blank, so it ends in an empty quoted field.
static void write_row(const writer *w, const lt_table *table, int64_t row) {
  bool filled = false;
  for (int64_t k = 0; k < table->count; k++) {
    if (k > 0) gzputc(w->file, w->style.separator);
    filled |= write_cell(w, &table->columns[k], row);
  }
  gzputs(w->file, filled ? "\n" : "\"\"\n");
}

// Quoted or not, this would be obeyed on the first line.
static bool names_a_separator(lt_string name) {
  return name.length >= 4 && lt_is_word(name.bytes, 4, "sep=");
}

static bool write_table(const writer *w, const lt_table *table) {
  int error = Z_OK;
  if (table->count > 0 && names_a_separator(table->names[0])) gzputc(w->file, '\n');
  for (int64_t k = 0; k < table->count; k++) {
    write_text(w, table->names[k]);
    gzputc(w->file, k + 1 < table->count ? w->style.separator : '\n');
  }
  for (int64_t row = 0; table->count > 0 && row < table->rows && error == Z_OK; row++) {
    write_row(w, table, row);
    gzerror(w->file, &error);
  }
  return gzclose(w->file) == Z_OK && error == Z_OK;
}

lt_status lt_csv_write(const char *path, const lt_table *table, lt_csv_style style) {
  LT_SCOPED_OUTPUT lt_output output = LT_NO_OUTPUT;
  LT_TRY(lt_output_open(&output, path));
  int copy = fcntl(output.descriptor, F_DUPFD_CLOEXEC, 0);
  writer w = {gzdopen(copy, style.gzip ? "wb" : "wbT"), style};
  if (!w.file) {
    lt_status failure = lt_fail_system("write it");
    lt_close_file(&copy);
    return failure;
  }
  gzbuffer(w.file, 1 << 16);
  return write_table(&w, table) ? lt_output_commit(&output) : lt_fail_system("write it");
}
