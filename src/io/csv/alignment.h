// Whether a file is a table whose columns are aligned with blanks, or one column of text.
#pragma once

#include "io/csv/sample.h"

typedef enum { LT_NOT_ALIGNED, LT_MAYBE_ALIGNED, LT_ALIGNED } lt_alignment;

// The sample was split at blanks.
lt_alignment lt_alignment_of(const lt_sample *sample, bool header);
