// To libarchive, a compressed file is an archive in the "raw" format, with one nameless entry.
#include "io/stream/text_output.h"

#include <string.h>

static la_ssize_t take_bytes(struct archive *archive, void *argument, const void *bytes,
                             size_t size) {
  (void)archive;
  lt_text_output *output = argument;
  if (!output->is_abandoned && lt_output_write(&output->file, bytes, (int64_t)size) != LT_OK)
    output->is_abandoned = true;
  // If this failed instead, libarchive would not free all of its memory.
  return (la_ssize_t)size;
}

static lt_status check(const lt_text_output *output, bool is_done) {
  if (output->is_abandoned) return LT_ERROR;
  if (is_done) return LT_OK;
  const char *reason = output->library->error_string(output->archive);
  return lt_fail("cannot compress it: %.200s", reason ? reason : LT_NO_MEMORY);
}

static lt_status start_entry(lt_text_output *output) {
  const lt_libarchive *library = output->library;
  struct archive_entry *entry = library->entry_new();
  if (!entry) return lt_fail(LT_NO_MEMORY);
  library->entry_set_filetype(entry, AE_IFREG);
  const int code = library->write_header(output->archive, entry);
  library->entry_free(entry);
  return check(output, code == ARCHIVE_OK);
}

lt_status lt_text_output_open(lt_text_output *output, const char *path, const char *compression) {
  LT_TRY(lt_output_open(&output->file, path));
  if (!compression) return LT_OK;
  LT_TRY(lt_load_libarchive(&output->library));
  const lt_libarchive *library = output->library;
  struct archive *archive = library->write_new();
  if (!archive) return lt_fail(LT_NO_MEMORY);
  output->archive = archive;
  LT_TRY(check(output, library->write_add_filter_by_name(archive, compression) == ARCHIVE_OK));
  LT_TRY(check(output, library->write_set_format_raw(archive) == ARCHIVE_OK));
  // The same text is to give the same bytes, with no padding after them.
  if (strcmp(compression, "gzip") == 0)
    library->write_set_filter_option(archive, "gzip", "timestamp", NULL);
  library->write_set_bytes_in_last_block(archive, 1);
  LT_TRY(check(output, library->write_open(archive, output, NULL, take_bytes, NULL) == ARCHIVE_OK));
  return start_entry(output);
}

lt_status lt_text_output_write(lt_text_output *output, const char *bytes, int64_t size) {
  if (!output->archive) return lt_output_write(&output->file, bytes, size);
  return check(output,
               size == 0 || output->library->write_data(output->archive, bytes, size) == size);
}

lt_status lt_text_output_commit(lt_text_output *output) {
  if (output->archive)
    LT_TRY(check(output, output->library->write_close(output->archive) == ARCHIVE_OK));
  return lt_output_commit(&output->file);
}

void lt_text_output_close(lt_text_output *output) {
  output->is_abandoned = true; // or unfinished text would get an end that makes it look whole
  if (output->archive) output->library->free(output->archive);
  output->archive = NULL;
  lt_output_close(&output->file);
}
