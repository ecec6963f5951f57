// Numbers as text.
#pragma once

#include "frame/column.h"

enum { LT_LONGEST_NUMERAL = 32 }; // bytes

// Room for a number's text, and for the slack after it.
typedef struct {
  char chars[LT_LONGEST_NUMERAL + LT_TEXT_SLACK];
} lt_numeral;

// The shortest text that reads back as this number in a float dtype. It is empty for NaN.
lt_string lt_spell_real(lt_numeral *room, double x, lt_dtype dtype);

// For a scalar that is an integer or a boolean.
lt_string lt_spell_integer(lt_numeral *room, lt_scalar integer);

// Each number of a vector as its shortest text, in the forms of printf's %g. NaN is a gap.
lt_status lt_text_of_numbers(lt_column *result, const lt_array *numbers);
