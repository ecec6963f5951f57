// Trimming, missing tokens and numbers are as the CSV reader has them.
#include "encoder/field.h"

#include <math.h>
#include <string.h>

#include "frame/text/characters.h"

static const lt_string no_category = {"", 0};

static lt_status parse(lt_scalar *number, const lt_field_rules *rules, lt_string text) {
  if (lt_is_missing_text(rules->missing, text)) {
    *number = lt_number(NAN);
    return LT_OK;
  }
  if (lt_parse_number(number, text.bytes, text.length, rules->marks, rules->precision))
    return LT_OK;
  if (lt_is_word(text.bytes, text.length, "true"))
    *number = lt_integer(1);
  else if (lt_is_word(text.bytes, text.length, "false"))
    *number = lt_integer(0);
  else if (lt_is_missing_word(text.bytes, text.length))
    *number = lt_number(NAN);
  else
    return lt_fail("it was fitted on numbers, but has %s; if that means missing, fit with the CSV "
                   "option missing",
                   lt_quoted(text).chars);
  return LT_OK;
}

lt_status lt_field_number(lt_scalar *number, const lt_field_rules *rules, lt_field field) {
  *number = field.number;
  if (field.text.bytes) LT_TRY(parse(number, rules, lt_trimmed(field.text)));
  if (rules->precision != LT_FLOAT64)
    *number = lt_number(lt_rounded_to(rules->precision, lt_scalar_double(*number)));
  if (lt_is_missing_number(rules->missing, *number, rules->precision)) *number = lt_number(NAN);
  return LT_OK;
}

// A number's category is its shortest text, and NaN's is empty.
static lt_phrase category_of(lt_scalar number, const lt_field_rules *rules) {
  // A column of booleans becomes 0s and 1s once it has a gap, so both must give one category.
  if (number.dtype == LT_BOOL && !rules->is_text) number = lt_integer(number.as.flag);
  if (number.dtype != LT_FLOAT64) return lt_scalar_text(number);
  if (lt_scalar_fits(number, LT_INT64)) return lt_scalar_text(lt_integer((int64_t)number.as.f));
  if (isnan(number.as.f)) return (lt_phrase){""};
  return lt_number_text(number.as.f, rules->precision);
}

static lt_status visit_pieces(const lt_field_rules *rules, lt_string rest,
                              lt_category_visitor visit, void *visitor) {
  bool has_any = false;
  while (rest.length > 0) {
    const lt_string piece = lt_trimmed(lt_take_piece(&rest, rules->split));
    if (lt_is_missing_text(rules->missing, piece)) continue;
    has_any = true;
    LT_TRY(visit(visitor, piece));
  }
  if (!has_any) return visit(visitor, no_category);
  return LT_OK;
}

// The terms of a text are its words in lower case, and runs of them with spaces between. The words
// are put one after another, so that a run of them is one string.
static lt_status visit_terms(const lt_field_rules *rules, lt_string text, lt_category_visitor visit,
                             void *visitor) {
  const int64_t room = LT_CASE_GROWTH * (int64_t)text.length;
  LT_SCOPED_MATCHER lt_matcher matcher = {0};
  LT_SCOPED char *lower = NULL;
  LT_ALLOC(lower, 3 * room);
  LT_TRY(lt_matcher_start(&matcher, rules->words));
  text = (lt_string){lower, lt_put_in_case(lower, text, false) - lower};
  char *end = lower + room;                  // of the words so far
  const char *starts[LT_LONGEST_TERM] = {0}; // of the last few, by their counts
  size_t from = 0;
  for (int64_t count = 0;; count++) {
    lt_string word;
    LT_TRY(lt_next_match(&word, &matcher, text, &from, rules->words->has_group));
    if (word.length == 0) return count > 0 ? LT_OK : visit(visitor, word);
    if (end + word.length >= lower + 3 * room)
      return lt_fail("the words that its pattern finds overlap");
    starts[count % LT_LONGEST_TERM] = end;
    memcpy(end, word.bytes, word.length);
    end += word.length;
    for (int64_t first = count; first >= 0 && first > count - rules->longest_term; first--) {
      const char *start = starts[first % LT_LONGEST_TERM];
      LT_TRY(visit(visitor, (lt_string){start, end - start}));
    }
    *end++ = ' ';
  }
}

static lt_string trimmed_unless_known(const lt_string_index *known, lt_string text) {
  const lt_string trimmed = lt_trimmed(text);
  if (trimmed.length < text.length && lt_index_find(known, text)) return text;
  return trimmed;
}

lt_status lt_each_category(const lt_field_rules *rules, const lt_string_index *known,
                           lt_field field, lt_category_visitor visit, void *visitor) {
  if (!field.text.bytes || !rules->is_text) {
    lt_scalar number;
    LT_TRY(lt_field_number(&number, rules, field));
    const lt_phrase category = category_of(number, rules);
    const lt_string text = {category.chars, strlen(category.chars)};
    return rules->words ? visit_terms(rules, text, visit, visitor) : visit(visitor, text);
  }
  lt_string text = field.text;
  if (rules->trims) text = trimmed_unless_known(known, text);
  if (lt_is_missing_text(rules->missing, text)) return visit(visitor, no_category);
  if (rules->words) return visit_terms(rules, text, visit, visitor);
  if (rules->split.length > 0) return visit_pieces(rules, text, visit, visitor);
  return visit(visitor, text);
}
