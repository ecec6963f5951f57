// Finds where the data starts: past any title, "sep=" line and header.
#include "io/csv/open.h"

#include <string.h>

#include "io/csv/header.h"
#include "io/csv/quotes.h"
#include "io/csv/separator.h"

// The separator that the next line names, if it is Excel's sep=; with or without quotes. Otherwise
// 0.
static char named_separator(const lt_text_window *w) {
  enum { PREFIX_LENGTH = sizeof "sep=" - 1 };
  const char *line = w->bytes + w->at;
  if (w->size - w->at <= PREFIX_LENGTH) return 0;
  if (*line == '"') line++;
  if (!lt_is_word(line, PREFIX_LENGTH, "sep=")) return 0;
  const char mark = line[PREFIX_LENGTH];
  const char next = line[PREFIX_LENGTH + 1];
  const char *const endings = "\r\n\"";
  if (strchr(endings, mark)) return 0;
  // A spreadsheet pads the line with separators.
  return strchr(endings, next) || next == mark ? mark : 0;
}

// The user's separator comes first, and then the one that the file names.
static lt_status obey_named_separator(lt_csv_splitter *csv) {
  const char named = named_separator(&csv->base.window);
  if (!named) return LT_OK;
  if (!csv->dialect.separator) csv->dialect.separator = named;
  return lt_csv_skip_line(csv);
}

// A backslash is taken for an escape only if the file cannot be read otherwise.
static void detect_dialect(lt_csv_splitter *csv, const lt_csv_layout *layout) {
  const lt_text_window *w = &csv->base.window;
  const lt_csv_hints hints = {layout->header, layout->numbers.decimal, layout->skip_end,
                              layout->width == 1};
  const lt_csv_text given = lt_csv_text_of(csv);
  lt_csv_text plain = given;
  if (!given.dialect.separator)
    csv->notes.may_be_aligned = lt_detect_separator(&plain, w->at, hints);
  csv->dialect = plain.dialect;
  if (!lt_has_escaped_quote(&plain, w->at, w->size)) return;
  const int64_t fault = lt_find_faulty_quote(&plain, w->at);
  if (fault < 0) return;
  lt_csv_text escaped = given;
  escaped.dialect.escape = '\\';
  if (!given.dialect.separator) lt_detect_separator(&escaped, w->at, hints);
  if (lt_find_faulty_quote(&escaped, w->at) >= 0) return;
  csv->dialect = escaped.dialect;
  csv->notes.backslash_line = lt_window_line_at(w, fault);
}

// Passes blank lines. At the end of the file, the record is still blank.
static lt_status peek_filled(lt_csv_splitter *csv, lt_csv_record *record) {
  lt_text_window *w = &csv->base.window;
  for (;;) {
    LT_TRY(lt_csv_peek(csv, record, NULL, 0));
    if (record->kind == LT_RECORD_READ || record->end == w->at) return LT_OK;
    lt_window_pass(w, record->end);
  }
}

// Passes leading lines that fill only their first field, if a line of several follows them.
static lt_status pass_narrow_title(lt_csv_splitter *csv, bool header) {
  lt_text_window *w = &csv->base.window;
  const int64_t first_line = w->line;
  for (int rows = 0; rows <= LT_LONGEST_TITLE; rows++) {
    lt_csv_record record;
    LT_TRY(peek_filled(csv, &record));
    if (record.kind == LT_RECORD_BLANK) break;
    const int64_t width = header ? record.filled : record.fields;
    if (width > 1) {
      csv->notes.title_rows = rows;
      return LT_OK;
    }
    lt_window_pass(w, record.end);
  }
  return lt_csv_go_to(csv, first_line);
}

static void take_sample(lt_sample *sample, const lt_csv_splitter *csv) {
  lt_take_sample(sample, lt_csv_text_of(csv), csv->base.window.at, csv->skip_end);
}

// R's table of one column would pass for a title over two, but for R's quotes.
static bool is_one_labelled_column(const lt_csv_splitter *csv) {
  lt_sample sample;
  take_sample(&sample, csv);
  if (!lt_find_top(&sample, 0).lacks_a_name || sample.rows[0].fields != 1) return false;
  const lt_row_values row = lt_values_in_row(&sample, 1);
  const uint64_t first = 1;
  const uint64_t second = 2;
  return lt_values_in_row(&sample, 0).quoted && row.quoted == first && (row.numbers & second);
}

