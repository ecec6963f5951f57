// A column holds int64s while it can, and doubles from its first gap or fraction.
#include "io/csv/column.h"

#include <math.h>
#include <string.h>

#include "io/csv/value.h"
#include "kernel/kernel.h"

// Some fields in a row, and the column that they go to.
typedef struct {
  lt_csv_column *column;
  const lt_csv_window *window;
  const lt_missing *missing;
  const lt_csv_field *fields;
  int64_t count;
} field_run;

static lt_string text_of(const field_run *run, int64_t i) {
  return (lt_string){run->window->text.bytes + run->fields[i].start, run->fields[i].length};
}

// A column's fields are a row apart, at distances that the processor cannot predict.
static void prefetch_ahead(const field_run *run, int64_t i) {
  enum { AHEAD = 12 };
  __builtin_prefetch(text_of(run, lt_min(i + AHEAD, run->count - 1)).bytes);
}

static lt_status add_text(const field_run *run) {
  lt_csv_column *column = run->column;
  int32_t *places = (int32_t *)column->values + column->rows;
  LT_SCOPED char *unescaped = NULL;
  size_t room = 0;
  for (int64_t i = 0; i < run->count; i++) {
    prefetch_ahead(run, i);
    lt_string token = text_of(run, i);
    if (run->fields[i].has_escapes) {
      if (token.length > room) {
        room = token.length;
        LT_TRY(lt_resize(&unescaped, 0, (int64_t)room + LT_TEXT_SLACK, 1));
      }
      token.length = lt_csv_unescape(&run->window->text, run->fields[i], unescaped);
      token.bytes = unescaped;
    }
    places[i] = 0;
    if (lt_is_missing_text(run->missing, token)) continue;
    places[i] = lt_pool_add_padded(&column->strings, token);
    if (places[i] == 0) return LT_ERROR;
  }
  column->rows += run->count;
  return LT_OK;
}

// Gives LT_CSV_GAP for a missing word too.
static inline lt_csv_value_kind read_value(const field_run *run, int64_t i, lt_dtype dtype,
                                           lt_scalar *value) {
  lt_csv_column *column = run->column;
  prefetch_ahead(run, i);
  const lt_csv_value_kind kind = lt_csv_read_value(value, text_of(run, i), run->fields[i].quoted,
                                                   column->numbers, dtype, run->missing);
  if (kind == LT_CSV_REAL) column->saw_real = true;
  if (kind != LT_CSV_MISSING_WORD) return kind;
  column->saw_missing_word = true;
  return LT_CSV_GAP;
}

static unsigned bit_of(lt_csv_value_kind kind) { return 1U << kind; }

// Gives false if the column's dtype cannot hold the value as it is.
static bool store_fixed(const lt_csv_column *column, lt_csv_value_kind kind, lt_scalar value) {
  const lt_dtype dtype = column->dtype;
  if (kind == LT_CSV_WORD || (column->misfits & bit_of(kind))) return false;
  if (kind == LT_CSV_GAP) {
    if (!lt_is_float(dtype)) return false;
    value = lt_number(NAN);
  }
  const double number = lt_scalar_double(value);
  if (dtype == LT_BOOL && number != 0 && number != 1) return false;
  const bool was_rounded = kind == LT_CSV_REAL && fabs(number) >= (double)LT_EXACT_INTEGER_LIMIT;
  if (was_rounded && lt_is_integer(dtype)) return false;
  char *element = column->values + column->rows * lt_dtype_size(dtype);
  return lt_scalar_store(value, dtype, element) == LT_OK;
}

static lt_status refuse_value(const field_run *run, int64_t i, lt_csv_value_kind kind) {
  enum { MOST_SHOWN = 60 };
  const lt_string token = text_of(run, i);
  const bool has_comma = kind == LT_CSV_WORD && memchr(token.bytes, ',', token.length);
  return lt_fail("line %" PRId64 ", column \"%.80s\": %s cannot hold %s\"%.*s\"; choose another "
                 "type in the option types%s",
                 lt_csv_line_at(run->window, run->fields[i].start), run->column->name,
                 lt_dtype_name(run->column->dtype), kind == LT_CSV_GAP ? "the missing value " : "",
                 (int)lt_min((int64_t)token.length, MOST_SHOWN), token.bytes,
                 has_comma ? ", or set decimal" : "");
}

