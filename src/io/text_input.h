// A file's text as a stream of UTF-8, which can be read again from its start.
#pragma once

#include <iconv.h>

#include "io/file.h"

// Initialise with LT_NO_TEXT_INPUT, and close even after a failure.
typedef struct {
  int file;
  int64_t size; // of the file, or -1 for a pipe
  // What a pipe has given so far, since it will not give it twice.
  char *spool;
  int64_t spooled, spool_capacity, spool_read;
  bool decodes;
  iconv_t decoder;
  char *undecoded;
  size_t undecoded_size;
} lt_text_input;

#define LT_NO_TEXT_INPUT                                                                           \
  { .file = -1 }

// `encoding` is a name that iconv knows, or NULL for UTF-8.
lt_status lt_text_open(lt_text_input *input, const char *path, const char *encoding);

// Nearly fills the buffer, which has room for some characters. It gives none only at the end.
lt_status lt_text_read(lt_text_input *input, char *buffer, int64_t size, int64_t *got);

lt_status lt_text_rewind(lt_text_input *input);
void lt_text_close(lt_text_input *input);
