// A gzip file may be several members, one after another, and tapes and tar pad them with zeros.
#include "io/stream/gzip_input.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

enum {
  DEFLATED_SIZE = 1 << 18,
  HEADER_ROOM = 1 << 17, // ISA-L 2.30 misreads a member's header that comes in two parts
};

lt_status lt_gzip_start(lt_gzip_input *input) {
  lt_gzip_close(input);
  LT_ALLOC(input->inflater, 1);
  LT_ALLOC(input->deflated, DEFLATED_SIZE);
  isal_inflate_init(input->inflater);
  input->inflater->next_in = input->deflated;
  return LT_OK;
}

static lt_status top_up(lt_gzip_input *input, lt_raw_input *raw) {
  struct inflate_state *z = input->inflater;
  const int64_t wanted = DEFLATED_SIZE - z->avail_in;
  int64_t got;
  memmove(input->deflated, z->next_in, z->avail_in);
  z->next_in = input->deflated;
  LT_TRY(lt_raw_read(raw, (char *)input->deflated + z->avail_in, wanted, &got));
  z->avail_in += got;
  input->raw_has_ended = got < wanted;
  return LT_OK;
}

static lt_status inflate_some(lt_gzip_input *input) {
  struct inflate_state *z = input->inflater;
  if (!input->within_member) {
    isal_inflate_reset(z);
    z->crc_flag = ISAL_GZIP;
  }
  const uint32_t offered = z->avail_in;
  const uint32_t room = z->avail_out;
  if (isal_inflate(z) != ISAL_DECOMP_OK) return lt_fail("its gzip data is damaged");
  input->within_member = z->block_state != ISAL_BLOCK_FINISH;
  const bool is_stuck = input->within_member && z->avail_in == offered && z->avail_out == room;
  return is_stuck ? lt_fail("its gzip data is cut short, or damaged") : LT_OK;
}

lt_status lt_gzip_read(lt_gzip_input *input, lt_raw_input *raw, char *buffer, int64_t size,
                       int64_t *got) {
  struct inflate_state *z = input->inflater;
  z->next_out = (uint8_t *)buffer;
  z->avail_out = size;
  while (z->avail_out > 0) {
    const uint32_t needed = input->within_member ? 1 : HEADER_ROOM;
    if (z->avail_in < needed && !input->raw_has_ended) LT_TRY(top_up(input, raw));
    if (!input->within_member && z->avail_in == 0) break;
    if (input->within_member || *z->next_in != 0) {
      LT_TRY(inflate_some(input));
    } else {
      z->next_in++;
      z->avail_in--;
    }
  }
  *got = size - z->avail_out;
  return LT_OK;
}

void lt_gzip_close(lt_gzip_input *input) {
  lt_release(input->inflater);
  lt_release(input->deflated);
  *input = (lt_gzip_input){0};
}
