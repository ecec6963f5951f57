// A gzip file may be several members, one after another, and tapes and tar pad them with zeros.
#include "io/stream/gzip_input.h"

enum { DEFLATED_SIZE = 1 << 16, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

lt_status lt_gzip_start(lt_gzip_input *input) {
  lt_gzip_close(input);
  LT_ALLOC(input->deflated, DEFLATED_SIZE);
  return inflateInit2(&input->inflater, GZIP_WINDOW_BITS) == Z_OK ? LT_OK : lt_fail(LT_NO_MEMORY);
}

lt_status lt_gzip_read(lt_gzip_input *input, lt_raw_input *raw, char *buffer, int64_t size,
                       int64_t *got) {
  z_stream *z = &input->inflater;
  z->next_out = (Bytef *)buffer;
  z->avail_out = size;
  while (z->avail_out > 0) {
    if (z->avail_in == 0) {
      LT_TRY(lt_raw_read(raw, input->deflated, DEFLATED_SIZE, got));
      z->next_in = (Bytef *)input->deflated;
      z->avail_in = *got;
    }
    if (z->avail_in == 0 && !input->within_member) break;
    if (!input->within_member && *z->next_in == 0) {
      z->next_in++;
      z->avail_in--;
      continue;
    }
    int code = inflate(z, Z_NO_FLUSH);
    if (code != Z_OK && code != Z_STREAM_END)
      return lt_fail("its gzip data is %s", code == Z_BUF_ERROR ? "cut short" : "damaged");
    input->within_member = code == Z_OK;
    if (code == Z_STREAM_END) inflateReset(z);
  }
  *got = size - z->avail_out;
  return LT_OK;
}

void lt_gzip_close(lt_gzip_input *input) {
  if (input->deflated) inflateEnd(&input->inflater);
  lt_release(input->deflated);
  *input = (lt_gzip_input){0};
}
