// The search is made once a column is known to be text, so it costs other columns nothing.
#include "io/fields/strays.h"

#include "base/pool.h"
#include "io/fields/value.h"

enum { FEWEST_VALUES = 10 }; // among which one can be a stray

static lt_string text_in_row(const lt_field_column *column, int64_t row) {
  const int32_t place = ((const int32_t *)column->values)[row];
  return lt_string_of_place(lt_pool_so_far(&column->strings), place);
}

// One value, or under 1% of them.
static bool are_few(int64_t count, int64_t among) {
  return count == 1 ? among >= FEWEST_VALUES : 100 * count < among;
}

// Gives none unless they are few.
static lt_strays strays_in_style(const lt_field_column *column, lt_number_style style) {
  lt_strays strays = {0};
  for (int64_t row = 0; row < column->rows; row++) {
    const lt_string text = lt_without_spaces(text_in_row(column, row));
    lt_scalar value;
    if (text.length == 0) continue;
    if (lt_parse_number(&value, text.bytes, text.length, style, LT_FLOAT64) == LT_NOT_A_NUMBER) {
      if (lt_is_missing_word(text.bytes, text.length)) continue;
      if (strays.count == 0) strays.row = row;
      strays.count++;
      if (!are_few(strays.count, column->rows)) return (lt_strays){0};
    }
    strays.among++;
  }
  return are_few(strays.count, strays.among) ? strays : (lt_strays){0};
}

static lt_strays words_among_numbers(const lt_field_column *column) {
  if (column->doubt) return (lt_strays){0};
  const lt_number_style styles[] = {column->numbers, {'.', ','}, {',', '.'}, {',', ' '}};
  lt_strays fewest = {0};
  for (int k = 0; k < LT_COUNT_OF(styles); k++) {
    const lt_strays strays = strays_in_style(column, styles[k]);
    if (strays.count > 0 && (fewest.count == 0 || strays.count < fewest.count)) fewest = strays;
  }
  return fewest;
}

// Where quotes say what is text, any mixture is odd. The strays are the rarer sort.
static lt_strays rarer_sort(const lt_field_column *column) {
  const bool has_few_strings = column->quoted.count <= column->unquoted.count;
  const lt_tally rarer = has_few_strings ? column->quoted : column->unquoted;
  const int64_t among = column->quoted.count + column->unquoted.count;
  return (lt_strays){.count = rarer.count, .among = among, .row = rarer.first_row};
}

static lt_status search_columns(const void *job, int64_t begin, int64_t end) {
  const lt_splitter *splitter = job;
  for (int64_t k = begin; k < end; k++) {
    lt_field_column *column = &splitter->columns[k];
    if (column->kind != LT_COLUMN_TEXT || !column->is_inferred) continue;
    lt_strays *strays = &column->strays;
    *strays = splitter->rules.quotes_mean_text ? rarer_sort(column) : words_among_numbers(column);
    if (strays->count > 0) strays->first = lt_excerpt_of(text_in_row(column, strays->row));
  }
  return LT_OK;
}

// Gives whether any are in later rows than those that have been split.
static bool note_lines(const lt_splitter *splitter) {
  bool has_later = false;
  for (int64_t k = 0; k < splitter->column_count; k++) {
    lt_strays *strays = &splitter->columns[k].strays;
    if (strays->count == 0 || strays->line > 0) continue;
    const int64_t row = strays->row - splitter->rows_passed;
    if (row >= 0 && row < splitter->rows)
      strays->line = lt_line_of_row(splitter, row);
    else
      has_later = true;
  }
  return has_later;
}

lt_status lt_find_strays(lt_splitter *splitter) {
  const int64_t rows = splitter->rows_passed + splitter->rows;
  LT_TRY(lt_parallel_for(splitter->column_count, lt_grain(rows), search_columns, splitter));
  if (!note_lines(splitter)) return LT_OK;
  LT_TRY(lt_split_from_start(splitter));
  do {
    LT_TRY(lt_split_next(splitter));
  } while (splitter->rows > 0 && note_lines(splitter));
  return LT_OK;
}
