// Counting the lines of a text.
#pragma once

#include <stdint.h>

// The line ends between two places: LF, CRLF or CR. It reads up to 16 bytes past `end`.
int64_t lt_count_lines(const char *begin, const char *end);
