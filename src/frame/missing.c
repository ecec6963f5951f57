// A token is matched as text, and also as a number if it is one.
#include "frame/missing.h"

#include <math.h>

#include "frame/number.h"

lt_status lt_missing_finish(lt_missing *missing) {
  const lt_strings *tokens = &missing->tokens.strings;
  LT_ALLOC(missing->numbers, tokens->count);
  for (int64_t k = 0; k < tokens->count; k++) {
    const lt_string token = lt_strings_at(tokens, k);
    lt_scalar value;
    if (!lt_parse_number(&value, token.bytes, token.length, LT_PLAIN_NUMBERS, LT_FLOAT64)) continue;
    const double number = lt_scalar_double(value);
    // A larger one would stand for its neighbours too.
    if (fabs(number) < (double)LT_EXACT_INTEGER_LIMIT)
      missing->numbers[missing->number_count++] = number;
  }
  return LT_OK;
}

void lt_missing_release(lt_missing *missing) {
  lt_dictionary_release(&missing->tokens);
  lt_release(missing->numbers);
}

bool lt_is_missing_number(const lt_missing *missing, lt_scalar number, lt_dtype precision) {
  if (number.dtype == LT_BOOL) return false;
  const double value = lt_rounded_to(precision, lt_scalar_double(number));
  for (int64_t k = 0; k < missing->number_count; k++)
    if (value == lt_rounded_to(precision, missing->numbers[k])) return true;
  return false;
}
