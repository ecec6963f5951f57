// Tells by its first bytes that a file is not the table of text that it was taken for.
#pragma once

#include <stddef.h>

// Both take this much of a file's start, or all of a shorter file.
enum { LT_SIGNATURE_BYTES = 4096 };

// For a binary format, what it is and what to do, to follow "it is"; or NULL.
const char *lt_binary_kind(const char *bytes, size_t size);

// For a format of text, which has been decoded, what it is; or NULL.
const char *lt_text_kind(const char *text, size_t size);
