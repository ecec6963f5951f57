// What one field holds, in a column that is not known to be text.
#pragma once

#include "io/fields/field.h"
#include "io/fields/padded_number.h"

typedef enum {
  LT_VALUE_GAP,          // it is empty, or a missing token
  LT_VALUE_MISSING_WORD, // such as NA, which is a gap only among numbers
  LT_VALUE_BOOLEAN,
  LT_VALUE_INTEGER,
  LT_VALUE_ODD_INTEGER, // one that would not come back as it was written
  LT_VALUE_REAL,
  LT_VALUE_ODD_REAL, // one with leading zeros, which may be a code
  LT_VALUE_WORD,
} lt_value_kind;

// For a set of kinds.
static inline unsigned lt_bit_of(lt_value_kind kind) { return 1U << kind; }

// How a column reads its values.
typedef struct {
  lt_number_style numbers;
  lt_dtype dtype; // that they will be stored in
  bool quotes_mean_text;
} lt_value_style;

// Spaces inside quotes are part of a text, but not of a number.
static inline lt_string lt_without_spaces(lt_string token) {
  while (token.length > 0 && token.bytes[token.length - 1] == ' ') token.length--;
  while (token.length > 0 && token.bytes[0] == ' ') {
    token.bytes++;
    token.length--;
  }
  return token;
}

// "true" or "false", in any case. The two come in no order, so nothing branches on which it is.
static inline bool lt_read_boolean(lt_scalar *value, lt_string token) {
  const uint64_t to_lower_case = 0x2020202020202020U;
  uint64_t bytes, yes = 0, no = 0;
  memcpy(&bytes, token.bytes, sizeof bytes);
  memcpy(&yes, "true", 4);
  memcpy(&no, "false", 5);
  bytes |= to_lower_case;
  const bool is_true = (token.length == 4) & ((bytes & 0xffffffffU) == yes);
  const bool is_false = (token.length == 5) & ((bytes & 0xffffffffffU) == no);
  *value = lt_boolean(is_true);
  return is_true | is_false;
}

static inline bool lt_has_leading_zeros(lt_string real) {
  const char *digits = real.bytes + (real.bytes[0] == '-');
  return (digits[0] == '0') & (digits[1] >= '0') & (digits[1] <= '9'); // a real has two bytes
}

// Reads field i of the run, and sets `value` for a boolean or a number.
__attribute__((always_inline)) static inline lt_value_kind
lt_read_value(lt_scalar *value, const lt_field_run *run, int64_t i, lt_value_style style) {
  const lt_missing *missing = &run->rules->missing;
  const lt_split_field field = run->fields[i];
  lt_string token = {run->bytes + field.start, field.length};
  if (field.is_list) return LT_VALUE_WORD;
  if (lt_is_missing_text(missing, token)) return LT_VALUE_GAP;
  if (field.quoted) {
    token = lt_without_spaces(token);
    if (style.quotes_mean_text || token.length == 0) return LT_VALUE_WORD;
  }
  if (token.bytes[0] > '9' && lt_read_boolean(value, token)) return LT_VALUE_BOOLEAN;
  const lt_number_form form =
      lt_parse_padded_number(value, token.bytes, token.length, style.numbers, style.dtype);
  if (form == LT_NOT_A_NUMBER)
    return lt_is_missing_word(token.bytes, token.length) ? LT_VALUE_MISSING_WORD : LT_VALUE_WORD;
  if (missing->number_count > 0 &&
      lt_is_missing_number(missing, *value, lt_real_dtype(style.dtype)))
    return LT_VALUE_GAP;
  if (form == LT_PLAIN_INTEGER) return LT_VALUE_INTEGER;
  if (form == LT_ODD_INTEGER) return LT_VALUE_ODD_INTEGER;
  return lt_has_leading_zeros(token) ? LT_VALUE_ODD_REAL : LT_VALUE_REAL;
}
