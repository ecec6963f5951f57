// Shares out the work of adding split rows to the columns.
#pragma once

#include "io/fields/splitter.h"

// Adds the next `count` of the split rows to each column that has `rows_before`. One that has more
// was read whole in an earlier pass, and one that has fewer waits for the next.
lt_status lt_fill_columns(lt_splitter *splitter, int64_t count, int64_t rows_before,
                          int64_t expected_rows);