static lt_status add_fixed(const field_run *run) {
  lt_csv_column *column = run->column;
  for (int64_t i = 0; i < run->count; i++) {
    lt_scalar value;
    lt_csv_value_kind kind = read_value(run, i, column->dtype, &value);
    if (kind == LT_CSV_INTEGER && !lt_fits_beside_gaps(value.as.i)) kind = LT_CSV_ODD_INTEGER;
    if (!store_fixed(column, kind, value)) return refuse_value(run, i, kind);
    column->rows++;
  }
  return LT_OK;
}

// Turns a column of integers into one of reals, or gives false if that would round one.
static bool widen_integers(lt_csv_column *column) {
  lt_cell *cells = (lt_cell *)column->values;
  for (int64_t i = 0; i < column->rows; i++) {
    if (!lt_fits_beside_gaps(cells[i].i)) return false;
    cells[i].f = (double)cells[i].i;
  }
  column->kind = LT_COLUMN_REALS;
  return true;
}

// The kind of a column whose first value, after any gaps, is of this kind.
static lt_column_kind first_guess(const lt_csv_column *column, lt_csv_value_kind kind) {
  if (kind == LT_CSV_BOOLEAN) return LT_COLUMN_BOOLEANS;
  if (kind == LT_CSV_INTEGER && !column->has_gaps) return LT_COLUMN_INTEGERS;
  return LT_COLUMN_REALS;
}

// Changes the column's kind to one that takes this kind of value. Gives false if only text does.
static bool adapt_to(lt_csv_column *column, lt_csv_value_kind kind) {
  if (kind == LT_CSV_WORD || kind == LT_CSV_ODD_INTEGER) return false;
  if (kind == LT_CSV_GAP) {
    column->has_gaps = true;
  } else {
    if (column->kind == LT_COLUMN_EMPTY) column->kind = first_guess(column, kind);
    const bool is_boolean = kind == LT_CSV_BOOLEAN;
    const bool has_booleans = column->kind == LT_COLUMN_BOOLEANS;
    if (is_boolean != has_booleans) return false;
  }
  if (column->kind == LT_COLUMN_INTEGERS && kind != LT_CSV_INTEGER) return widen_integers(column);
  return true;
}

static void note_dots(lt_csv_column *column, lt_string token) {
  if (!memchr(token.bytes, '.', token.length)) return;
  token = lt_csv_without_spaces(token);
  const lt_number_style dots_group = {.decimal = ',', .thousands = '.'};
  lt_scalar value;
  const bool could_group =
      lt_parse_number(&value, token.bytes, token.length, dots_group, LT_FLOAT64) != LT_NOT_A_NUMBER;
  column->dots = could_group ? LT_DOTS_EITHER : LT_DOTS_DECIMAL;
}

// For a column that holds doubles. Gives false for an integer that would be rounded.
static bool store_as_double(double *cell, lt_csv_value_kind kind, lt_scalar value) {
  switch (kind) {
  case LT_CSV_REAL: *cell = value.as.f; return true;
  case LT_CSV_BOOLEAN: *cell = value.as.flag; return true;
  case LT_CSV_INTEGER: *cell = (double)value.as.i; return lt_fits_beside_gaps(value.as.i);
  default: *cell = NAN; return true;
  }
}

