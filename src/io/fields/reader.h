// Reads the rows of any format of text into its columns.
#pragma once

#include "io/fields/splitter.h"

enum { LT_ROWS_THAT_FIX_TYPES = 100000 };

// Reads every row, and finishes the columns.
lt_status lt_fields_read(lt_splitter *splitter, int64_t *rows);

// In place of that: fixes the types from the first rows, of which it gives the count, and then
// reads up to `limit` rows at a time.
lt_status lt_fields_fix_types(lt_splitter *splitter, int64_t *rows);
lt_status lt_fields_read_some(lt_splitter *splitter, int64_t limit, int64_t *rows);
