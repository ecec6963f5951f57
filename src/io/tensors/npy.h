// NumPy's .npy files, versions 1 to 3.
#pragma once

#include "array/array.h"

lt_status lt_npy_save(const char *path, const lt_array *array);

// Strings come as in padded_text.h, and set `*is_text`.
lt_status lt_npy_load(lt_array *array, bool *is_text, const char *path, bool map);

// The same format, for the members of an archive.

// Enough for the fixed text and the padding, and for the digits of each size.
enum { LT_NPY_HEADER_ROOM = 256 + 24 * LT_MAX_DIMS };

// Writes all that comes before the elements, and gives its size.
lt_status lt_npy_header(char *header, int *size, const lt_array *array, bool is_text);

typedef struct {
  // Gives fewer than `size` bytes only at the end.
  lt_status (*read)(void *file, void *buffer, int64_t size, int64_t *got);
  void *file;   // for `read`
  int64_t left; // bytes that have not been read
} lt_npy_source;

lt_status lt_npy_read(lt_array *array, bool *is_text, lt_npy_source *source);
