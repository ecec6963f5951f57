// Reads raw bytes, keeps those of a pipe, and decodes them if they are not UTF-8.
#include "io/text_input.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "frame/number.h"

enum { UNDECODED_CAPACITY = 1 << 16 };

static bool is_utf8(const char *encoding) {
  return !encoding || lt_is_word(encoding, strlen(encoding), "utf-8") ||
         lt_is_word(encoding, strlen(encoding), "utf8");
}

lt_status lt_text_open(lt_text_input *input, const char *path, const char *encoding) {
  LT_TRY(lt_open_input(&input->file, &input->size, path));
  if (is_utf8(encoding)) return LT_OK;
  input->decoder = iconv_open("UTF-8", encoding);
  input->decodes = (intptr_t)input->decoder != -1;
  if (!input->decodes || !*encoding)
    return lt_fail("unknown encoding \"%.40s\"; try \"utf-8\", \"utf-16\" or \"windows-1252\"",
                   encoding);
  LT_ALLOC(input->undecoded, UNDECODED_CAPACITY);
  return LT_OK;
}

static lt_status read_through_spool(lt_text_input *input, char *buffer, int64_t size,
                                    int64_t *got) {
  int64_t wanted = input->spool_read + size;
  if (wanted > input->spool_capacity) {
    LT_TRY(lt_resize(&input->spool, input->spooled, 2 * wanted, 1));
    input->spool_capacity = 2 * wanted;
  }
  LT_TRY(lt_read_bytes(input->file, input->spool + input->spooled, wanted - input->spooled, got));
  input->spooled += *got;
  *got = lt_min(size, input->spooled - input->spool_read);
  memcpy(buffer, input->spool + input->spool_read, *got);
  input->spool_read += *got;
  return LT_OK;
}

static lt_status read_raw(lt_text_input *input, char *buffer, int64_t size, int64_t *got) {
  if (input->size < 0) return read_through_spool(input, buffer, size, got);
  return lt_read_bytes(input->file, buffer, size, got);
}

static lt_status read_decoded(lt_text_input *input, char *buffer, int64_t size, int64_t *got) {
  size_t room = size;
  for (bool full = false; !full;) {
    int64_t added;
    LT_TRY(read_raw(input, input->undecoded + input->undecoded_size,
                    UNDECODED_CAPACITY - (int64_t)input->undecoded_size, &added));
    input->undecoded_size += added;
    if (input->undecoded_size == 0) break;
    char *from = input->undecoded;
    bool stopped =
        iconv(input->decoder, &from, &input->undecoded_size, &buffer, &room) == (size_t)-1;
    full = stopped && errno == E2BIG;
    if (stopped && (errno == EILSEQ || (errno == EINVAL && added == 0)))
      return lt_fail("it has bytes that are not valid in its encoding; check the option encoding");
    memmove(input->undecoded, from, input->undecoded_size);
  }
  *got = size - (int64_t)room;
  return LT_OK;
}

lt_status lt_text_read(lt_text_input *input, char *buffer, int64_t size, int64_t *got) {
  return (input->decodes ? read_decoded : read_raw)(input, buffer, size, got);
}

lt_status lt_text_rewind(lt_text_input *input) {
  input->spool_read = 0;
  input->undecoded_size = 0;
  if (input->decodes) iconv(input->decoder, NULL, NULL, NULL, NULL);
  if (input->size >= 0 && lseek(input->file, 0, SEEK_SET) != 0)
    return lt_fail_system("read it again");
  return LT_OK;
}

void lt_text_close(lt_text_input *input) {
  lt_close_file(&input->file);
  if (input->decodes) iconv_close(input->decoder);
  lt_release(input->spool);
  lt_release(input->undecoded);
  *input = (lt_text_input)LT_NO_TEXT_INPUT;
}
