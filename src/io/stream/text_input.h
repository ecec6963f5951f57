// A file's text as a stream of UTF-8, which can be read again from its start.
#pragma once

#include <iconv.h>

#include "io/stream/byte_input.h"

// Initialise with LT_NO_TEXT_INPUT, and close even after a failure.
typedef struct {
  lt_byte_input bytes;
  enum {
    LT_TEXT_ASCII_SO_FAR, // the first other byte will show UTF-8 or Windows-1252
    LT_TEXT_UTF8,
    LT_TEXT_DECODED,
  } form;
  iconv_t decoder;
  char *staged; // bytes that have been read, but not passed on
  size_t staged_size;
  // Where in its buffer the last read met bytes that were not valid, or NULL. If the read did not
  // fail, it took them for Windows-1252. If it did, the message is to follow "line N".
  const char *first_invalid;
} lt_text_input;

#define LT_NO_TEXT_INPUT                                                                           \
  { .bytes = LT_NO_BYTE_INPUT }

// `encoding` is a name that iconv knows, or NULL to detect it.
lt_status lt_text_open(lt_text_input *input, const char *path, const char *encoding);

// Nearly fills the buffer, which has room for some characters. It gives none only at the end.
lt_status lt_text_read(lt_text_input *input, char *buffer, int64_t size, int64_t *got);

lt_status lt_text_rewind(lt_text_input *input);
void lt_text_close(lt_text_input *input);
