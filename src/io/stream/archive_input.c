// libarchive is told of only the one format that the file starts with.
#include "io/stream/archive_input.h"

#include <stdio.h>
#include <string.h>

#include "base/interrupt.h"

enum { PACKED_SIZE = 1 << 17 };

static la_ssize_t give_bytes(struct archive *archive, void *argument, const void **bytes) {
  (void)archive;
  lt_archive_input *input = argument;
  int64_t got;
  *bytes = input->packed;
  input->raw_has_failed = lt_raw_read(input->raw, input->packed, PACKED_SIZE, &got) != LT_OK;
  return input->raw_has_failed ? ARCHIVE_FATAL : got;
}

static la_int64_t seek(struct archive *archive, void *argument, la_int64_t offset, int whence) {
  (void)archive;
  lt_raw_input *raw = ((lt_archive_input *)argument)->raw;
  if (whence == SEEK_CUR) offset += raw->position;
  if (whence == SEEK_END) offset += raw->size;
  return offset >= 0 && lt_raw_seek(raw, offset) == LT_OK ? offset : ARCHIVE_FATAL;
}

static lt_status fail(const lt_archive_input *input) {
  if (input->raw_has_failed) return LT_ERROR;
  const char *reason = input->library->error_string(input->archive);
  const char *advice = input->packing == LT_ZIP ? "; if it is a spreadsheet, save it as CSV" : "";
  return lt_fail("cannot unpack its %s data, which may be damaged or cut short (%.200s)%s",
                 lt_packing_name(input->packing), reason ? reason : "no reason was given", advice);
}

// Anything but ARCHIVE_OK may mean that libarchive would run another program to do it.
static int choose_format(const lt_archive_input *input) {
  const lt_libarchive *library = input->library;
  struct archive *archive = input->archive;
  if (input->packing == LT_ZIP) {
    if (input->raw->size >= 0) library->read_set_seek_callback(archive, seek);
    return library->read_support_format_zip(archive);
  }
  library->read_support_format_empty(archive);
  library->read_support_format_raw(archive);
  if (input->packing == LT_BZIP2) return library->read_support_filter_bzip2(archive);
  if (input->packing == LT_XZ) return library->read_support_filter_xz(archive);
  return library->read_support_filter_zstd(archive);
}

static lt_status open_archive(lt_archive_input *input) {
  const lt_libarchive *library = input->library;
  library->free(input->archive);
  input->archive = library->read_new();
  if (!input->archive) return lt_fail(LT_NO_MEMORY);
  LT_TRY(lt_raw_seek(input->raw, 0));
  if (choose_format(input) != ARCHIVE_OK) return fail(input);
  if (library->read_open(input->archive, input, NULL, give_bytes, NULL) != ARCHIVE_OK)
    return fail(input);
  const int layers = library->filter_count(input->archive) - 1; // the last is the file itself
  if (layers == 0 && input->packing != LT_ZIP) return fail(input);
  return layers > 1 ? lt_fail("it is " LT_PACKED_TWICE) : LT_OK;
}

// macOS adds such files to an archive.
static bool is_clutter(const char *name) {
  return strstr(name, "__MACOSX/") || strstr(name, ".DS_Store");
}

// Goes to the next file, and gives its name; or NULL at the end.
static lt_status next_file(lt_archive_input *input, const char **name) {
  const lt_libarchive *library = input->library;
  for (;;) {
    struct archive_entry *entry;
    *name = NULL;
    const int code = library->read_next_header(input->archive, &entry);
    if (code == ARCHIVE_EOF) return LT_OK;
    if (code != ARCHIVE_OK && code != ARCHIVE_WARN) return fail(input);
    *name = library->entry_pathname(entry);
    if (!*name) *name = ""; // the locale cannot spell it
    if (library->entry_filetype(entry) != AE_IFDIR && !is_clutter(*name)) return LT_OK;
  }
}

static lt_status check_has_one_file(lt_archive_input *input) {
  enum { MOST_NAMED = 3 };
  lt_phrase names = {""};
  int64_t count = 0;
  for (;;) {
    const char *name;
    LT_TRY(next_file(input, &name));
    if (!name) break;
    const char *kind = lt_zip_kind(name);
    if (kind) return lt_fail("it is %s", kind);
    if (count < MOST_NAMED) lt_phrase_add(&names, "%s\"%.60s\"", count > 0 ? ", " : "", name);
    count++;
  }
  if (count == 0) return lt_fail("it is a ZIP archive with no file in it");
  if (count == 1) return LT_OK;
  return lt_fail("it is a ZIP archive of %" PRId64 " files, such as %s; unpack it, and read one",
                 count, names.chars);
}

lt_status lt_archive_start(lt_archive_input *input, lt_raw_input *raw, lt_packing packing) {
  if (!input->packed) {
    *input = (lt_archive_input){.raw = raw, .packing = packing};
    LT_TRY(lt_load_libarchive(&input->library));
    LT_ALLOC(input->packed, PACKED_SIZE);
    if (packing == LT_ZIP) {
      LT_TRY(open_archive(input));
      LT_TRY(check_has_one_file(input));
    }
  }
  const char *name;
  LT_TRY(open_archive(input));
  LT_TRY(next_file(input, &name));
  input->is_at_end = !name;
  return LT_OK;
}

lt_status lt_archive_read(lt_archive_input *input, char *buffer, int64_t size, int64_t *got) {
  *got = 0;
  while (*got < size && !input->is_at_end) {
    LT_TRY(lt_check_interrupt());
    const la_ssize_t count = input->library->read_data(input->archive, buffer + *got, size - *got);
    if (count < 0) return fail(input);
    input->is_at_end = count == 0;
    *got += count;
  }
  return LT_OK;
}

void lt_archive_close(lt_archive_input *input) {
  if (input->archive) input->library->free(input->archive);
  lt_release(input->packed);
  *input = (lt_archive_input){0};
}
