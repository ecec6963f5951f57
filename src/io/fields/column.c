// A column's memory, from its first row to its finished tensor. adding.c puts the values in.
#include "io/fields/column.h"

#include <string.h>

#include "frame/utf8.h"
#include "io/fields/value.h"
#include "kernel/kernel.h"

lt_excerpt lt_excerpt_of(lt_string text) {
  lt_excerpt excerpt = {""};
  size_t length = text.length;
  if (length >= sizeof excerpt.chars) {
    length = sizeof excerpt.chars - 1;
    while (length > 0 && lt_continues_character(text.bytes[length])) length--;
  }
  memcpy(excerpt.chars, text.bytes, length);
  return excerpt;
}

static lt_dtype stored_as(const lt_field_column *column) {
  switch (column->kind) {
  case LT_COLUMN_FIXED: return column->dtype;
  case LT_COLUMN_TEXT: return LT_INT32;
  case LT_COLUMN_INTEGERS:
  case LT_COLUMN_LISTS: return LT_INT64;
  default: return LT_FLOAT64;
  }
}

static lt_status resize(lt_field_column *column, int64_t capacity) {
  LT_TRY(lt_resize(&column->values, column->rows, capacity, lt_dtype_size(stored_as(column))));
  column->capacity = capacity;
  return LT_OK;
}

lt_status lt_field_column_reserve(lt_field_column *column, int64_t count, int64_t expected_rows) {
  if (column->values && column->rows + count <= column->capacity) return LT_OK;
  return resize(column, expected_rows);
}

lt_status lt_field_column_turn(lt_field_column *column, lt_column_kind kind) {
  column->kind = kind;
  const int64_t size = lt_dtype_size(stored_as(column));
  LT_TRY(lt_resize(&column->values, 0, column->capacity, size));
  memset(column->values, 0, column->rows * size);
  return LT_OK;
}

bool lt_field_column_widen(lt_field_column *column) {
  lt_cell *cells = (lt_cell *)column->values;
  for (int64_t i = 0; i < column->rows; i++) {
    if (!lt_fits_beside_gaps(cells[i].i)) return false;
    cells[i].f = (double)cells[i].i;
  }
  column->kind = LT_COLUMN_REALS;
  return true;
}

void lt_field_column_settle(lt_field_column *column) {
  column->is_settled = true;
  if (column->items) lt_field_column_settle(column->items);
  if (!lt_is_guessing(column)) {
    lt_field_column_reset(column, column->kind);
    return;
  }
  if (column->kind == LT_COLUMN_INTEGERS && !lt_field_column_widen(column)) {
    lt_field_column_reset(column, LT_COLUMN_TEXT);
    return;
  }
  column->dtype = LT_FLOAT64;
  column->misfits = lt_bit_of(LT_VALUE_ODD_INTEGER);
  if (column->kind == LT_COLUMN_BOOLEANS) {
    if (!column->has_gaps) column->dtype = LT_BOOL;
    column->misfits |= lt_bit_of(LT_VALUE_INTEGER) | lt_bit_of(LT_VALUE_REAL);
  } else {
    column->misfits |= lt_bit_of(LT_VALUE_BOOLEAN);
  }
  lt_field_column_reset(column, LT_COLUMN_FIXED);
}

lt_status lt_field_column_finish(lt_field_column *column) {
  if (column->kind == LT_COLUMN_SKIPPED) return LT_OK;
  if (column->items) LT_TRY(lt_field_column_finish(column->items));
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

void lt_field_column_reset(lt_field_column *column, lt_column_kind kind) {
  if (column->items) lt_field_column_reset(column->items, column->items->kind);
  if (kind != LT_COLUMN_LISTS) {
    lt_release(column->items);
    column->items = NULL;
  }
  lt_column_release(&column->finished);
  lt_pool_builder_release(&column->strings);
  lt_release(column->values);
  column->kind = kind;
  column->values = NULL;
  column->rows = 0;
  column->capacity = 0;
  column->has_gaps = false;
  column->dots = LT_DOTS_NONE;
  column->quoted = (lt_tally){0};
  column->unquoted = (lt_tally){0};
}
