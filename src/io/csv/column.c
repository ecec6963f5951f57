// A column holds int64s while it can, and doubles from its first gap or fraction.
#include "io/csv/column.h"

#include <math.h>
#include <string.h>

#include "kernel/kernel.h"

typedef struct {
  lt_csv_column *column;
  const lt_csv_window *window;
  const lt_missing *missing;
} adder;

static lt_string text_of(const adder *a, lt_csv_field field) {
  return (lt_string){a->window->text.bytes + field.start, field.length};
}

// A column's fields are a row apart, at distances that the processor cannot predict.
static void prefetch_ahead(const adder *a, const lt_csv_field *fields, int64_t i, int64_t count) {
  __builtin_prefetch(a->window->text.bytes + fields[lt_min(i + 12, count - 1)].start);
}

static lt_status add_text(const adder *a, const lt_csv_field *fields, int64_t count) {
  lt_csv_column *column = a->column;
  int32_t *codes = (int32_t *)column->values + column->rows;
  LT_SCOPED char *unescaped = NULL;
  for (int64_t i = 0; i < count; i++) {
    prefetch_ahead(a, fields, i, count);
    lt_string token = text_of(a, fields[i]);
    if (fields[i].has_escapes) {
      LT_TRY(lt_resize(&unescaped, 0, fields[i].length + LT_TEXT_SLACK, 1));
      token = (lt_string){unescaped, lt_csv_unescape(&a->window->text, fields[i], unescaped)};
    }
    bool is_gap = lt_is_missing_text(a->missing, token);
    codes[i] = is_gap ? 0 : lt_dictionary_add(&column->dictionary, token.bytes, token.length);
    if (!is_gap && codes[i] == 0) return LT_ERROR;
  }
  column->rows += count;
  return LT_OK;
}

typedef enum { GAP, BOOLEAN, INTEGER, ODD_INTEGER, REAL, WORD } value_kind;

// Spaces inside quotes are part of a text, but not of a number.
static lt_string trimmed(lt_string token) {
  while (token.length > 0 && token.bytes[token.length - 1] == ' ') token.length--;
  for (; token.length > 0 && *token.bytes == ' '; token.length--) token.bytes++;
  return token;
}

static inline value_kind classify(const adder *a, lt_csv_field field, lt_dtype dtype,
                                  lt_scalar *value) {
  lt_string token = text_of(a, field);
  if (lt_is_missing_text(a->missing, token)) return GAP;
  if (field.quoted) token = trimmed(token);
  const lt_number_form form =
      lt_parse_number(value, token.bytes, token.length, a->column->numbers, dtype);
  const bool may_be_token = a->missing->number_count > 0 && form != LT_NOT_A_NUMBER;
  if (may_be_token && lt_is_missing_number(a->missing, *value, lt_real_dtype(dtype))) return GAP;
  switch (form) {
  case LT_PLAIN_INTEGER: return INTEGER;
  case LT_ODD_INTEGER: return ODD_INTEGER;
  case LT_REAL_NUMBER: a->column->saw_real = true; return REAL;
  default: break;
  }
  *value = lt_boolean(lt_is_word(token.bytes, token.length, "true"));
  if (value->as.flag || lt_is_word(token.bytes, token.length, "false")) return BOOLEAN;
  if (!lt_is_missing_word(token.bytes, token.length)) return WORD;
  a->column->saw_missing_word = true;
  return GAP;
}

static bool is_exact_in_a_double(int64_t integer) {
  return integer >= -((int64_t)1 << 53) && integer <= (int64_t)1 << 53;
}

static bool store_fixed(value_kind kind, lt_scalar value, lt_dtype dtype, void *element) {
  if (kind == WORD || (kind == GAP && !lt_is_float(dtype))) return false;
  if (kind == GAP) value = lt_number(NAN);
  double number = lt_scalar_double(value);
  if (dtype == LT_BOOL && number != 0 && number != 1) return false;
  if (kind == REAL && lt_is_integer(dtype) && fabs(number) >= 0x1p53) return false; // was rounded
  return lt_scalar_store(value, dtype, element) == LT_OK;
}

