// The bytes of a file, a pipe or standard input ("-"), as they are stored.
#pragma once

#include "io/stream/file.h"

// Initialise with LT_NO_RAW_INPUT, and close even after a failure.
typedef struct {
  int file;
  int64_t size, position; // the size of a pipe is -1
  // What a pipe has given so far, since it will not give it twice.
  char *spool;
  int64_t spooled, spool_capacity;
  bool is_last_pass; // so there is no need to spool any more
} lt_raw_input;

#define LT_NO_RAW_INPUT                                                                            \
  { .file = -1 }

lt_status lt_raw_open(lt_raw_input *input, const char *path);

// Gives fewer than `size` only at the end.
lt_status lt_raw_read(lt_raw_input *input, char *buffer, int64_t size, int64_t *got);

// Reads ahead in a large file, without passing the bytes. For any other input, it gives none.
lt_status lt_raw_peek(const lt_raw_input *input, char *buffer, int64_t size, int64_t *got);

// A pipe can only go back.
lt_status lt_raw_seek(lt_raw_input *input, int64_t position);

void lt_raw_close(lt_raw_input *input);
