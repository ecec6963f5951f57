// The bytes of a file, a pipe or standard input ("-"), unpacked if they are compressed.
#pragma once

#include "io/stream/archive_input.h"
#include "io/stream/gzip_input.h"

// Initialise with LT_NO_BYTE_INPUT, do not move it once open, and close it even after a failure.
typedef struct {
  lt_raw_input raw;
  lt_packing packing;
  lt_gzip_input gzip;
  lt_archive_input archive;
} lt_byte_input;

#define LT_NO_BYTE_INPUT                                                                           \
  { .raw = LT_NO_RAW_INPUT }

lt_status lt_bytes_open(lt_byte_input *input, const char *path);

// Gives fewer than `size` only at the end.
lt_status lt_bytes_read(lt_byte_input *input, char *buffer, int64_t size, int64_t *got);

lt_status lt_bytes_rewind(lt_byte_input *input);
void lt_bytes_close(lt_byte_input *input);
