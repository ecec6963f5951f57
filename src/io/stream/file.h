// Files to read.
#pragma once

#include <stdint.h>

#include "array/array.h"

enum { LT_MOST_AT_ONCE = 1 << 26 }; // bytes for one system call, between which an interrupt is seen

// Fails with "cannot <action>: <what errno says>".
lt_status lt_fail_system(const char *action);

// `size` is -1 for a pipe or a device.
lt_status lt_open_input(int *descriptor, int64_t *size, const char *path);
lt_status lt_open_regular(int *descriptor, int64_t *size, const char *path);

// Reads `size` bytes, or fewer at the end of the file.
lt_status lt_read_bytes(int descriptor, void *buffer, int64_t size, int64_t *got);

// Reads contiguous elements, in the dtype and shape of `form`, that are known to lie in the file.
// With `map` they are mapped where that is safe, and writes to them never reach the file.
lt_status lt_read_array(lt_array *array, const lt_array *form, int descriptor, int64_t offset,
                        bool map);

// The whole file or its first `most` bytes, as a vector of uint8.
lt_status lt_read_file(lt_array *bytes, const char *path, int64_t most);

// Makes each byte of a contiguous bool array 0 or 1, as the kernels expect.
void lt_normalise_bools(const lt_array *array);

// Marks a descriptor, initialised to -1, that is closed when it goes out of scope.
#define LT_SCOPED_FILE __attribute__((cleanup(lt_close_file)))
void lt_close_file(int *descriptor);
