// Writing CSV that reads back as it was.
#pragma once

#include "frame/column.h"

typedef struct {
  char separator;
  bool escape_formulas;    // so that a spreadsheet shows a text that starts with = and the like
  const char *compression; // as for lt_text_output_open
} lt_csv_style;

lt_status lt_csv_write(const char *path, const lt_table *table, lt_csv_style style);
