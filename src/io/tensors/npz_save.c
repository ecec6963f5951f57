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

// Keeps errno for libzip to ask for, and gives what tells it that a command failed.
static zip_int64_t report_failure(sink *s) {
  zip_error_set(&s->error, ZIP_ER_WRITE, errno);
  return -1;
}

static zip_int64_t sink_write(sink *s, const void *data, int64_t size) {
  if (lt_output_write(&s->output, data, size) != LT_OK) return report_failure(s);
  return size;
}

static zip_int64_t sink_tell(sink *s) {
  const off_t position = lseek(s->output.descriptor, 0, SEEK_CUR);
  if (position < 0) return report_failure(s);
  return position;
}

static zip_int64_t sink_seek(sink *s, const zip_source_args_seek_t *seek) {
  if (lseek(s->output.descriptor, seek->offset, seek->whence) < 0) return report_failure(s);
  return 0;
}

static zip_int64_t serve_libzip(void *argument, void *data, zip_uint64_t size,
                                zip_source_cmd_t command) {
  sink *s = argument;
  switch (command) {
  case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
  case ZIP_SOURCE_ERROR: return zip_error_to_data(&s->error, data, size);
  case ZIP_SOURCE_WRITE: return sink_write(s, data, (int64_t)size);
  case ZIP_SOURCE_TELL_WRITE: return sink_tell(s);
  case ZIP_SOURCE_SEEK_WRITE: return sink_seek(s, data);
  default: return 0; // any other command succeeds, and a read finds the archive empty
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
  const zip_uint32_t mode = (zip_uint32_t)(S_IFREG | 0644)
                            << 16; // ZIP keeps a Unix mode in the high half
  return zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_mtime(archive, index, time, 0) == 0 &&
         zip_file_set_external_attributes(archive, index, 0, ZIP_OPSYS_UNIX, mode) == 0;
}

// Takes the source over. It is NULL if it could not be made, and the archive then has the reason.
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
  LT_TRY(lt_npy_header(stage->header, &header_size, &member->array, member->is_text));
  LT_TRY(lt_array_packed(&stage->packed, &member->array, member->array.dtype));
  const int64_t data_size = lt_numel(&stage->packed) * lt_dtype_size(stage->packed.dtype);
  zip_buffer_fragment_t parts[] = {
      {.data = (zip_uint8_t *)stage->header, .length = header_size},
      {.data = (zip_uint8_t *)stage->packed.data, .length = data_size},
  };
  zip_source_t *source = zip_source_buffer_fragment(archive, parts, LT_COUNT_OF(parts), false);
  return add_source(archive, member->name, source);
}

// A stream with a descriptor of its own, or NULL.
static FILE *read_from_start(int descriptor) {
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return NULL;
  FILE *file = NULL;
  if (lseek(copy, 0, SEEK_SET) == 0) file = fdopen(copy, "rb");
  if (!file) lt_close_file(&copy);
  return file;
}

static lt_status add_file(zip_t *archive, lt_npy_member member) {
  FILE *file = read_from_start(member.file);
  if (!file) return lt_fail_system("write it");
  zip_source_t *source = zip_source_filep(archive, file, 0, -1);
  if (!source) fclose(file);
  return add_source(archive, member.key, source);
}

typedef struct {
  const lt_npy_member *files;
  int file_count;
  const lt_bundle *bundle;
} contents;

static lt_status write_archive(sink *s, contents all, staged *stages) {
  LT_SCOPED_ARCHIVE zip_t *archive = NULL;
  LT_TRY(start_archive(&archive, s));
  for (int k = 0; k < all.file_count; k++) LT_TRY(add_file(archive, all.files[k]));
  for (int64_t k = 0; k < all.bundle->count; k++)
    LT_TRY(add_member(archive, &all.bundle->members[k], &stages[k]));
  return finish_archive(&archive, all.bundle->metadata);
}

static lt_status write_members(sink *s, contents all) {
  const int64_t count = all.bundle->count;
  LT_SCOPED staged *stages = NULL;
  LT_ALLOC(stages, count);
  memset(stages, 0, count * sizeof *stages);
  lt_status status = write_archive(s, all, stages);
  for (int64_t k = 0; k < count; k++) lt_array_release(&stages[k].packed);
  return status;
}

lt_status lt_npz_wrap(const char *path, const lt_npy_member *files, int count,
                      const lt_bundle *others) {
  // With no members libzip would write nothing, but a ZIP file needs at least its end record.
  static const char empty_archive[22] = "PK\5\6";
  SCOPED_SINK sink s = {.output = LT_NO_OUTPUT};
  LT_TRY(lt_output_open_file(&s.output, path));
  if (count + others->count > 0)
    LT_TRY(write_members(&s, (contents){files, count, others}));
  else
    LT_TRY(lt_output_write(&s.output, empty_archive, sizeof empty_archive));
  return lt_output_commit(&s.output);
}

lt_status lt_npz_save(const char *path, const lt_bundle *bundle) {
  return lt_npz_wrap(path, NULL, 0, bundle);
}