// Gives false at a value that makes the column text.
static bool add_guessed(const field_run *run) {
  lt_csv_column *column = run->column;
  lt_cell *cells = (lt_cell *)column->values;
  for (int64_t i = 0; i < run->count; i++) {
    lt_scalar value;
    const lt_csv_value_kind kind = read_value(run, i, LT_FLOAT64, &value);
    const bool is_as_before = kind == LT_CSV_INTEGER && column->kind == LT_COLUMN_INTEGERS;
    if (!is_as_before && !adapt_to(column, kind)) return false;
    if (kind == LT_CSV_REAL && column->dots != LT_DOTS_DECIMAL) note_dots(column, text_of(run, i));
    if (column->kind == LT_COLUMN_INTEGERS)
      cells[column->rows].i = value.as.i;
    else if (!store_as_double(&cells[column->rows].f, kind, value))
      return false;
    column->rows++;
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

// Leaves the column as late text, if it was guessing and the run has text.
static lt_status add_run(const field_run *run) {
  lt_csv_column *column = run->column;
  for (int64_t i = 0; column->is_spare && i < run->count; i++)
    column->is_spare = run->fields[i].length == 0;
  if (column->kind == LT_COLUMN_TEXT) return add_text(run);
  if (column->kind == LT_COLUMN_FIXED) return add_fixed(run);
  if (!add_guessed(run)) lt_csv_column_reset(column, LT_COLUMN_LATE_TEXT);
  return LT_OK;
}

static lt_status add_rows(lt_csv_column *column, int64_t field, lt_csv_rows rows,
                          const lt_missing *missing, int64_t expected_rows) {
  if (column->rows + rows.count > column->capacity) LT_TRY(resize(column, expected_rows));
  if (column->rows > 0)
    LT_TRY(lt_pool_expect(&column->strings, (double)column->capacity / (double)column->rows));
  int64_t to_skip = rows.first;
  int64_t to_add = rows.count;
  for (int k = 0; to_add > 0 && column->kind != LT_COLUMN_LATE_TEXT; k++) {
    const lt_csv_chunk *chunk = &rows.window->chunks[k];
    const int64_t skipped = lt_min(to_skip, chunk->rows);
    const int64_t count = lt_min(to_add, chunk->rows - skipped);
    const lt_csv_field *fields = chunk->fields + field * chunk->capacity + skipped;
    LT_TRY(add_run(&(field_run){column, rows.window, missing, fields, count}));
    to_skip -= skipped;
    to_add -= count;
  }
  return LT_OK;
}

lt_status lt_csv_column_add(lt_csv_column *column, int64_t field, lt_csv_rows rows,
                            const lt_missing *missing, int64_t expected_rows) {
  if (column->kind == LT_COLUMN_SKIPPED || column->kind == LT_COLUMN_LATE_TEXT) return LT_OK;
  const bool are_first_rows = column->rows == 0;
  LT_TRY(add_rows(column, field, rows, missing, expected_rows));
  if (column->kind != LT_COLUMN_LATE_TEXT || !are_first_rows) return LT_OK;
  // All its fields are still in the window, so it need not wait for a second pass.
  column->kind = LT_COLUMN_TEXT;
  return add_rows(column, field, rows, missing, expected_rows);
}

void lt_csv_column_fix(lt_csv_column *column) {
  if (!lt_csv_is_guessing(column)) {
    lt_csv_column_reset(column, column->kind);
    return;
  }
  if (column->kind == LT_COLUMN_INTEGERS && !widen_integers(column)) {
    lt_csv_column_reset(column, LT_COLUMN_TEXT);
    return;
  }
  column->dtype = LT_FLOAT64;
  column->misfits = bit_of(LT_CSV_ODD_INTEGER);
  if (column->kind == LT_COLUMN_BOOLEANS) {
    if (!column->has_gaps) column->dtype = LT_BOOL;
    column->misfits |= bit_of(LT_CSV_INTEGER) | bit_of(LT_CSV_REAL);
  } else {
    column->misfits |= bit_of(LT_CSV_BOOLEAN);
  }
  lt_csv_column_reset(column, LT_COLUMN_FIXED);
}

lt_status lt_csv_column_finish(lt_csv_column *column) {
  if (column->kind == LT_COLUMN_SKIPPED) return LT_OK;
  lt_column *finished = &column->finished;
  if (column->kind == LT_COLUMN_BOOLEANS && !column->has_gaps) {
    LT_TRY(lt_vector_new(&finished->values, LT_BOOL, column->rows));
    lt_kernels.cast[LT_FLOAT64][LT_BOOL](finished->values.data, column->values, column->rows);
    return LT_OK;
  }
  const bool wastes_room = column->capacity > column->rows + column->rows / 4;
  if (!column->values || wastes_room) LT_TRY(resize(column, column->rows));
  finished->is_text = column->kind == LT_COLUMN_TEXT;
  if (finished->is_text)
    LT_TRY(
        lt_pool_finish(&column->strings, &finished->pool, (int32_t *)column->values, column->rows));
  lt_column_share_values(finished, column->values, stored_as(column), column->rows);
  return LT_OK;
}

void lt_csv_column_reset(lt_csv_column *column, lt_column_kind kind) {
  lt_column_release(&column->finished);
  lt_pool_builder_release(&column->strings);
  lt_release(column->values);
  column->kind = kind;
  column->values = NULL;
  column->rows = 0;
  column->capacity = 0;
  column->has_gaps = false;
  column->dots = LT_DOTS_NONE;
}
