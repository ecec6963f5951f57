// A file of text to write, which may be compressed.
#pragma once

#include "io/stream/libarchive.h"
#include "io/stream/output.h"

// Initialise with LT_NO_TEXT_OUTPUT, and do not move it once it is open.
typedef struct {
  lt_output file;
  const lt_libarchive *library;
  struct archive *archive; // or NULL, if the text is written as it is
  bool is_abandoned;       // a write has failed, or the file is being closed unfinished
} lt_text_output;

#define LT_SCOPED_TEXT_OUTPUT __attribute__((cleanup(lt_text_output_close)))
#define LT_NO_TEXT_OUTPUT                                                                          \
  { .file = LT_NO_OUTPUT }

// `compression` is "gzip", "bzip2", "xz" or "zstd"; or NULL for none.
lt_status lt_text_output_open(lt_text_output *output, const char *path, const char *compression);

lt_status lt_text_output_write(lt_text_output *output, const char *bytes, int64_t size);
lt_status lt_text_output_commit(lt_text_output *output);
void lt_text_output_close(lt_text_output *output);
