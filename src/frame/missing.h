// The tokens that the option `missing` adds. The CSV reader and encoders both ask here.
#pragma once

#include "array/scalar.h"
#include "frame/column.h"

// Initialise to {0}, add the tokens, and then finish it.
typedef struct {
  lt_dictionary tokens;
  double *numbers; // those of the tokens that are numbers
  int64_t number_count;
} lt_missing;

lt_status lt_missing_finish(lt_missing *missing);
void lt_missing_release(lt_missing *missing);

// An empty text is always missing.
static inline bool lt_is_missing_text(const lt_missing *missing, lt_string text) {
  if (text.length == 0) return true;
  return missing->tokens.strings.count > 0 && lt_dictionary_find(&missing->tokens, text) != 0;
}

// In a column of numbers, "-999" stands for that number however it is written. The two are compared
// as the float dtype `precision` holds them.
bool lt_is_missing_number(const lt_missing *missing, lt_scalar number, lt_dtype precision);
