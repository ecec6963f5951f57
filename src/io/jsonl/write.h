// Writing JSON lines.
#pragma once

#include "frame/column.h"

// Gaps are null, and so are infinities, which JSON lacks. `compression` is as for
// lt_text_output_open.
lt_status lt_jsonl_write(const char *path, const lt_table *table, const char *compression);
