// Text from other text, and numbers from text.
#pragma once

#include "array/scalar.h"
#include "frame/column.h"

// Joins the columns of a table row by row. A row with a gap in any of them is a gap. An int32
// column that is not text stands for empty strings.
lt_status lt_paste(lt_column *result, const lt_table *parts, lt_string sep);

// Both vectors are contiguous, with an entry for each place of the strings, from 0. A gap is NaN,
// and is a misfit unless the numbers are floats.
lt_status lt_numbers_of_text(const lt_array *numbers, bool *is_misfit, const lt_strings *strings);

// The same for one string. Gives false for a misfit.
bool lt_read_as(lt_scalar *value, lt_string text, lt_dtype dtype);
