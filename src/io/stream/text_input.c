// Detects the encoding, and decodes all but UTF-8, which is only checked.
#include "io/stream/text_input.h"

#include <errno.h>
#include <string.h>

#include "frame/number.h"
#include "frame/utf8.h"
#include "io/stream/signature.h"

enum { STAGE_SIZE = 1 << 16 };

static lt_status start_decoding(lt_text_input *input, const char *encoding) {
  // To iconv, an empty name means the locale's encoding.
  input->decoder = iconv_open("UTF-8", *encoding ? encoding : "?");
  if ((intptr_t)input->decoder == -1)
    return lt_fail("unknown encoding \"%.40s\"; try \"utf-8\", \"utf-16\" or \"windows-1252\"",
                   encoding);
  input->form = LT_TEXT_DECODED;
  return LT_OK;
}

// By its byte order mark, or else by the zero in its first character.
static lt_status detect_utf16(lt_text_input *input, const unsigned char *start) {
  const bool marks_little = start[0] == 0xff && start[1] == 0xfe;
  const bool marks_big = start[0] == 0xfe && start[1] == 0xff;
  const bool looks_little = start[0] != 0 && start[1] == 0;
  const bool looks_big = start[0] == 0 && start[1] != 0;
  if (marks_little || looks_little) return start_decoding(input, "UTF-16LE");
  if (marks_big || looks_big) return start_decoding(input, "UTF-16BE");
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
  const size_t length = strlen(encoding);
  const bool is_utf8 =
      lt_is_word(encoding, length, "utf-8") || lt_is_word(encoding, length, "utf8");
  if (!is_utf8) return start_decoding(input, encoding);
  input->form = LT_TEXT_UTF8;
  return LT_OK;
}

// The part of the caller's buffer that is still to be filled.
typedef struct {
  char *next;
  size_t room;
} output;

// Why passing on the staged bytes stopped.
typedef enum { DRAINED, NO_ROOM, CUT_CHARACTER, INVALID } stop;

static void drop_staged(lt_text_input *input, size_t count) {
  input->staged_size -= count;
  memmove(input->staged, input->staged + count, input->staged_size);
}

static stop decode_staged(lt_text_input *input, output *out) {
  char *from = input->staged;
  size_t left = input->staged_size;
  const bool failed = iconv(input->decoder, &from, &left, &out->next, &out->room) == (size_t)-1;
  const int error = errno;
  drop_staged(input, input->staged_size - left);
  if (!failed) return DRAINED;
  if (error == E2BIG) return NO_ROOM;
  return error == EINVAL ? CUT_CHARACTER : INVALID;
}

// Keeps the valid UTF-8 among some bytes that were just put in the output, and gives its length.
static size_t keep_valid(lt_text_input *input, output *out, size_t count) {
  bool beyond_ascii = false;
  const size_t valid = lt_utf8_prefix_on_threads(out->next, count, &beyond_ascii);
  if (beyond_ascii) input->form = LT_TEXT_UTF8;
  out->next += valid;
  out->room -= valid;
  return valid;
}

static stop copy_staged(lt_text_input *input, output *out) {
  const bool all_fit = input->staged_size <= out->room;
  const size_t offered = all_fit ? input->staged_size : out->room;
  memcpy(out->next, input->staged, offered);
  const size_t valid = keep_valid(input, out, offered);
  drop_staged(input, valid);
  if (offered - valid >= LT_LONGEST_CHARACTER) return INVALID;
  if (!all_fit) return NO_ROOM;
  return valid < offered ? CUT_CHARACTER : DRAINED;
}

// The quick way for a plain file of UTF-8, which is read straight into the output. It stops before
// any character that is not valid or not whole.
static lt_status read_in_place(lt_text_input *input, output *out) {
  if (input->bytes.packing != LT_UNPACKED) return LT_OK;
  lt_raw_input *raw = &input->bytes.raw;
  int64_t added;
  LT_TRY(lt_raw_peek(raw, out->next, (int64_t)out->room, &added));
  const size_t valid = keep_valid(input, out, added);
  return lt_raw_seek(raw, raw->position + (int64_t)valid);
}

static lt_status fill_stage(lt_text_input *input, bool *is_last) {
  const int64_t wanted = STAGE_SIZE - (int64_t)input->staged_size;
  int64_t added;
  LT_TRY(lt_bytes_read(&input->bytes, input->staged + input->staged_size, wanted, &added));
  input->staged_size += added;
  *is_last = added < wanted;
  return LT_OK;
}

// A file that has been ASCII until now is taken for Windows-1252. In any other, it is an error.
static lt_status meet_invalid_bytes(lt_text_input *input, const output *out) {
  input->first_invalid = out->next;
  if (input->form == LT_TEXT_ASCII_SO_FAR) return start_decoding(input, "WINDOWS-1252");
  return lt_fail("has bytes that are not valid in the file's encoding; name the encoding with the "
                 "option encoding");
}

lt_status lt_text_read(lt_text_input *input, char *buffer, int64_t size, int64_t *got) {
  output out = {.next = buffer, .room = size};
  stop why = DRAINED;
  input->first_invalid = NULL;
  while (why != NO_ROOM) {
    const bool is_decoded = input->form == LT_TEXT_DECODED;
    if (!is_decoded && input->staged_size == 0) LT_TRY(read_in_place(input, &out));
    const bool is_nearly_full = out.room < STAGE_SIZE && out.next > buffer;
    if (is_nearly_full) break;
    bool is_last;
    LT_TRY(fill_stage(input, &is_last));
    if (input->staged_size == 0) {
      // Some decoders hold a character back, in case an accent follows it.
      if (is_decoded) iconv(input->decoder, NULL, NULL, &out.next, &out.room);
      break;
    }
    why = is_decoded ? decode_staged(input, &out) : copy_staged(input, &out);
    if (why == INVALID || (why == CUT_CHARACTER && is_last))
      LT_TRY(meet_invalid_bytes(input, &out));
  }
  *got = out.next - buffer;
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
