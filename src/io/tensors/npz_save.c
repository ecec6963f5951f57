// Writes a .npz file: a ZIP archive of stored .npy files, with our metadata as its comment.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "compute/map.h"
#include "io/stream/output.h"
#include "io/tensors/bundle.h"
#include "io/tensors/npy.h"
#include "io/tensors/zip.h"

enum { LONGEST_COMMENT = UINT16_MAX, LONGEST_NAME = 1024 };

// Lets libzip write to one of our outputs, in place of a temporary file of its own.
typedef struct {
  lt_output output;
  zip_error_t error;
} sink;

static void close_sink(sink *s) {
  lt_output_close(&s->output);
  zip_error_fini(&s->error);
}

#define SCOPED_SINK __attribute__((cleanup(close_sink)))

static zip_int64_t noting_errno(sink *s, zip_int64_t result) {
  if (result < 0) zip_error_set(&s->error, ZIP_ER_WRITE, errno);
  return result;
}

static zip_int64_t serve_libzip(void *argument, void *data, zip_uint64_t size,
                                zip_source_cmd_t command) {
  sink *s = argument;
  const zip_source_args_seek_t *seek = data;
  switch (command) {
  case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
  case ZIP_SOURCE_ERROR: return zip_error_to_data(&s->error, data, size);
  case ZIP_SOURCE_WRITE:
    return noting_errno(
        s, lt_output_write(&s->output, data, (int64_t)size) == LT_OK ? (zip_int64_t)size : -1);
  case ZIP_SOURCE_TELL_WRITE: return noting_errno(s, lseek(s->output.descriptor, 0, SEEK_CUR));
  case ZIP_SOURCE_SEEK_WRITE:
    return noting_errno(s, lt_min(0, lseek(s->output.descriptor, seek->offset, seek->whence)));
  default: return 0; // as an archive to read, it is empty
  }
}

static lt_status start_archive(zip_t **archive, sink *s) {
  zip_source_t *source = zip_source_function_create(serve_libzip, s, &s->error);
  *archive = source ? zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, &s->error) : NULL;
  if (*archive) return LT_OK;
  zip_source_free(source);
  return lt_fail("cannot write it: %s", zip_error_strerror(&s->error));
}

// The earliest time that a ZIP file can hold stands in for the clock, and fixed permissions for the
// umask, so that equal data gives equal bytes. libzip stores local time.
static bool set_fixed_details(zip_t *archive, zip_uint64_t index) {
  const time_t time = mktime(&(struct tm){.tm_year = 80, .tm_mday = 1, .tm_isdst = -1});
  const zip_uint32_t mode = (zip_uint32_t)(S_IFREG | 0644) << 16;
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_mtime(archive, index, time, 0) == 0 &&
         zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX, mode) == 0;
}

static lt_status add_source(zip_t *archive, const char *key, zip_source_t *source) {
  char name[LONGEST_NAME + sizeof ".npy"];
  snprintf(name, sizeof name, "%s.npy", key);
  zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_GUESS) : -1;
  if (index < 0) zip_source_free(source);
  if (index >= 0 && set_fixed_details(archive, index)) return LT_OK;
  return lt_fail("cannot add \"%.80s\": %s", key, zip_strerror(archive));
}

static lt_status finish_archive(zip_t **archive, const char *comment) {
  size_t length = comment ? strlen(comment) : 0;
  if (length > LONGEST_COMMENT)
    return lt_fail("there are too many names for a .npz file to hold; use .safetensors");
  if (zip_set_archive_comment(*archive, comment, length) != 0 || zip_close(*archive) != 0)
    return lt_fail("cannot write it: %s", zip_strerror(*archive));
  *archive = NULL;
  return LT_OK;
}

// libzip reads its sources only as the archive closes, so these must last until then.
typedef struct {
  char header[LT_NPY_HEADER_ROOM];
  lt_array packed;
} staged;

static lt_status add_member(zip_t *archive, const lt_member *member, staged *stage) {
  int header_size;
  if (strlen(member->name) > LONGEST_NAME)
    return lt_fail("a key is longer than %d bytes", LONGEST_NAME);
  LT_TRY(lt_npy_header(stage->header, &header_size, &member->array));
  LT_TRY(lt_array_packed(&stage->packed, &member->array, member->array.dtype));
  zip_buffer_fragment_t parts[] = {{(zip_uint8_t *)stage->header, header_size},
                                   {(zip_uint8_t *)stage->packed.data,
                                    lt_numel(&stage->packed) * lt_dtype_size(stage->packed.dtype)}};
  return add_source(archive, member->name, zip_source_buffer_fragment(archive, parts, 2, false));
}

static lt_status write_archive(sink *s, const lt_bundle *bundle, staged *stages) {
  LT_SCOPED_ARCHIVE zip_t *archive = NULL;
  LT_TRY(start_archive(&archive, s));
  for (int64_t k = 0; k < bundle->count; k++)
    LT_TRY(add_member(archive, &bundle->members[k], &stages[k]));
  return finish_archive(&archive, bundle->metadata);
}

static lt_status write_members(sink *s, const lt_bundle *bundle) {
  LT_SCOPED staged *stages = NULL;
  LT_ALLOC(stages, bundle->count);
  memset(stages, 0, bundle->count * sizeof *stages);
  lt_status status = write_archive(s, bundle, stages);
  for (int64_t k = 0; k < bundle->count; k++) lt_array_release(&stages[k].packed);
  return status;
}

lt_status lt_npz_save(const char *path, const lt_bundle *bundle) {
  static const char empty_archive[22] = "PK\5\6"; // libzip would write nothing
  SCOPED_SINK sink s = {.output = LT_NO_OUTPUT};
  LT_TRY(lt_output_open_file(&s.output, path));
  LT_TRY(bundle->count ? write_members(&s, bundle)
                       : lt_output_write(&s.output, empty_archive, sizeof empty_archive));
  return lt_output_commit(&s.output);
}

// A stream with a descriptor of its own, or NULL.
static FILE *read_from_start(int descriptor) {
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  FILE *file = copy >= 0 && lseek(copy, 0, SEEK_SET) == 0 ? fdopen(copy, "rb") : NULL;
  if (!file) lt_close_file(&copy);
  return file;
}

lt_status lt_npz_wrap(const char *path, const char *key, int npy_file) {
  SCOPED_SINK sink s = {.output = LT_NO_OUTPUT};
  LT_SCOPED_ARCHIVE zip_t *archive = NULL;
  LT_TRY(lt_output_open_file(&s.output, path));
  LT_TRY(start_archive(&archive, &s));
  FILE *file = read_from_start(npy_file);
  if (!file) return lt_fail_system("write it");
  zip_source_t *source = zip_source_filep(archive, file, 0, -1);
  if (!source) fclose(file);
  LT_TRY(add_source(archive, key, source));
  LT_TRY(finish_archive(&archive, NULL));
  return lt_output_commit(&s.output);
}
