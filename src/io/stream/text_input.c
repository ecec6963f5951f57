// Detects the encoding, and decodes all but UTF-8, which is only checked.
#include "io/stream/text_input.h"

#include <errno.h>
#include <string.h>

#include "frame/number.h"
#include "frame/utf8.h"
#include "io/stream/signature.h"

enum { STAGE_SIZE = 1 << 16 };

static lt_status start_decoding(lt_text_input *input, const char *encoding) {
  input->decoder = iconv_open("UTF-8", *encoding ? encoding : "?");
  if ((intptr_t)input->decoder == -1)
    return lt_fail("unknown encoding \"%.40s\"; try \"utf-8\", \"utf-16\" or \"windows-1252\"",
                   encoding);
  input->form = LT_TEXT_DECODED;
  return LT_OK;
}

// By its byte order mark, or else by the zero in its first character.
static lt_status detect_utf16(lt_text_input *input, const unsigned char *start) {
  if ((start[0] == 0xff && start[1] == 0xfe) || (start[0] && !start[1]))
    return start_decoding(input, "UTF-16LE");
  if ((start[0] == 0xfe && start[1] == 0xff) || (!start[0] && start[1]))
    return start_decoding(input, "UTF-16BE");
  return LT_OK;
}

lt_status lt_text_open(lt_text_input *input, const char *path, const char *encoding) {
  LT_TRY(lt_bytes_open(&input->bytes, path));
  LT_ALLOC(input->staged, STAGE_SIZE);
  int64_t got;
  LT_TRY(lt_bytes_read(&input->bytes, input->staged, LT_SIGNATURE_BYTES, &got));
  const char *kind = lt_binary_kind(input->staged, got);
  if (kind) return lt_fail("it is %s", kind);
  LT_TRY(lt_bytes_rewind(&input->bytes));
  if (!encoding) return got < 2 ? LT_OK : detect_utf16(input, (unsigned char *)input->staged);
  if (!lt_is_word(encoding, strlen(encoding), "utf-8") &&
      !lt_is_word(encoding, strlen(encoding), "utf8"))
    return start_decoding(input, encoding);
  input->form = LT_TEXT_UTF8;
  return LT_OK;
}

typedef enum { DRAINED, NO_ROOM, CUT_CHARACTER, INVALID } stop;

static stop decode(lt_text_input *input, char **from, char **to, size_t *room) {
  if (iconv(input->decoder, from, &input->staged_size, to, room) != (size_t)-1) return DRAINED;
  return errno == E2BIG ? NO_ROOM : errno == EINVAL ? CUT_CHARACTER : INVALID;
}

static stop pass_utf8(lt_text_input *input, char **from, char **to, size_t *room) {
  enum { LONGEST_CHARACTER = 4 };
  size_t offered = input->staged_size < *room ? input->staged_size : *room;
  bool beyond_ascii = false, is_all = offered == input->staged_size;
  size_t valid = lt_utf8_prefix(*from, offered, &beyond_ascii);
  if (beyond_ascii) input->form = LT_TEXT_UTF8;
  memcpy(*to, *from, valid);
  *from += valid, *to += valid, *room -= valid, input->staged_size -= valid;
  if (offered - valid >= LONGEST_CHARACTER) return INVALID;
  return !is_all ? NO_ROOM : valid < offered ? CUT_CHARACTER : DRAINED;
}

// The quick way for a plain file of UTF-8, with no copy. It stops at anything not valid, or not
// whole.
static lt_status read_in_place(lt_text_input *input, char **to, size_t *room) {
  int64_t added;
  bool beyond_ascii = false;
  LT_TRY(lt_bytes_peek(&input->bytes, *to, (int64_t)*room, &added));
  const size_t valid = lt_utf8_prefix(*to, added, &beyond_ascii);
  if (beyond_ascii) input->form = LT_TEXT_UTF8;
  *to += valid, *room -= valid;
  return lt_bytes_skip(&input->bytes, (int64_t)valid);
}

lt_status lt_text_read(lt_text_input *input, char *buffer, int64_t size, int64_t *got) {
  size_t room = size;
  for (stop why = DRAINED; why != NO_ROOM;) {
    if (input->form != LT_TEXT_DECODED && input->staged_size == 0)
      LT_TRY(read_in_place(input, &buffer, &room));
    if (room < STAGE_SIZE && room < (size_t)size) break;
    int64_t wanted = STAGE_SIZE - (int64_t)input->staged_size, added;
    LT_TRY(lt_bytes_read(&input->bytes, input->staged + input->staged_size, wanted, &added));
    input->staged_size += added;
    if (input->staged_size == 0) {
      // Some decoders hold a character back, in case an accent follows it.
      if (input->form == LT_TEXT_DECODED) iconv(input->decoder, NULL, NULL, &buffer, &room);
      break;
    }
    char *from = input->staged;
    why = (input->form == LT_TEXT_DECODED ? decode : pass_utf8)(input, &from, &buffer, &room);
    memmove(input->staged, from, input->staged_size);
    if (why != INVALID && (why != CUT_CHARACTER || added == wanted)) continue;
    if (input->form != LT_TEXT_ASCII_SO_FAR)
      return lt_fail(
          "it has bytes that are not valid in its encoding; name one with the option encoding");
    LT_TRY(start_decoding(input, "WINDOWS-1252"));
  }
  *got = size - (int64_t)room;
  return LT_OK;
}

lt_status lt_text_rewind(lt_text_input *input) {
  input->staged_size = 0;
  if (input->form == LT_TEXT_DECODED) iconv(input->decoder, NULL, NULL, NULL, NULL);
  return lt_bytes_rewind(&input->bytes);
}

void lt_text_close(lt_text_input *input) {
  lt_bytes_close(&input->bytes);
  if (input->form == LT_TEXT_DECODED) iconv_close(input->decoder);
  lt_release(input->staged);
  *input = (lt_text_input)LT_NO_TEXT_INPUT;
}
