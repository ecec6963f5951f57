// Inflates gzip. ISA-L does it, since libarchive does not check a gzip file's CRC, and would give
// damaged data without a word.
#pragma once

#include "io/stream/raw_input.h"

// Initialise to {0}.
typedef struct {
  struct inflate_state *inflater;
  uint8_t *deflated;
  bool within_member;
  bool raw_has_ended;
} lt_gzip_input;

// Starts, or starts again.
lt_status lt_gzip_start(lt_gzip_input *input);

lt_status lt_gzip_read(lt_gzip_input *input, lt_raw_input *raw, char *buffer, int64_t size,
                       int64_t *got);
void lt_gzip_close(lt_gzip_input *input);
