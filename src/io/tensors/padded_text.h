// Strings as NumPy keeps them: each is padded with zeros to the same width, along a last dim.
#pragma once

#include "frame/column.h"

// The dtype is uint8 for bytes, or uint32 for code points, in which case the text must be UTF-8.
// The result has a row for each of the column's.
lt_status lt_pad_text(lt_array *padded, const lt_column *text, lt_dtype dtype);

// The column has a row for each string, in row-major order.
lt_status lt_unpad_text(lt_column *text, const lt_array *padded);
