// The first bytes show how a file is packed, whatever its name says.
#include "io/stream/byte_input.h"

lt_status lt_bytes_open(lt_byte_input *input, const char *path) {
  char start[LT_PACKING_BYTES];
  int64_t got;
  LT_TRY(lt_raw_open(&input->raw, path));
  LT_TRY(lt_raw_read(&input->raw, start, sizeof start, &got));
  input->packing = lt_packing_of(start, got);
  return lt_bytes_rewind(input);
}

lt_status lt_bytes_read(lt_byte_input *input, char *buffer, int64_t size, int64_t *got) {
  if (input->packing == LT_UNPACKED) return lt_raw_read(&input->raw, buffer, size, got);
  if (input->packing == LT_GZIP) return lt_gzip_read(&input->gzip, &input->raw, buffer, size, got);
  return lt_archive_read(&input->archive, buffer, size, got);
}

lt_status lt_bytes_rewind(lt_byte_input *input) {
  LT_TRY(lt_raw_seek(&input->raw, 0));
  if (input->packing == LT_UNPACKED) return LT_OK;
  if (input->packing == LT_GZIP) return lt_gzip_start(&input->gzip);
  return lt_archive_start(&input->archive, &input->raw, input->packing);
}

void lt_bytes_close(lt_byte_input *input) {
  lt_archive_close(&input->archive);
  lt_gzip_close(&input->gzip);
  lt_raw_close(&input->raw);
}