static lt_status add_fixed(const adder *a, const lt_csv_field *fields, int64_t count) {
  lt_csv_column *column = a->column;
  for (int64_t i = 0; i < count; i++, column->rows++) {
    prefetch_ahead(a, fields, i, count);
    lt_scalar value;
    value_kind kind = classify(a, fields[i], column->dtype, &value);
    char *element = column->values + column->rows * lt_dtype_size(column->dtype);
    if (kind == INTEGER && !is_exact_in_a_double(value.as.i)) kind = ODD_INTEGER;
    if (!(column->misfits >> kind & 1) && store_fixed(kind, value, column->dtype, element))
      continue;
    lt_string token = text_of(a, fields[i]);
    return lt_fail("line %" PRId64 ", column \"%.80s\": %s cannot hold %s\"%.*s\"; choose another "
                   "type in the option types%s",
                   lt_csv_line_at(a->window, fields[i].start), column->name,
                   lt_dtype_name(column->dtype), kind == GAP ? "the missing value " : "",
                   (int)lt_min((int64_t)token.length, 60), token.bytes,
                   kind == WORD && memchr(token.bytes, ',', token.length) ? ", or set decimal"
                                                                          : "");
  }
  return LT_OK;
}

static bool widen_integers(lt_csv_column *column) {
  lt_cell *cells = (lt_cell *)column->values;
  for (int64_t i = 0; i < column->rows; i++) {
    if (!is_exact_in_a_double(cells[i].i)) return false;
    cells[i].f = (double)cells[i].i;
  }
  column->kind = LT_COLUMN_REALS;
  return true;
}

// Changes the column's kind to one that takes this kind of value, if any but text does.
static bool make_room_for(lt_csv_column *column, value_kind kind) {
  if (kind == WORD || kind == ODD_INTEGER) return false;
  column->has_gaps |= kind == GAP;
  if (column->kind == LT_COLUMN_EMPTY && kind != GAP)
    column->kind = kind == BOOLEAN                        ? LT_COLUMN_BOOLEANS
                   : kind == INTEGER && !column->has_gaps ? LT_COLUMN_INTEGERS
                                                          : LT_COLUMN_REALS;
  if (kind != GAP && (kind == BOOLEAN) != (column->kind == LT_COLUMN_BOOLEANS)) return false;
  return column->kind != LT_COLUMN_INTEGERS || kind == INTEGER || widen_integers(column);
}

static void note_dots(const adder *a, lt_csv_field field) {
  lt_string token = trimmed(text_of(a, field));
  lt_scalar value;
  if (!memchr(token.bytes, '.', token.length)) return;
  bool grouped =
      lt_parse_number(&value, token.bytes, token.length, (lt_number_style){',', '.'}, LT_FLOAT64);
  a->column->dots = grouped ? LT_DOTS_EITHER : LT_DOTS_DECIMAL;
}

// Gives false at a value that makes the column text.
static bool add_inferred(const adder *a, const lt_csv_field *fields, int64_t count) {
  lt_csv_column *column = a->column;
  for (int64_t i = 0; i < count; i++, column->rows++) {
    prefetch_ahead(a, fields, i, count);
    lt_scalar value;
    value_kind kind = classify(a, fields[i], LT_FLOAT64, &value);
    bool as_before = kind == INTEGER && column->kind == LT_COLUMN_INTEGERS;
    if (!as_before && !make_room_for(column, kind)) return false;
    if (kind == REAL && column->dots != LT_DOTS_DECIMAL) note_dots(a, fields[i]);
    lt_cell *cell = (lt_cell *)column->values + column->rows;
    if (kind == REAL || column->kind == LT_COLUMN_INTEGERS)
      *cell = value.as;
    else if (kind == INTEGER && !is_exact_in_a_double(value.as.i))
      return false;
    else
      cell->f = kind == GAP ? NAN : kind == INTEGER ? (double)value.as.i : value.as.flag;
  }
  return true;
}

