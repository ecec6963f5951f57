// Each candidate is tried on the first records, and judged by how many of them it makes agree.
#include "io/csv/separator.h"

#include <string.h>

#include "base/integer.h"
#include "io/csv/alignment.h"
#include "io/csv/header.h"

enum { NO_SEPARATOR = '\x1f' }; // for a file of one column

// What one separator makes of the sample. The first row is the first of several fields that is not
// in a title.
typedef struct {
  int titles; // rows before the first
  int good;   // rows as wide as the first, and that one itself
  int narrow; // rows of several fields that end early
  int wide;
  int bad; // all that are not good, and one for faulty quotes
  bool starts_with_numbers;
} trial;

// Either may end in spare separators.
static bool are_as_wide(lt_sampled_row a, lt_sampled_row b) {
  return a.fields >= b.filled && b.fields >= a.filled;
}

static trial judge(const lt_sample *sample, int titles) {
  trial result = {.titles = titles, .bad = sample->is_faulty};
  if (titles == sample->count) return result;
  const lt_sampled_row first = sample->rows[titles];
  const uint64_t first_two = 3;
  result.starts_with_numbers = (lt_values_in_row(sample, titles).plain & first_two) == first_two;
  for (int k = titles; k < sample->count; k++) {
    const lt_sampled_row row = sample->rows[k];
    if (are_as_wide(row, first)) {
      result.good++;
      continue;
    }
    result.bad++;
    if (row.filled > first.fields)
      result.wide++;
    else if (row.fields > 1)
      result.narrow++;
  }
  return result;
}

static int rows_of_one_field(const lt_sample *sample) {
  int count = 0;
  while (count < sample->count && sample->rows[count].fields == 1) count++;
  return count;
}

// A name over lines such as 1,5 is a column of numbers, not a title over a header of numbers.
static bool is_one_numeric_column(trial result, bool header) {
  return header && result.starts_with_numbers && result.titles == 1;
}

// The rows that speak for a separator, or 0 if they do not convince. After a title it takes more,
// since the file may be one column of text that has such marks in it.
static int score(trial result, bool header) {
  const int narrow = result.wide == 0 ? result.narrow : 0;
  const int fitting = result.good + narrow;
  if (result.titles == 0) return fitting;
  if (is_one_numeric_column(result, header)) return 0;
  return result.good >= 2 && fitting > 4 * (result.bad - narrow) ? fitting : 0;
}

// The same if the first row of several fields is narrower than those below it.
static int score_below_top(const lt_sample *sample, int titles) {
  const lt_csv_top top = lt_find_top(sample, titles);
  if (top.header == titles && !top.lacks_a_name) return 0;
  return score(judge(sample, top.header + top.lacks_a_name), false);
}

// Less will do for the comma, if nothing else convinces. Rows that do not agree are then reported
// as such, and not taken for one column.
static bool is_plausible(trial result, bool header) {
  if (is_one_numeric_column(result, header)) return false;
  return result.titles == 0 || result.good >= 2;
}

// Some aligned files have a tab as well, before a last column of names.
static bool has_aligned_first_field(const lt_sample *sample) {
  const lt_string field = lt_first_field(sample, sample->count - 1);
  return memmem(field.bytes, field.length, "  ", 2) != NULL;
}

bool lt_detect_separator(lt_csv_text *text, int64_t start, lt_csv_hints hints) {
  // The earlier one wins a tie. The comma is late, since it may be in the numbers of every row.
  static const char candidates[] = {'\t', ';', ',', '|'};
  char best = 0;
  char last_resort = NO_SEPARATOR;
  int best_score = 0;
  bool may_have_blanks = true;
  lt_sample sample;
  for (int k = 0; k < LT_COUNT_OF(candidates); k++) {
    const char candidate = candidates[k];
    if (candidate == hints.decimal) continue;
    text->dialect.separator = candidate;
    lt_take_sample(&sample, *text, start, hints.skip_end);
    const trial result = judge(&sample, rows_of_one_field(&sample));
    if (candidate == ',' && is_plausible(result, hints.header)) last_resort = ',';
    int found = score(result, hints.header);
    if (hints.header) found = (int)lt_max(found, score_below_top(&sample, result.titles));
    if (found <= best_score) continue;
    best = candidate;
    best_score = found;
    may_have_blanks = candidate == '\t' && has_aligned_first_field(&sample);
  }
  text->dialect.separator = best ? best : last_resort;
  if (!may_have_blanks || hints.is_one_column) return false;
  lt_csv_text with_blanks = *text;
  with_blanks.dialect.separator = ' ';
  with_blanks.dialect.splits_at_blanks = true;
  lt_take_sample(&sample, with_blanks, start, hints.skip_end);
  const lt_alignment alignment = lt_alignment_of(&sample, hints.header);
  if (best || alignment != LT_ALIGNED) return alignment != LT_NOT_ALIGNED;
  *text = with_blanks;
  return false;
}
