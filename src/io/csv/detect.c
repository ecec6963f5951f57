// Each guess is tried, and judged by what it makes of the file.
#include "io/csv/detect.h"

enum { SAMPLE_RECORDS = 300, NO_SEPARATOR = '\x1f' };

typedef struct {
  int titles, good, bad;
  bool header_is_numeric;
} trial;

static bool are_numbers(const lt_csv_text *text, const lt_csv_field *fields, int64_t count) {
  lt_scalar value;
  for (int64_t k = 0; k < count; k++)
    if (!lt_parse_number(&value, text->bytes + fields[k].start, fields[k].length, LT_PLAIN_NUMBERS,
                         LT_FLOAT64))
      return false;
  return true;
}

static trial try_separator(const lt_csv_text *text, int64_t at) {
  trial t = {0};
  lt_csv_record first = {0};
  for (int seen = 0; seen < SAMPLE_RECORDS && at < text->size; seen++) {
    lt_csv_field fields[2];
    lt_csv_record record = lt_csv_split(text, at, fields, 2, 1);
    if (record.kind > LT_RECORD_UNFINISHED) t.bad++;
    if (record.kind > LT_RECORD_UNFINISHED ||
        (record.kind == LT_RECORD_UNFINISHED && !record.fields))
      break;
    at = record.end;
    if (record.filled == 0) continue;
    if (first.fields == 0 && record.fields > 1) {
      first = record;
      t.header_is_numeric = are_numbers(text, fields, 2);
    }
    bool fits = record.fields >= first.filled && record.filled <= first.fields;
    *(first.fields == 0 ? &t.titles : fits ? &t.good : &t.bad) += 1;
  }
  return t;
}

// A name over lines such as 1,5 is a column of numbers, not a title over a header of numbers.
static bool is_one_numeric_column(trial t, bool header) {
  return header && t.header_is_numeric && t.titles == 1;
}

static bool is_convincing(trial t, bool header) {
  if (t.titles == 0) return t.good > 0;
  return t.good >= 2 && t.good > 4 * t.bad && !is_one_numeric_column(t, header);
}

// On a tie the comma loses to the first two, since it may be in the numbers of every row.
char lt_detect_separator(lt_csv_text text, int64_t start, bool header, char decimal) {
  char best = 0, otherwise = NO_SEPARATOR;
  int most = 0;
  for (const char *candidate = "\t;,|"; *candidate; candidate++) {
    text.dialect.separator = *candidate;
    trial t = try_separator(&text, start);
    if (*candidate == decimal) continue;
    // Rows that do not agree are then reported as such, not taken for one column.
    if (*candidate == ',' && (t.titles == 0 || t.good >= 2) && !is_one_numeric_column(t, header))
      otherwise = ',';
    if (!is_convincing(t, header) || t.good <= most) continue;
    best = *candidate;
    most = t.good;
  }
  return best ? best : otherwise;
}

// Styles that both read a column agree on its values, unless they differ over a comma in it.
static const lt_number_style styles[] = {{'.', ','}, {',', '.'},  {'.', ' '},
                                         {',', ' '}, {'.', '\''}, {',', '\''}};
enum { WITH_DOT = 0x15, WITH_COMMA = 0x2a, COMMA_GROUPS = 0x01 };

static bool reads_as_numbers(const lt_dictionary *levels, lt_number_style style) {
  for (int64_t k = 0; k < levels->count; k++) {
    const char *text = levels->text + levels->levels[k].start;
    lt_scalar value;
    lt_number_form form =
        lt_parse_number(&value, text, levels->levels[k].length, style, LT_FLOAT64);
    if (form == LT_ODD_INTEGER || (!form && !lt_is_missing_word(text, levels->levels[k].length)))
      return false;
  }
  return true;
}

// The styles, as bits, in which a column that came out as text holds numbers after all.
static unsigned readings_of(const lt_csv_column *column) {
  if (!column->is_inferred || column->kind != LT_COLUMN_TEXT ||
      reads_as_numbers(&column->dictionary, column->numbers))
    return 0;
  unsigned readings = 0;
  for (int k = 0; k < LT_COUNT_OF(styles); k++)
    readings |= (unsigned)reads_as_numbers(&column->dictionary, styles[k]) << k;
  return readings;
}

// The styles that the file's own numbers leave open, or all if they contradict each other.
static unsigned evidence_in(const lt_csv_column *columns, int64_t count) {
  bool dot = false, comma = false;
  for (int64_t k = 0; k < count; k++) {
    unsigned readings = readings_of(&columns[k]);
    dot |= (columns[k].kind == LT_COLUMN_REALS && columns[k].dots == LT_DOTS_DECIMAL) ||
           (readings && !(readings & WITH_COMMA));
    comma |= readings && !(readings & WITH_DOT);
  }
  return dot == comma ? WITH_DOT | WITH_COMMA : dot ? WITH_DOT : WITH_COMMA;
}

static void read_again(lt_csv_column *column, unsigned readings) {
  lt_csv_column_reset(column, LT_COLUMN_EMPTY);
  column->numbers = styles[__builtin_ctz(readings)];
}

// For a numeric column that either style reads. A scan goes on to read later rows in the same one.
static void follow_the_file(lt_csv_column *column, unsigned likely, char separator) {
  if (likely == WITH_COMMA && column->dots == LT_DOTS_EITHER) read_again(column, WITH_COMMA);
  if (likely == WITH_COMMA) column->numbers = styles[__builtin_ctz(WITH_COMMA)];
  if (likely == (WITH_DOT | WITH_COMMA) && column->dots == LT_DOTS_EITHER && separator == ';')
    column->doubt = "may have thousands marks, but its dots are read as decimal points";
}

void lt_detect_number_styles(lt_csv_column *columns, int64_t count, char decimal, char separator) {
  const unsigned likely = !decimal         ? evidence_in(columns, count)
                          : decimal == '.' ? WITH_DOT
                          : decimal == ',' ? WITH_COMMA
                                           : 0;
  for (lt_csv_column *column = columns; column < columns + count; column++) {
    unsigned readings = readings_of(column);
    if (decimal || (readings & likely)) readings &= likely;
    if ((readings & COMMA_GROUPS) && (readings & WITH_COMMA)) {
      column->doubt = "may have decimal commas or thousands marks, so it stays text";
    } else if (readings) {
      read_again(column, readings);
    } else if (!decimal && separator != ',' && column->kind >= LT_COLUMN_EMPTY) {
      follow_the_file(column, likely, separator);
    }
  }
}
