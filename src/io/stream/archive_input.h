// Unpacks bzip2, xz and zstd, and the one file in a ZIP archive.
#pragma once

#include "io/stream/libarchive.h"
#include "io/stream/raw_input.h"
#include "io/stream/signature.h"

// Initialise to {0}, and do not move it or `raw` once it has started.
typedef struct {
  const lt_libarchive *library;
  struct archive *archive;
  lt_raw_input *raw;
  lt_packing packing;
  char *packed;        // the bytes that libarchive is working on
  bool raw_has_failed; // so the message is set already
  bool is_at_end;
} lt_archive_input;

// Starts, or starts again.
lt_status lt_archive_start(lt_archive_input *input, lt_raw_input *raw, lt_packing packing);

lt_status lt_archive_read(lt_archive_input *input, char *buffer, int64_t size, int64_t *got);
void lt_archive_close(lt_archive_input *input);
