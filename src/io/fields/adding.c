// A column holds int64s while it can, and doubles from its first gap or fraction.
#include "io/fields/adding.h"

#include <math.h>
#include <string.h>

#include "io/fields/value.h"

// A column's fields are a row apart, at distances that the processor cannot predict.
static void prefetch_ahead(const lt_field_run *run, int64_t i) {
  enum { AHEAD = 12 };
  __builtin_prefetch(run->bytes + run->fields[lt_min(i + AHEAD, run->count - 1)].start);
}

static void tally_quotes(lt_field_column *column, const lt_field_run *run, const int32_t *places) {
  for (int64_t i = 0; i < run->count; i++) {
    if (places[i] == 0) continue;
    lt_tally *tally = run->fields[i].quoted ? &column->quoted : &column->unquoted;
    if (tally->count == 0) tally->first_row = column->rows + i;
    tally->count++;
  }
}

static lt_status add_text(lt_field_column *column, const lt_field_run *run) {
  int32_t *places = (int32_t *)column->values + column->rows;
  LT_SCOPED char *unescaped = NULL;
  size_t room = 0;
  for (int64_t i = 0; i < run->count; i++) {
    prefetch_ahead(run, i);
    lt_string token = lt_text_of_field(run, run->fields[i]);
    if (run->fields[i].has_escapes) {
      if (!unescaped || token.length > room) {
        room = 2 * token.length;
        LT_TRY(lt_resize(&unescaped, 0, (int64_t)room + LT_TEXT_SLACK, 1));
      }
      token.length = lt_unescape(run->rules, token, unescaped);
      token.bytes = unescaped;
    }
    places[i] = 0;
    if (lt_is_missing_text(&run->rules->missing, token)) continue;
    places[i] = lt_pool_add_padded(&column->strings, token);
    if (places[i] == 0) return LT_ERROR;
  }
  if (run->rules->quotes_mean_text) tally_quotes(column, run, places);
  column->rows += run->count;
  return LT_OK;
}

static lt_value_style style_of(const lt_field_column *column, const lt_field_run *run) {
  const lt_dtype dtype = column->kind == LT_COLUMN_FIXED ? column->dtype : LT_FLOAT64;
  return (lt_value_style){column->numbers, dtype,
                          run->rules->quotes_mean_text && column->is_inferred};
}

// Notes what the value shows. It gives a missing word as a gap, and an odd real as a real.
static inline lt_value_kind learn_value(lt_field_column *column, const lt_field_run *run, int64_t i,
                                        lt_scalar *value) {
  prefetch_ahead(run, i);
  lt_value_kind kind = lt_read_value(value, run, i, style_of(column, run));
  if (kind == LT_VALUE_MISSING_WORD) {
    column->saw_missing_word = true;
    kind = LT_VALUE_GAP;
  } else if (kind == LT_VALUE_ODD_REAL) {
    if (!column->leading_zeros.chars[0])
      column->leading_zeros = lt_excerpt_of(lt_text_of_field(run, run->fields[i]));
    kind = LT_VALUE_REAL;
  }
  column->saw_real |= kind == LT_VALUE_REAL;
  column->saw_value |= kind != LT_VALUE_GAP && !run->fields[i].is_list;
  return kind;
}

// Gives false for an integer that would be rounded.
static inline bool store_as_double(double *cell, lt_value_kind kind, lt_scalar value) {
  if (kind == LT_VALUE_REAL) {
    *cell = value.as.f;
  } else if (kind == LT_VALUE_INTEGER) {
    *cell = (double)value.as.i;
    return lt_fits_beside_gaps(value.as.i);
  } else {
    *cell = kind == LT_VALUE_BOOLEAN ? (double)value.as.flag : NAN;
  }
  return true;
}

// Gives false if the column's dtype cannot hold the value as it is.
static inline bool store_fixed(const lt_field_column *column, int64_t row, lt_value_kind kind,
                               lt_scalar value) {
  const lt_dtype dtype = column->dtype;
  char *element = column->values + row * lt_dtype_size(dtype);
  if (kind == LT_VALUE_INTEGER && !lt_fits_beside_gaps(value.as.i)) kind = LT_VALUE_ODD_INTEGER;
  if (kind == LT_VALUE_WORD || (column->misfits & lt_bit_of(kind))) return false;
  if (dtype == LT_FLOAT64 && kind != LT_VALUE_ODD_INTEGER)
    return store_as_double((double *)element, kind, value);
  if (kind == LT_VALUE_GAP) {
    if (!lt_is_float(dtype)) return false;
    value = lt_number(NAN);
  }
  const double number = lt_scalar_double(value);
  if (dtype == LT_BOOL && number != 0 && number != 1) return false;
  const bool was_rounded = kind == LT_VALUE_REAL && fabs(number) >= (double)LT_EXACT_INTEGER_LIMIT;
  if (was_rounded && lt_is_integer(dtype)) return false;
  return lt_scalar_store(value, dtype, element) == LT_OK;
}

