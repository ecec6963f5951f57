// What one value of a column means to an encoder. Fitting, whole frames and single records all ask
// here, which is why they agree.
#pragma once

#include "frame/missing.h"
#include "frame/number.h"
#include "frame/string_index.h"
#include "frame/text/pattern.h"

// A text, or else a number. An empty text and NaN are missing.
typedef struct {
  lt_string text; // its bytes are NULL for a number
  lt_scalar number;
} lt_field;

#define LT_MISSING_FIELD ((lt_field){.text = {"", 0}})

// How the column was read when it was fitted.
typedef struct {
  bool is_text;              // otherwise a text is read as a number
  lt_dtype precision;        // the float dtype that numbers are rounded to
  lt_number_style marks;     // decimal and thousands
  bool trims;                // text loses the spaces around it, as in a CSV file
  const lt_missing *missing; // the tokens that stand for a gap
  lt_string split;           // between several values in a field, or empty
  const lt_pattern *words;   // if the categories are a text's terms, what matches a word; or NULL
  int longest_term;          // in words
} lt_field_rules;

enum { LT_LONGEST_TERM = 8 }; // words

// NaN if the field is missing. A text that is no number is an error.
lt_status lt_field_number(lt_scalar *number, const lt_field_rules *rules, lt_field field);

typedef lt_status (*lt_category_visitor)(void *visitor, lt_string category);

// Visits each category in the field; or, if it has none, the empty text. A text that is among those
// `known` is not trimmed, since quotes may have kept its spaces.
lt_status lt_each_category(const lt_field_rules *rules, const lt_string_index *known,
                           lt_field field, lt_category_visitor visit, void *visitor);
