// What goes by Unicode's characters, and is the same in every locale. A byte that is not UTF-8
// counts as a character with no case.
//
// Here and in pattern.h, a result has an entry for each place of the strings, from 0 for a gap.
#pragma once

#include "frame/column.h"

lt_status lt_change_case(lt_column *result, const lt_strings *strings, bool to_upper);

// Takes white space off both ends.
lt_status lt_strip(lt_column *result, const lt_strings *strings);

// A gap has NaN.
lt_status lt_count_characters(double *counts, const lt_strings *strings);

// The pieces between a separator that is not empty: stripped, and less the empty ones. `counts`
// gets how many each place has.
lt_status lt_split(lt_column *pieces, int64_t *counts, const lt_strings *strings, lt_string sep);

// The same for one string.

enum { LT_CASE_GROWTH = 3 }; // the most that a change of case multiplies a string's bytes by

// Gives the end of what it has written.
char *lt_put_in_case(char *out, lt_string text, bool to_upper);

lt_string lt_stripped(lt_string text);
int64_t lt_characters_in(lt_string text);