static lt_status refuse_value(lt_field_column *column, lt_string token, lt_value_kind kind) {
  const char *type =
      column->kind == LT_COLUMN_LISTS ? "a column of lists" : lt_dtype_name(column->dtype);
  const char *other_cure = "";
  if (kind == LT_VALUE_WORD) other_cure = ", or list it in missing if it marks a gap";
  if (kind == LT_VALUE_WORD && memchr(token.bytes, ',', token.length))
    other_cure = ", or set decimal";
  column->has_misfit = true;
  return lt_fail(
      "column \"%.80s\": %s cannot hold %s\"%s\"; choose another type in the option types%s",
      column->name, type, kind == LT_VALUE_GAP ? "the missing value " : "",
      lt_excerpt_of(token).chars, other_cure);
}

static lt_field_run rest_of(const lt_field_run *run, int64_t first) {
  lt_field_run rest = *run;
  rest.fields += first;
  rest.count -= first;
  return rest;
}

static lt_status add_items(lt_field_column *items, const lt_field_run *run, lt_split_field list) {
  lt_field_run inner = *run;
  inner.fields = run->items + list.start + 1;
  inner.count = list.length;
  LT_TRY(lt_field_column_reserve(items, inner.count, 2 * (items->rows + inner.count)));
  return lt_add_fields(items, &inner);
}

static bool are_of_one_kind(const lt_field_column *items) {
  return items->kind != LT_COLUMN_LATE_TEXT &&
         (items->quoted.count == 0 || items->unquoted.count == 0);
}

// A gap is an empty list. Any other value, or items of mixed kinds, make the column text.
static lt_status add_lists(lt_field_column *column, const lt_field_run *run) {
  int64_t *lengths = (int64_t *)column->values;
  for (int64_t i = 0; i < run->count; i++) {
    const lt_split_field field = run->fields[i];
    const lt_string token = lt_text_of_field(run, field);
    if (field.is_list && add_items(column->items, run, field) != LT_OK) {
      column->has_misfit = column->items->has_misfit;
      return LT_ERROR;
    }
    const bool fits = field.is_list ? are_of_one_kind(column->items)
                                    : lt_is_missing_text(&run->rules->missing, token);
    if (!fits) {
      if (column->is_settled || !column->is_inferred)
        return refuse_value(column, token, LT_VALUE_REAL);
      lt_field_column_reset(column, LT_COLUMN_LATE_TEXT);
      return LT_OK;
    }
    lengths[column->rows++] = field.is_list ? field.length : 0;
  }
  return LT_OK;
}

// The items take over the column's type.
static lt_status start_lists(lt_field_column *column, const lt_field_run *run) {
  LT_ALLOC(column->items, 1);
  *column->items = (lt_field_column){.name = column->name,
                                     .kind = column->kind,
                                     .dtype = column->dtype,
                                     .numbers = column->numbers,
                                     .is_inferred = column->is_inferred};
  LT_TRY(lt_field_column_turn(column, LT_COLUMN_LISTS));
  return add_lists(column, run);
}

static bool starts_lists(const lt_field_column *column, lt_split_field field) {
  return field.is_list && !column->saw_value && !column->is_settled;
}

static lt_status add_fixed(lt_field_column *column, const lt_field_run *run) {
  for (int64_t i = 0; i < run->count; i++) {
    lt_scalar value;
    const lt_value_kind kind = learn_value(column, run, i, &value);
    if (!store_fixed(column, column->rows, kind, value)) {
      const lt_field_run rest = rest_of(run, i);
      if (starts_lists(column, run->fields[i])) return start_lists(column, &rest);
      return refuse_value(column, lt_text_of_field(run, run->fields[i]), kind);
    }
    column->rows++;
  }
  return LT_OK;
}

// The kind of a column whose first value, after any gaps, is of this kind.
static lt_column_kind first_guess(const lt_field_column *column, lt_value_kind kind) {
  if (kind == LT_VALUE_BOOLEAN) return LT_COLUMN_BOOLEANS;
  if (kind == LT_VALUE_INTEGER && !column->has_gaps) return LT_COLUMN_INTEGERS;
  return LT_COLUMN_REALS;
}

// Changes the column's kind to one that takes this kind of value. Gives false if only text does.
static bool adapt_to(lt_field_column *column, lt_value_kind kind) {
  if (kind == LT_VALUE_WORD || kind == LT_VALUE_ODD_INTEGER) return false;
  if (kind == LT_VALUE_GAP) {
    column->has_gaps = true;
  } else {
    if (column->kind == LT_COLUMN_EMPTY) column->kind = first_guess(column, kind);
    const bool is_boolean = kind == LT_VALUE_BOOLEAN;
    const bool has_booleans = column->kind == LT_COLUMN_BOOLEANS;
    if (is_boolean != has_booleans) return false;
  }
  if (column->kind == LT_COLUMN_INTEGERS && kind != LT_VALUE_INTEGER)
    return lt_field_column_widen(column);
  return true;
}

