// Finds where the data starts: past any title, "sep=" line and header.
#include <string.h>

#include "io/csv/reader.h"
#include "io/csv/separator.h"
#include "io/stream/signature.h"

// In lines. Without a limit, a file of one column would be read to its end in search of a header.
enum { LONGEST_TITLE = 64 };

// Passes blank lines. At the end of the file, the record is still blank.
static lt_status peek_filled(lt_csv_window *w, lt_csv_record *record) {
  for (;;) {
    LT_TRY(lt_csv_window_peek(w, record, NULL, 0));
    if (record->kind == LT_RECORD_READ || record->end == w->at) return LT_OK;
    lt_csv_window_pass(w, record->end);
  }
}

// Passes leading lines that fill only their first field, if a line of several follows them.
static lt_status pass_title(lt_csv_reader *reader, bool header, lt_csv_record *record) {
  lt_csv_window *w = &reader->window;
  const int64_t first_line = w->line;
  for (int lines = 0; lines <= LONGEST_TITLE; lines++) {
    LT_TRY(peek_filled(w, record));
    if (record->kind == LT_RECORD_BLANK) break;
    const int64_t width = header ? record->filled : record->fields;
    if (width > 1) {
      reader->title_lines = lines;
      return LT_OK;
    }
    lt_csv_window_pass(w, record->end);
  }
  LT_TRY(lt_csv_window_go_to(w, first_line));
  return peek_filled(w, record);
}

static lt_status read_header(lt_csv_reader *reader) {
  lt_csv_window *w = &reader->window;
  lt_csv_record record;
  LT_ALLOC(reader->header, w->width);
  LT_TRY(lt_csv_window_peek(w, &record, reader->header, w->width));
  lt_csv_window_pass(w, record.end);
  return LT_OK;
}

static lt_status choose_width(lt_csv_window *w, const lt_csv_layout *layout, lt_csv_record first) {
  int64_t found = first.kind == LT_RECORD_READ ? first.fields : 0;
  if (layout->width && found && (found < layout->width || first.filled > layout->width))
    return lt_fail("line %" PRId64 " has %" PRId64 " fields, but column_names has %" PRId64,
                   w->line, found, layout->width);
  if (found > LT_CSV_MOST_COLUMNS)
    return lt_fail("it has more than %d columns", LT_CSV_MOST_COLUMNS);
  w->width = layout->width ? layout->width : found;
  return LT_OK;
}

// The separator that the next line names, if it is Excel's sep=; with or without quotes. Otherwise
// 0.
static char named_separator(const lt_csv_window *w) {
  enum { PREFIX_LENGTH = sizeof "sep=" - 1 };
  const char *line = w->text.bytes + w->at;
  if (w->text.size - w->at <= PREFIX_LENGTH) return 0;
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
static lt_status settle_separator(lt_csv_window *w, const lt_csv_layout *layout) {
  char *separator = &w->text.dialect.separator;
  const char named = named_separator(w);
  if (!*separator) *separator = named;
  if (named) return lt_csv_window_skip_line(w);
  if (!*separator)
    *separator = lt_detect_separator(w->text, w->at, layout->header, layout->numbers.decimal);
  return LT_OK;
}

static lt_status refuse_other_text(const lt_csv_window *w) {
  const int64_t size = lt_min(w->text.size - w->at, LT_SIGNATURE_BYTES);
  const char *kind = lt_text_kind(w->text.bytes + w->at, size);
  return kind ? lt_fail("it is %s, not CSV; if it really is CSV, pass sep", kind) : LT_OK;
}

static lt_status make_columns(lt_csv_reader *reader, int64_t named) {
  lt_number_style numbers = {reader->numbers.decimal ? reader->numbers.decimal : '.',
                             reader->numbers.thousands};
  LT_ALLOC(reader->columns, reader->window.width);
  reader->column_count = reader->window.width;
  for (int64_t k = 0; k < reader->column_count; k++)
    reader->columns[k] = (lt_csv_column){.numbers = numbers, .is_spare = k >= named};
  return LT_OK;
}

lt_status lt_csv_open(lt_csv_reader *reader, const char *path, const lt_csv_layout *layout) {
  lt_csv_window *w = &reader->window;
  lt_csv_record first;
  w->text.dialect = layout->dialect;
  reader->numbers = layout->numbers;
  LT_TRY(lt_text_open(&w->input, path, layout->encoding));
  LT_TRY(lt_csv_window_go_to(w, lt_capped_add(layout->skip, 1)));
  const bool is_said_to_be_csv = layout->dialect.separator || !layout->dialect.quote;
  if (!is_said_to_be_csv) LT_TRY(refuse_other_text(w));
  LT_TRY(settle_separator(w, layout));
  if (layout->width == 1) // every line would look like a title
    LT_TRY(peek_filled(w, &first));
  else
    LT_TRY(pass_title(reader, layout->header, &first));
  LT_TRY(choose_width(w, layout, first));
  if (layout->header && first.kind == LT_RECORD_READ) LT_TRY(read_header(reader));
  reader->first_line = w->line;
  const int64_t named = layout->width ? layout->width : first.filled;
  w->last_is_spare = layout->header && named < w->width;
  return make_columns(reader, named);
}