// Passes any title, and says whether the header lacks a name for the first column.
static lt_status pass_title(lt_csv_splitter *csv, const lt_csv_layout *layout, bool *lacks_a_name) {
  if (layout->width == 1) return LT_OK; // every line would look like a title
  if (!layout->header) return pass_narrow_title(csv, false);
  if (!is_one_labelled_column(csv)) LT_TRY(pass_narrow_title(csv, true));
  lt_sample sample;
  take_sample(&sample, csv);
  const lt_csv_top top = lt_find_top(&sample, 0);
  if (top.header > 0) lt_window_pass(&csv->base.window, sample.rows[top.header].start);
  csv->notes.title_rows += top.header;
  csv->notes.may_have_a_title = top.is_doubtful;
  *lacks_a_name = top.lacks_a_name;
  return LT_OK;
}

static bool has_row_as_wide(const lt_csv_splitter *csv, int64_t width) {
  lt_sample sample;
  take_sample(&sample, csv);
  for (int k = 0; k < sample.count; k++)
    if (sample.rows[k].fields >= width) return true;
  return false;
}

static lt_status choose_shape(lt_csv_splitter *csv, int64_t given, lt_csv_record first) {
  if (first.fields > LT_MOST_COLUMNS)
    return lt_fail("it has more than %d columns", LT_MOST_COLUMNS);
  csv->shape = (lt_csv_row_shape){first.filled, first.fields};
  if (given == 0) return LT_OK;
  csv->shape = (lt_csv_row_shape){given, given};
  const bool is_too_narrow =
      first.fields > 0 && first.fields < given && !has_row_as_wide(csv, given);
  if (first.filled <= given && !is_too_narrow) return LT_OK;
  return lt_fail("line %" PRId64 " has %" PRId64 " fields, but column_names has %" PRId64,
                 csv->base.window.line, first.fields, given);
}

static lt_status read_header(lt_csv_splitter *csv, int64_t unnamed) {
  lt_csv_record record;
  LT_ALLOC(csv->header, csv->shape.width);
  memset(csv->header, 0, csv->shape.width * sizeof *csv->header);
  LT_TRY(lt_csv_peek(csv, &record, csv->header + unnamed, csv->shape.width - unnamed));
  lt_window_pass(&csv->base.window, record.end);
  return LT_OK;
}

static lt_status make_columns(lt_csv_splitter *csv) {
  lt_splitter *base = &csv->base;
  lt_number_style numbers = csv->numbers;
  if (!numbers.decimal) numbers.decimal = '.';
  LT_ALLOC(base->columns, csv->shape.width);
  base->column_count = csv->shape.width;
  for (int64_t k = 0; k < base->column_count; k++)
    base->columns[k] = (lt_field_column){.numbers = numbers, .is_spare = k >= csv->shape.fewest};
  return LT_OK;
}

static lt_status find_data(lt_csv_splitter *csv, const lt_csv_layout *layout) {
  bool lacks_a_name = false;
  lt_csv_record first;
  LT_TRY(pass_title(csv, layout, &lacks_a_name));
  LT_TRY(peek_filled(csv, &first));
  if (first.kind != LT_RECORD_READ) first.fields = 0;
  first.fields += lacks_a_name;
  first.filled += lacks_a_name;
  LT_TRY(choose_shape(csv, layout->width, first));
  if (layout->header && first.kind == LT_RECORD_READ) LT_TRY(read_header(csv, lacks_a_name));
  csv->first_line = csv->base.window.line;
  LT_TRY(make_columns(csv));
  // A header that ends in separators lets rows lack them, but a first row of data does not.
  if (!layout->header) csv->shape.fewest = csv->shape.width;
  return LT_OK;
}

static lt_status refuse_other_text(const lt_text_window *w) {
  const int64_t size = lt_min(w->size - w->at, LT_SIGNATURE_BYTES);
  const char *kind = lt_text_kind(w->bytes + w->at, size);
  return kind ? lt_fail("it is %s, not CSV; if it really is CSV, pass sep", kind) : LT_OK;
}

lt_status lt_csv_open(lt_csv_splitter *csv, const char *path, const lt_csv_layout *layout) {
  lt_text_window *w = &csv->base.window;
  csv->dialect = layout->dialect;
  csv->numbers = layout->numbers;
  csv->skip_end = layout->skip_end;
  LT_TRY(lt_text_open(&w->input, path, layout->encoding));
  LT_TRY(lt_csv_go_to(csv, lt_capped_add(layout->skip, 1)));
  const bool is_said_to_be_csv = layout->dialect.separator || !layout->dialect.quote;
  if (!is_said_to_be_csv) LT_TRY(refuse_other_text(w));
  LT_TRY(obey_named_separator(csv));
  detect_dialect(csv, layout);
  csv->base.rules.quote = csv->dialect.quote;
  csv->base.rules.escape = csv->dialect.escape;
  return find_data(csv, layout);
}
