// The bytes of a file, a pipe or standard input ("-"), inflated if they are gzip.
#pragma once

#include <zlib.h>

#include "io/stream/file.h"

// Initialise with LT_NO_BYTE_INPUT, do not move it once open, and close it even after a failure.
typedef struct {
  int file;
  int64_t size, position; // in the file; the size of a pipe is -1
  // What a pipe has given so far, since it will not give it twice.
  char *spool;
  int64_t spooled, spool_capacity;
  bool is_last_pass; // so there is no need to spool any more
  char *deflated;    // NULL unless it is gzip
  z_stream inflater;
  bool within_member;
} lt_byte_input;

#define LT_NO_BYTE_INPUT                                                                           \
  { .file = -1 }

lt_status lt_bytes_open(lt_byte_input *input, const char *path);

// Gives fewer than `size` only at the end.
lt_status lt_bytes_read(lt_byte_input *input, char *buffer, int64_t size, int64_t *got);

// For a plain file, reads ahead without passing the bytes; otherwise it gives none. Skipping passes
// some.
lt_status lt_bytes_peek(const lt_byte_input *input, char *buffer, int64_t size, int64_t *got);
lt_status lt_bytes_skip(lt_byte_input *input, int64_t count);

lt_status lt_bytes_rewind(lt_byte_input *input);
void lt_bytes_close(lt_byte_input *input);
