// A narrow first row is a title, or a header with no name for the rows' labels, or else the header
// of rows that are too long. What the next rows hold tells which.
#include "io/csv/header.h"

#include "base/integer.h"

// Whether the row has a word where those below it have numbers.
static bool names_numbers(const lt_sample *sample, int row) {
  enum { ROWS_BELOW = 20 };
  uint64_t numbers = 0;
  uint64_t words = 0;
  for (int k = row + 1; k < lt_min(sample->count, row + 1 + ROWS_BELOW); k++) {
    const lt_row_values below = lt_values_in_row(sample, k);
    numbers |= below.numbers;
    words |= below.words;
  }
  return (lt_values_in_row(sample, row).words & numbers & ~words) != 0;
}

// Whether the rows below fit under this one, and most of them are wider than the title.
static bool heads_the_rest(const lt_sample *sample, int row, int64_t title_width) {
  int wider = 0;
  for (int k = row + 1; k < sample->count; k++) {
    if (sample->rows[k].filled > sample->rows[row].fields) return false;
    if (sample->rows[k].filled > title_width) wider++;
  }
  return 2 * wider > sample->count - row - 1;
}

static bool has_one_name_too_few(const lt_sample *sample, int first) {
  const int64_t width = sample->rows[first].fields + 1;
  bool fills_last = false;
  for (int k = first + 1; k < sample->count; k++) {
    if (sample->rows[k].fields != width) return false;
    fills_last |= sample->rows[k].filled == width;
  }
  return fills_last;
}

// For a row that is wider than all from `first` on, of which the widest has `title_width` values.
static bool is_header(const lt_sample *sample, int first, int row, int64_t title_width) {
  if (!heads_the_rest(sample, row, title_width)) return false;
  const lt_sampled_row candidate = sample->rows[row];
  const bool is_far_wider = candidate.filled > 2 * title_width;
  const bool has_only_names = lt_values_in_row(sample, row).numbers == 0;
  // Then the first row could be a header that leaves its last columns unnamed.
  const bool fits_under_first = candidate.filled <= sample->rows[first].fields;
  const bool has_evidence = has_only_names && (!fits_under_first || sample->count - row > 2);
  if (names_numbers(sample, row) && (has_evidence || candidate.follows_blank)) return true;
  if (candidate.follows_blank && is_far_wider) return true;
  // With weaker signs, any other way to read the file comes first.
  if (fits_under_first || has_one_name_too_few(sample, first)) return false;
  return has_only_names || candidate.follows_blank || is_far_wider;
}

lt_csv_top lt_find_top(const lt_sample *sample, int first) {
  if (first >= sample->count) return (lt_csv_top){.header = first};
  int64_t title_width = sample->rows[first].filled;
  for (int row = first + 1; row < lt_min(sample->count, LT_LONGEST_TITLE + 1); row++) {
    if (sample->rows[row].filled <= title_width) continue;
    if (is_header(sample, first, row, title_width)) return (lt_csv_top){.header = row};
    title_width = sample->rows[row].filled;
  }
  if (!has_one_name_too_few(sample, first)) return (lt_csv_top){.header = first};
  const bool has_data_next =
      lt_values_in_row(sample, first + 1).numbers != 0 && !names_numbers(sample, first + 1);
  const bool could_be_header = !has_data_next || sample->rows[first + 1].follows_blank;
  return (lt_csv_top){first, .lacks_a_name = true, .is_doubtful = could_be_header};
}
