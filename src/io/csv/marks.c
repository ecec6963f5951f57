// A column that came out as text is tried in each style of number. The other columns settle ties.
#include "io/csv/marks.h"

#include <arpa/inet.h>

// A style's name gives its decimal mark, and then its thousands mark. Two styles that both read a
// column agree on its values, unless they differ over a comma in it.
enum { DOT_COMMA, COMMA_DOT, DOT_SPACE, COMMA_SPACE, DOT_APOSTROPHE, COMMA_APOSTROPHE };

static const lt_number_style styles[] = {
    [DOT_COMMA] = {'.', ','},   [COMMA_DOT] = {',', '.'},       [DOT_SPACE] = {'.', ' '},
    [COMMA_SPACE] = {',', ' '}, [DOT_APOSTROPHE] = {'.', '\''}, [COMMA_APOSTROPHE] = {',', '\''},
};

// It has a bit for each style.
typedef unsigned style_set;

enum {
  NO_STYLES = 0,
  DECIMAL_DOT = (1 << DOT_COMMA) | (1 << DOT_SPACE) | (1 << DOT_APOSTROPHE),
  DECIMAL_COMMA = (1 << COMMA_DOT) | (1 << COMMA_SPACE) | (1 << COMMA_APOSTROPHE),
  THOUSANDS_COMMA = 1 << DOT_COMMA,
  ALL_STYLES = DECIMAL_DOT | DECIMAL_COMMA,
};

static bool overlap(style_set a, style_set b) { return (a & b) != NO_STYLES; }

static lt_number_style first_of(style_set set) { return styles[__builtin_ctz(set)]; }

static bool reads_as_numbers(const lt_strings *strings, lt_number_style style) {
  for (int64_t k = 0; k < strings->count; k++) {
    const lt_string text = lt_strings_at(strings, k);
    lt_scalar value;
    const lt_number_form form = lt_parse_number(&value, text.bytes, text.length, style, LT_FLOAT64);
    if (form == LT_ODD_INTEGER) return false;
    if (form == LT_NOT_A_NUMBER && !lt_is_missing_word(text.bytes, text.length)) return false;
  }
  return true;
}

// Those of one network, such as 192.168.100.200, can all look like numbers with thousands marks.
static bool are_ip_addresses(const lt_strings *strings) {
  for (int64_t k = 0; k < strings->count; k++) {
    struct in_addr address;
    if (inet_pton(AF_INET, lt_excerpt_of(lt_strings_at(strings, k)).chars, &address) != 1)
      return false;
  }
  return true;
}

// The styles in which a column that came out as text holds numbers after all.
static style_set readings_of(const lt_field_column *column) {
  if (!column->is_inferred || column->kind != LT_COLUMN_TEXT) return NO_STYLES;
  const lt_strings *strings = lt_pool_so_far(&column->strings);
  // Then it is text for another reason, such as long integers beside a gap.
  if (reads_as_numbers(strings, column->numbers)) return NO_STYLES;
  if (are_ip_addresses(strings)) return NO_STYLES;
  style_set readings = NO_STYLES;
  for (int k = 0; k < LT_COUNT_OF(styles); k++)
    if (reads_as_numbers(strings, styles[k])) readings |= 1U << k;
  return readings;
}

// The styles that the file's own numbers leave open, or all if they contradict each other.
static style_set styles_shown_by(const lt_field_column *columns, int64_t count) {
  bool needs_dot = false;
  bool needs_comma = false;
  for (int64_t k = 0; k < count; k++) {
    const lt_field_column *column = &columns[k];
    if (column->kind == LT_COLUMN_REALS && column->dots == LT_DOTS_DECIMAL) needs_dot = true;
    const style_set readings = readings_of(column);
    if (readings == NO_STYLES) continue;
    if (!overlap(readings, DECIMAL_COMMA)) needs_dot = true;
    if (!overlap(readings, DECIMAL_DOT)) needs_comma = true;
  }
  if (needs_dot == needs_comma) return ALL_STYLES;
  return needs_dot ? DECIMAL_DOT : DECIMAL_COMMA;
}

static style_set styles_with_decimal(char mark) {
  if (mark == '.') return DECIMAL_DOT;
  if (mark == ',') return DECIMAL_COMMA;
  return NO_STYLES;
}

static void read_again(lt_field_column *column, lt_number_style style) {
  lt_field_column_reset(column, LT_COLUMN_EMPTY);
  column->numbers = style;
}

// For a column of numbers that either decimal mark can read.
static void follow_the_file(lt_field_column *column, style_set likely, char separator) {
  const bool dots_may_group = column->dots == LT_DOTS_EITHER;
  if (likely == DECIMAL_COMMA && dots_may_group)
    read_again(column, styles[COMMA_DOT]);
  else if (likely == DECIMAL_COMMA)
    column->numbers = styles[COMMA_DOT]; // for the rows that a scan reads later
  else if (likely == ALL_STYLES && dots_may_group && separator == ';')
    column->doubt = "may have thousands marks, but its dots are read as decimal points";
}

void lt_detect_marks(lt_field_column *columns, int64_t count, char decimal, char separator) {
  const style_set likely = decimal ? styles_with_decimal(decimal) : styles_shown_by(columns, count);
  for (int64_t k = 0; k < count; k++) {
    lt_field_column *column = &columns[k];
    style_set readings = readings_of(column);
    // The user's mark binds every column. The file's only settles a tie.
    if (decimal || overlap(readings, likely)) readings &= likely;
    if (overlap(readings, THOUSANDS_COMMA) && overlap(readings, DECIMAL_COMMA))
      column->doubt = "may have decimal commas or thousands marks, so it stays text";
    else if (readings != NO_STYLES)
      read_again(column, first_of(readings));
    else if (!decimal && separator != ',' && lt_is_guessing(column))
      follow_the_file(column, likely, separator);
  }
}
