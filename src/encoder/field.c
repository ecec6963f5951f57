// Trimming, missing tokens, numbers and splitting, as the CSV reader has them.
#include "encoder/field.h"

#include <math.h>
#include <string.h>

static lt_status parse(lt_scalar *number, const lt_field_rules *rules, lt_string text) {
  *number = lt_number(NAN);
  if (lt_is_missing_text(rules->missing, text)) return LT_OK;
  if (lt_parse_number(number, text.bytes, text.length, rules->marks, rules->precision))
    return LT_OK;
  const bool is_true = lt_is_word(text.bytes, text.length, "true");
  const bool is_flag = is_true || lt_is_word(text.bytes, text.length, "false");
  *number = is_flag ? lt_integer(is_true) : lt_number(NAN);
  if (is_flag || lt_is_missing_word(text.bytes, text.length)) return LT_OK;
  return lt_fail("it was fitted on numbers, but has %s; if that means missing, fit with the CSV "
                 "option missing",
                 lt_quoted(text).chars);
}

lt_status lt_field_number(lt_scalar *number, const lt_field_rules *rules, lt_field field) {
  *number = field.number;
  if (field.text.bytes) LT_TRY(parse(number, rules, lt_trimmed(field.text)));
  if (rules->precision != LT_FLOAT64)
    *number = lt_number(lt_rounded_to(rules->precision, lt_scalar_double(*number)));
  if (lt_is_missing_number(rules->missing, *number, rules->precision)) *number = lt_number(NAN);
  return LT_OK;
}

// A boolean is 0 or 1, since a gap in its column would have made it so.
static lt_phrase category_of(lt_scalar number, const lt_field_rules *rules) {
  if (number.dtype == LT_BOOL && !rules->is_text) number = lt_integer(number.as.flag);
  if (number.dtype != LT_FLOAT64) return lt_scalar_text(number);
  if (lt_scalar_fits(number, LT_INT64)) return lt_scalar_text(lt_integer((int64_t)number.as.f));
  return isnan(number.as.f) ? (lt_phrase){""} : lt_number_text(number.as.f, rules->precision);
}

static lt_status visit_pieces(const lt_field_rules *rules, lt_string text,
                              lt_category_visitor visit, void *visitor) {
  bool any = false;
  for (const char *at = text.bytes, *end = at + text.length; at < end;) {
    const char *mark = memmem(at, end - at, rules->split.bytes, rules->split.length);
    lt_string piece = lt_trimmed((lt_string){at, (mark ? mark : end) - at});
    at = mark ? mark + rules->split.length : end;
    if (lt_is_missing_text(rules->missing, piece)) continue;
    any = true;
    LT_TRY(visit(visitor, piece));
  }
  return any ? LT_OK : visit(visitor, (lt_string){"", 0});
}

lt_status lt_each_category(const lt_field_rules *rules, const lt_dictionary *known, lt_field field,
                           lt_category_visitor visit, void *visitor) {
  if (!field.text.bytes || !rules->is_text) {
    lt_scalar number;
    LT_TRY(lt_field_number(&number, rules, field));
    const lt_phrase category = category_of(number, rules);
    return visit(visitor, (lt_string){category.chars, strlen(category.chars)});
  }
  lt_string text = rules->trims ? lt_trimmed(field.text) : field.text;
  if (text.length < field.text.length &&
      lt_dictionary_find(known, field.text.bytes, field.text.length))
    text = field.text;
  if (lt_is_missing_text(rules->missing, text)) text.length = 0;
  return rules->split.length ? visit_pieces(rules, text, visit, visitor) : visit(visitor, text);
}