static void note_dots(lt_field_column *column, lt_string token) {
  if (!memchr(token.bytes, '.', token.length)) return;
  token = lt_without_spaces(token);
  const lt_number_style dots_group = {.decimal = ',', .thousands = '.'};
  lt_scalar value;
  const bool could_group =
      lt_parse_number(&value, token.bytes, token.length, dots_group, LT_FLOAT64) != LT_NOT_A_NUMBER;
  column->dots = could_group ? LT_DOTS_EITHER : LT_DOTS_DECIMAL;
}

// For a column whose kind suits the value. Gives false for an integer that would be rounded.
static inline bool store_guessed(lt_cell *cell, lt_column_kind guess, lt_value_kind kind,
                                 lt_scalar value) {
  if (guess != LT_COLUMN_INTEGERS) return store_as_double(&cell->f, kind, value);
  cell->i = value.as.i;
  return true;
}

// For a run that starts with something that is no number or boolean like those before it.
static lt_status stop_guessing(lt_field_column *column, const lt_field_run *run) {
  // A missing word or number is a gap among numbers, but a value in text.
  const bool has_only_true_gaps = column->kind == LT_COLUMN_EMPTY && !column->saw_missing_word &&
                                  run->rules->missing.number_count == 0;
  if (starts_lists(column, run->fields[0])) return start_lists(column, run);
  if (!has_only_true_gaps && column->rows > 0) {
    lt_field_column_reset(column, LT_COLUMN_LATE_TEXT);
    return LT_OK;
  }
  LT_TRY(lt_field_column_turn(column, LT_COLUMN_TEXT));
  return add_text(column, run);
}

static lt_status add_guessed(lt_field_column *column, const lt_field_run *run) {
  for (int64_t i = 0; i < run->count; i++) {
    lt_scalar value;
    const lt_value_kind kind = learn_value(column, run, i, &value);
    lt_cell *cell = (lt_cell *)column->values + column->rows;
    if (!adapt_to(column, kind) || !store_guessed(cell, column->kind, kind, value)) {
      const lt_field_run rest = rest_of(run, i);
      return stop_guessing(column, &rest);
    }
    if (kind == LT_VALUE_REAL && column->dots != LT_DOTS_DECIMAL)
      note_dots(column, lt_text_of_field(run, run->fields[i]));
    column->rows++;
  }
  return LT_OK;
}

lt_status lt_add_fields(lt_field_column *column, const lt_field_run *run) {
  for (int64_t i = 0; column->is_spare && i < run->count; i++)
    column->is_spare = run->fields[i].length == 0;
  switch (column->kind) {
  case LT_COLUMN_TEXT: return add_text(column, run);
  case LT_COLUMN_FIXED: return add_fixed(column, run);
  case LT_COLUMN_LISTS: return add_lists(column, run);
  default: return add_guessed(column, run);
  }
}

// The kinds of value that would teach the column nothing.
static unsigned familiar_kinds(const lt_field_column *column) {
  if (column->kind == LT_COLUMN_INTEGERS) return lt_bit_of(LT_VALUE_INTEGER);
  const bool is_fixed = column->kind == LT_COLUMN_FIXED;
  unsigned kinds = 0;
  if (column->has_gaps || is_fixed) kinds |= lt_bit_of(LT_VALUE_GAP);
  if (kinds && column->saw_missing_word) kinds |= lt_bit_of(LT_VALUE_MISSING_WORD);
  if (column->kind != LT_COLUMN_REALS) kinds |= lt_bit_of(LT_VALUE_BOOLEAN);
  if (column->kind == LT_COLUMN_BOOLEANS) return kinds;
  const bool dots_are_known = column->dots == LT_DOTS_DECIMAL || column->numbers.decimal != '.';
  if (column->saw_real && (is_fixed || dots_are_known)) kinds |= lt_bit_of(LT_VALUE_REAL);
  return kinds | lt_bit_of(LT_VALUE_INTEGER);
}

bool lt_has_familiar_values(const lt_field_column *column) {
  const bool has_numbers = column->kind == LT_COLUMN_FIXED || lt_is_guessing(column);
  return has_numbers && column->kind != LT_COLUMN_EMPTY && column->saw_value && !column->is_spare;
}

bool lt_store_familiar(const lt_field_column *column, const lt_field_run *shared_run, int64_t row) {
  // Copies, which the compiler knows that storing a value cannot change.
  const lt_field_run run = *shared_run;
  const lt_column_kind guess = column->kind;
  lt_cell *const cells = (lt_cell *)column->values;
  const unsigned familiar = familiar_kinds(column);
  const lt_value_style style = style_of(column, &run);
  for (int64_t i = 0; i < run.count; i++) {
    lt_scalar value;
    lt_value_kind kind = lt_read_value(&value, &run, i, style);
    if (!(familiar & lt_bit_of(kind))) return false;
    if (kind == LT_VALUE_MISSING_WORD) kind = LT_VALUE_GAP;
    if (guess == LT_COLUMN_FIXED) {
      if (!store_fixed(column, row + i, kind, value)) return false;
    } else if (!store_guessed(cells + row + i, guess, kind, value)) {
      return false;
    }
  }
  return true;
}
