// A .npz file is a ZIP archive of .npy files. Our metadata is its comment, which NumPy ignores.
#include <string.h>

#include "base/interrupt.h"
#include "frame/number.h"
#include "io/stream/file.h"
#include "io/tensors/bundle.h"
#include "io/tensors/npy.h"
#include "io/tensors/zip.h"

enum { BEST_DEFLATE_RATIO = 1032 }; // no deflated data grows by more than this

static lt_status open_archive(zip_t **archive, const char *path) {
  int code;
  *archive = zip_open(path, ZIP_RDONLY, &code);
  if (*archive) return LT_OK;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  lt_set_message("cannot open it as a ZIP archive: %s", zip_error_strerror(&error));
  zip_error_fini(&error);
  return LT_ERROR;
}

static lt_status read_member(void *file, void *buffer, int64_t size, int64_t *got) {
  *got = 0;
  while (*got < size) {
    LT_TRY(lt_check_interrupt());
    int64_t count = zip_fread(file, (char *)buffer + *got, lt_min(size - *got, LT_MOST_AT_ONCE));
    if (count < 0) return lt_fail("it is damaged: %s", zip_file_strerror(file));
    if (count == 0) break;
    *got += count;
  }
  return LT_OK;
}

// libzip checks a member's CRC only when a read reaches its end.
static lt_status read_to_end(lt_npy_source *source) {
  char spare[4096];
  int64_t got;
  do {
    LT_TRY(read_member(source->file, spare, sizeof spare, &got));
    if (got > source->left) return lt_fail("it is damaged: it is longer than the archive says");
    source->left -= got;
  } while (got > 0);
  return LT_OK;
}

// `*budget` is what is left of the file, so members cannot claim more than it holds between them.
static lt_status load_member(lt_member *member, zip_t *archive, const zip_stat_t *entry,
                             int64_t *budget) {
  uint64_t ratio = entry->comp_method == ZIP_CM_STORE ? 1 : BEST_DEFLATE_RATIO;
  if (entry->comp_size > (uint64_t)*budget || entry->size / ratio > entry->comp_size)
    return lt_fail("it claims more bytes than the file can hold");
  *budget -= (int64_t)entry->comp_size;
  zip_file_t *file = zip_fopen_index(archive, entry->index, 0);
  if (!file) return lt_fail("cannot read it: %s", zip_strerror(archive));
  lt_npy_source source = {.read = read_member, .file = file, .left = (int64_t)entry->size};
  lt_status status = lt_npy_read(&member->array, &member->is_text, &source);
  if (status == LT_OK) status = read_to_end(&source);
  zip_fclose(file);
  return status;
}

// A member's key is the name of its file, without ".npy".
static lt_status copy_key(const char **key, const char *file_name) {
  size_t length = strlen(file_name);
  const char *dot = strrchr(file_name, '.');
  if (dot && lt_is_word(dot, strlen(dot), ".npy")) length = dot - file_name;
  return lt_copy_text(key, file_name, (int64_t)length);
}

// A comment that another program wrote is ignored.
static lt_status load_metadata(lt_bundle *bundle, zip_t *archive) {
  int length;
  const char *comment = zip_get_archive_comment(archive, &length, ZIP_FL_ENC_RAW);
  if (!comment || !strstr(comment, "\"lutensor\"")) return LT_OK;
  return lt_copy_text(&bundle->metadata, comment, length);
}

lt_status lt_npz_load(lt_bundle *bundle, const char *path) {
  LT_SCOPED_FILE int file = -1;
  LT_SCOPED_ARCHIVE zip_t *archive = NULL;
  int64_t budget;
  LT_TRY(lt_open_regular(&file, &budget, path));
  LT_TRY(open_archive(&archive, path));
  LT_TRY(lt_bundle_reserve(bundle, zip_get_num_entries(archive, 0)));
  for (int64_t k = 0; k < bundle->count; k++) {
    zip_stat_t entry;
    if (zip_stat_index(archive, k, 0, &entry) != 0)
      return lt_fail("it is damaged: %s", zip_strerror(archive));
    lt_member *member = &bundle->members[k];
    LT_TRY(copy_key(&member->name, entry.name));
    member->is_loaded = lt_bundle_wants(bundle, member->name);
    if (member->is_loaded && load_member(member, archive, &entry, &budget) != LT_OK)
      return lt_fail("member \"%.80s\": %s; the option select can leave it out", entry.name,
                     lt_message());
  }
  return load_metadata(bundle, archive);
}
