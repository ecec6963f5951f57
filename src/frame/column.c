// What a column owns.
#include "frame/column.h"

void lt_column_release(lt_column *column) {
  lt_array_release(&column->values);
  lt_strings_release(&column->pool.strings);
  *column = (lt_column){0};
}

void lt_column_share_values(lt_column *column, void *block, lt_dtype dtype, int64_t rows) {
  lt_array view = lt_array_over(block, dtype, 1, &rows);
  view.storage = block;
  lt_array_share(&column->values, &view);
}
