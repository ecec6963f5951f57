// Each candidate is tried on the first records, and judged by how many of them it makes agree.
#include "io/csv/separator.h"

#include "base/integer.h"
#include "frame/number.h"

enum {
  SAMPLE_RECORDS = 300,
  SAMPLE_FIELDS = 2,     // of the first row, to see whether those are numbers
  NO_SEPARATOR = '\x1f', // for a file of one column
};

// What one separator makes of the sample. The first row is the first record of several fields.
typedef struct {
  int titles; // records of one field, before the first row
  int good;   // records as wide as the first row, and that row itself
  int bad;    // the others, and any with faulty quotes
  bool starts_with_numbers;
} trial;

static bool are_numbers(const lt_csv_text *text, const lt_csv_field *fields) {
  for (int k = 0; k < SAMPLE_FIELDS; k++) {
    lt_scalar value;
    const lt_number_form form = lt_parse_number(&value, text->bytes + fields[k].start,
                                                fields[k].length, LT_PLAIN_NUMBERS, LT_FLOAT64);
    if (form == LT_NOT_A_NUMBER) return false;
  }
  return true;
}

// Either may end in spare separators.
static bool are_as_wide(lt_csv_record a, lt_csv_record b) {
  return a.fields >= b.filled && b.fields >= a.filled;
}

static trial try_separator(const lt_csv_text *text, int64_t at) {
  trial result = {0};
  lt_csv_record first_row = {0};
  for (int seen = 0; seen < SAMPLE_RECORDS && at < text->size; seen++) {
    lt_csv_field fields[SAMPLE_FIELDS];
    const lt_csv_record record = lt_csv_split(text, at, fields, SAMPLE_FIELDS);
    if (lt_csv_is_faulty(record)) {
      result.bad++;
      break;
    }
    const bool ends_within_quotes = record.kind == LT_RECORD_UNFINISHED && record.fields == 0;
    if (ends_within_quotes) break;
    at = record.end;
    if (record.filled == 0) continue;
    if (first_row.fields == 0 && record.fields > 1) {
      first_row = record;
      result.starts_with_numbers = are_numbers(text, fields);
    }
    if (first_row.fields == 0)
      result.titles++;
    else if (are_as_wide(record, first_row))
      result.good++;
    else
      result.bad++;
  }
  return result;
}

// A name over lines such as 1,5 is a column of numbers, not a title over a header of numbers.
static bool is_one_numeric_column(trial result, bool header) {
  return header && result.starts_with_numbers && result.titles == 1;
}

// After a title it takes more, since the file may be one column of text that has such marks in it.
static bool is_convincing(trial result, bool header) {
  if (result.titles == 0) return result.good > 0;
  if (is_one_numeric_column(result, header)) return false;
  return result.good >= 2 && result.good > 4 * result.bad;
}

// Less will do for the comma, if nothing else convinces. Rows that do not agree are then reported
// as such, and not taken for one column.
static bool is_plausible(trial result, bool header) {
  if (is_one_numeric_column(result, header)) return false;
  return result.titles == 0 || result.good >= 2;
}

char lt_detect_separator(lt_csv_text text, int64_t start, bool header, char decimal) {
  // The earlier one wins a tie. The comma is late, since it may be in the numbers of every row.
  static const char candidates[] = {'\t', ';', ',', '|'};
  char best = 0;
  char last_resort = NO_SEPARATOR;
  int most_good = 0;
  for (int k = 0; k < LT_COUNT_OF(candidates); k++) {
    const char candidate = candidates[k];
    if (candidate == decimal) continue;
    text.dialect.separator = candidate;
    const trial result = try_separator(&text, start);
    if (candidate == ',' && is_plausible(result, header)) last_resort = ',';
    if (is_convincing(result, header) && result.good > most_good) {
      best = candidate;
      most_good = result.good;
    }
  }
  return best ? best : last_resort;
}
