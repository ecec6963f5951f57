// A sample goes no further than the window, so a file of long rows has a short one.
#include "io/csv/sample.h"

#include "base/integer.h"
#include "frame/number.h"

void lt_take_sample(lt_sample *sample, lt_csv_text text, int64_t start, int64_t skip_end) {
  sample->text = text;
  sample->count = 0;
  sample->is_faulty = false;
  bool follows_blank = false;
  for (int seen = 0; seen < LT_SAMPLE_RECORDS && start < text.size; seen++) {
    const lt_csv_record record = lt_csv_split(&text, start, NULL, 0);
    sample->is_faulty = lt_csv_is_faulty(record);
    if (sample->is_faulty) return;
    // A row that is cut short is better than none.
    if (record.kind == LT_RECORD_UNFINISHED && (record.fields == 0 || sample->count > 1)) return;
    if (record.filled > 0)
      sample->rows[sample->count++] =
          (lt_sampled_row){start, record.fields, record.filled, follows_blank};
    follows_blank = record.filled == 0;
    start = record.end;
  }
  if (start == text.size && text.is_last && sample->count > skip_end)
    sample->count -= (int)skip_end;
}

lt_row_values lt_values_in_row(const lt_sample *sample, int row) {
  lt_split_field fields[LT_SAMPLE_FIELDS];
  lt_csv_split(&sample->text, sample->rows[row].start, fields, LT_SAMPLE_FIELDS);
  const lt_number_style decimal_comma = {',', '.'};
  lt_row_values values = {0};
  for (int k = 0; k < lt_min(sample->rows[row].fields, LT_SAMPLE_FIELDS); k++) {
    const uint64_t bit = (uint64_t)1 << k;
    const char *text = sample->text.bytes + fields[k].start;
    const size_t length = fields[k].length;
    lt_scalar value;
    lt_number_form form = lt_parse_number(&value, text, length, LT_PLAIN_NUMBERS, LT_FLOAT64);
    if (form != LT_NOT_A_NUMBER)
      values.plain |= bit;
    else
      form = lt_parse_number(&value, text, length, decimal_comma, LT_FLOAT64);
    if (fields[k].quoted) values.quoted |= bit;
    if (form == LT_REAL_NUMBER) values.reals |= bit;
    if (form != LT_NOT_A_NUMBER)
      values.numbers |= bit;
    else if (lt_is_missing_word(text, length))
      values.missing_words |= bit;
    else if (length > 0)
      values.words |= bit;
  }
  return values;
}

lt_string lt_first_field(const lt_sample *sample, int row) {
  lt_split_field field;
  lt_csv_split(&sample->text, sample->rows[row].start, &field, 1);
  return (lt_string){sample->text.bytes + field.start, field.length};
}
