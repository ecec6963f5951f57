// Writes a table as text, in any format, with all threads spelling rows.
#pragma once

#include "io/fields/page.h"

// Element i of a vector.
static inline lt_scalar lt_number_in_row(const lt_array *values, int64_t i) {
  if (values->dtype == LT_FLOAT64)
    return lt_number(((const double *)values->data)[i * values->strides[0]]);
  if (values->dtype == LT_INT64)
    return lt_integer(((const int64_t *)values->data)[i * values->strides[0]]);
  return lt_value_at(values, i);
}

// It is padded, unless it is empty for a gap.
static inline lt_string lt_text_in_row(const lt_column *column, int64_t i) {
  const int32_t place = ((const int32_t *)column->values.data)[i * column->values.strides[0]];
  const bool is_known = place >= 0 && place <= column->pool.strings.count;
  return lt_string_of_place(&column->pool.strings, is_known ? place : 0);
}

// A format's part in writing a table.
typedef struct {
  const lt_table *table;
  const char *compression; // as for lt_text_output_open
  lt_page start;           // what comes before the rows
  // Adds the rows from `begin` up to `end`.
  lt_status (*spell_rows)(const void *style, lt_page *page, int64_t begin, int64_t end);
  const void *style;
} lt_text_writer;

lt_status lt_write_rows(const char *path, const lt_text_writer *writer);