static lt_dtype stored_as(const lt_csv_column *column) {
  switch (column->kind) {
  case LT_COLUMN_FIXED: return column->dtype;
  case LT_COLUMN_TEXT: return LT_INT32;
  case LT_COLUMN_INTEGERS: return LT_INT64;
  default: return LT_FLOAT64;
  }
}

static lt_status resize(lt_csv_column *column, int64_t capacity) {
  LT_TRY(lt_resize(&column->values, column->rows, capacity, lt_dtype_size(stored_as(column))));
  column->capacity = capacity;
  return LT_OK;
}

lt_status lt_csv_column_add(lt_csv_column *column, int64_t field, lt_csv_rows rows,
                            const lt_missing *missing, int64_t expected_rows) {
  if (column->kind == LT_COLUMN_SKIPPED || column->kind == LT_COLUMN_LATE_TEXT) return LT_OK;
  const bool is_first = column->rows == 0;
  if (column->rows + rows.count > column->capacity) LT_TRY(resize(column, expected_rows));
  const adder a = {column, rows.window, missing};
  const lt_csv_chunk *chunk = rows.window->chunks;
  for (int64_t skip = rows.first, left = rows.count; left > 0;
       skip = lt_max(0, skip - chunk++->rows)) {
    const int64_t count = lt_min(left, chunk->rows - skip);
    if (count <= 0) continue;
    const lt_csv_field *fields = chunk->fields + field * chunk->capacity + skip;
    left -= count;
    for (int64_t i = 0; column->is_spare && i < count; i++)
      column->is_spare = fields[i].length == 0;
    if (column->kind <= LT_COLUMN_TEXT) {
      LT_TRY((column->kind == LT_COLUMN_TEXT ? add_text : add_fixed)(&a, fields, count));
    } else if (!add_inferred(&a, fields, count)) {
      lt_csv_column_reset(column, is_first ? LT_COLUMN_TEXT : LT_COLUMN_LATE_TEXT);
      return lt_csv_column_add(column, field, rows, missing, expected_rows);
    }
  }
  return LT_OK;
}

void lt_csv_column_fix(lt_csv_column *column) {
  lt_column_kind kind = column->kind;
  if (kind == LT_COLUMN_INTEGERS) kind = widen_integers(column) ? LT_COLUMN_REALS : LT_COLUMN_TEXT;
  if (kind > LT_COLUMN_TEXT) {
    bool booleans = kind == LT_COLUMN_BOOLEANS;
    column->dtype = booleans && !column->has_gaps ? LT_BOOL : LT_FLOAT64;
    column->misfits = 1U << ODD_INTEGER | (booleans ? 1U << INTEGER | 1U << REAL : 1U << BOOLEAN);
    kind = LT_COLUMN_FIXED;
  }
  lt_csv_column_reset(column, kind);
}

lt_status lt_csv_column_finish(lt_csv_column *column) {
  if (column->kind == LT_COLUMN_SKIPPED) return LT_OK;
  column->dtype = stored_as(column);
  if (column->kind == LT_COLUMN_BOOLEANS && !column->has_gaps) {
    LT_SCOPED char *numbers = lt_retain(column->values);
    LT_TRY(lt_resize(&column->values, 0, column->rows, 1));
    lt_kernels.cast[LT_FLOAT64][column->dtype = LT_BOOL](column->values, numbers, column->rows);
    return LT_OK;
  }
  if (!column->values || column->capacity > column->rows + column->rows / 4)
    LT_TRY(resize(column, column->rows));
  return lt_dictionary_sort(&column->dictionary, (int32_t *)column->values, column->rows);
}

void lt_csv_column_reset(lt_csv_column *column, lt_column_kind kind) {
  lt_release(column->values);
  lt_dictionary_release(&column->dictionary);
  column->kind = kind;
  column->values = NULL;
  column->rows = column->capacity = 0;
  column->has_gaps = false;
  column->dots = LT_DOTS_NONE;
}
