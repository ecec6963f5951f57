// Names, addresses and dates have blanks too. Only rows that are mostly numbers are sure to be a
// table.
#include "io/csv/alignment.h"

#include "frame/number.h"

typedef struct {
  int64_t fields;
  int numbers; // and missing words
  int words;   // that are not quoted
  bool has_reals;
  bool starts_quoted;
} row_shape;

static row_shape shape_of(const lt_sample *sample, int row) {
  const lt_row_values values = lt_values_in_row(sample, row);
  return (row_shape){
      .fields = sample->rows[row].fields,
      .numbers = __builtin_popcountll((values.numbers & ~values.quoted) | values.missing_words),
      .words = __builtin_popcountll(values.words & ~values.quoted),
      .has_reals = values.reals != 0,
      .starts_quoted = values.quoted & 1};
}

static bool is_mostly_numbers(row_shape row) {
  return row.fields > 1 && row.numbers > 2 * row.words;
}

// Such as 1 234 567.
static bool is_one_number(const lt_sample *sample, int row) {
  const int64_t start = sample->rows[row].start;
  lt_string line = {sample->text.bytes + start, 0};
  while (line.bytes[line.length] != '\n' && line.bytes[line.length] != '\r') line.length++;
  line = lt_trimmed(line);
  lt_scalar value;
  return lt_parse_number(&value, line.bytes, line.length, (lt_number_style){'.', ' '},
                         LT_FLOAT64) != LT_NOT_A_NUMBER ||
         lt_parse_number(&value, line.bytes, line.length, (lt_number_style){',', ' '},
                         LT_FLOAT64) != LT_NOT_A_NUMBER;
}

static bool is_one_column_of_numbers(const lt_sample *sample, bool header) {
  for (int row = header; row < sample->count; row++) {
    const bool is_gap =
        sample->rows[row].fields == 1 && lt_values_in_row(sample, row).missing_words;
    if (!is_gap && !is_one_number(sample, row)) return false;
  }
  return true;
}

// The first of the rows that are like the last one.
static int start_of_body(const lt_sample *sample, row_shape last) {
  int start = sample->count;
  for (; start > 0; start--) {
    const row_shape row = shape_of(sample, start - 1);
    if (row.fields != last.fields || row.numbers != last.numbers) break;
  }
  return start;
}

static bool most_rows_are_measurements(const lt_sample *sample) {
  int count = 0;
  for (int k = 0; k < sample->count; k++) {
    const row_shape row = shape_of(sample, k);
    if (is_mostly_numbers(row) && row.has_reals) count++;
  }
  return 2 * count > sample->count;
}

static bool are_all_as_wide(const lt_sample *sample, int first) {
  for (int k = first; k < sample->count; k++)
    if (sample->rows[k].fields != sample->rows[first].fields) return false;
  return sample->rows[first].fields > 1;
}

// As R writes. No other separator could read such rows at all.
static bool has_quoted_labels(const lt_sample *sample, bool header) {
  for (int k = 0; k < sample->count; k++)
    if (!shape_of(sample, k).starts_quoted) return false;
  return are_all_as_wide(sample, header);
}

lt_alignment lt_alignment_of(const lt_sample *sample, bool header) {
  if (sample->is_faulty || sample->count <= header) return LT_NOT_ALIGNED;
  if (has_quoted_labels(sample, header)) return LT_ALIGNED;
  if (is_one_column_of_numbers(sample, header))
    return header && are_all_as_wide(sample, 0) ? LT_MAYBE_ALIGNED : LT_NOT_ALIGNED;
  const row_shape last = shape_of(sample, sample->count - 1);
  const int body = start_of_body(sample, last);
  const int64_t names = body > 0 ? sample->rows[body - 1].fields : 0;
  // R quotes the labels of the rows, and gives them no name.
  const bool has_names = names == last.fields || (names == last.fields - 1 && last.starts_quoted);
  if (is_mostly_numbers(last) && (body == 0 || (body == 1 && has_names))) return LT_ALIGNED;
  const bool is_regular = body == 1 && has_names && sample->count > 2;
  if (is_regular && last.fields > 1 && last.numbers > 0) return LT_MAYBE_ALIGNED;
  return most_rows_are_measurements(sample) ? LT_MAYBE_ALIGNED : LT_NOT_ALIGNED;
}
