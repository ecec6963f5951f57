// What one field of a CSV file holds, in a column that is not known to be text.
#pragma once

#include "frame/missing.h"
#include "frame/number.h"

typedef enum {
  LT_CSV_GAP,          // it is empty, or a missing token
  LT_CSV_MISSING_WORD, // such as NA, which is a gap only among numbers
  LT_CSV_BOOLEAN,
  LT_CSV_INTEGER,
  LT_CSV_ODD_INTEGER, // one that would not come back as it was written
  LT_CSV_REAL,
  LT_CSV_WORD,
} lt_csv_value_kind;

// Spaces inside quotes are part of a text, but not of a number.
static inline lt_string lt_csv_without_spaces(lt_string token) {
  while (token.length > 0 && token.bytes[token.length - 1] == ' ') token.length--;
  while (token.length > 0 && token.bytes[0] == ' ') {
    token.bytes++;
    token.length--;
  }
  return token;
}

static inline lt_csv_value_kind lt_csv_read_word(lt_scalar *value, lt_string token) {
  const bool is_true = lt_is_word(token.bytes, token.length, "true");
  *value = lt_boolean(is_true);
  if (is_true || lt_is_word(token.bytes, token.length, "false")) return LT_CSV_BOOLEAN;
  return lt_is_missing_word(token.bytes, token.length) ? LT_CSV_MISSING_WORD : LT_CSV_WORD;
}

// Sets `value` for a boolean or a number. `dtype` is what that will be stored in.
static inline lt_csv_value_kind lt_csv_read_value(lt_scalar *value, lt_string token, bool is_quoted,
                                                  lt_number_style style, lt_dtype dtype,
                                                  const lt_missing *missing) {
  if (lt_is_missing_text(missing, token)) return LT_CSV_GAP;
  if (is_quoted) token = lt_csv_without_spaces(token);
  const lt_number_form form = lt_parse_number(value, token.bytes, token.length, style, dtype);
  if (form == LT_NOT_A_NUMBER) return lt_csv_read_word(value, token);
  if (missing->number_count > 0 && lt_is_missing_number(missing, *value, lt_real_dtype(dtype)))
    return LT_CSV_GAP;
  if (form == LT_PLAIN_INTEGER) return LT_CSV_INTEGER;
  return form == LT_REAL_NUMBER ? LT_CSV_REAL : LT_CSV_ODD_INTEGER;
}
