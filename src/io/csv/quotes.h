// Signs that a file's quotes do not mean what RFC 4180 says.
#pragma once

#include "io/csv/record.h"

// Whether a backslash comes before a quote between two places, in a dialect with no escape.
bool lt_has_escaped_quote(const lt_csv_text *text, int64_t begin, int64_t end);

// The place of the first fault in the quotes from `start` on, or -1.
int64_t lt_find_faulty_quote(const lt_csv_text *text, int64_t start);

// The place of a quoted field in the chunk that would be whole rows if its quotes were plain text,
// or -1.
int64_t lt_find_joined_rows(const lt_csv_text *text, const lt_csv_chunk *chunk, int64_t width);
