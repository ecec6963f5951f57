// The system calls for files, with their retries and their errors.
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "array/foreign.h"
#include "array/walk.h"
#include "frame/number.h"

enum { MOST_AT_ONCE = 1 << 30, WRITE_BUFFER = 1 << 20 };

lt_status lt_fail_system(const char *action) {
  return lt_fail("cannot %s: %s", action, strerror(errno));
}

bool lt_has_extension(const char *path, const char *extension) {
  const char *own = strrchr(path, '.');
  return own && lt_is_word(own, strlen(own), extension);
}

lt_status lt_open_input(int *descriptor, int64_t *size, const char *path) {
  struct stat status;
  *descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (*descriptor < 0 || fstat(*descriptor, &status) != 0) return lt_fail_system("open it");
  *size = S_ISREG(status.st_mode) ? status.st_size : -1;
  return LT_OK;
}

lt_status lt_open_regular(int *descriptor, int64_t *size, const char *path) {
  struct stat status; // opening a pipe would wait for its writer
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return lt_fail("it is not a regular file");
  return lt_open_input(descriptor, size, path);
}

lt_status lt_read_bytes(int descriptor, void *buffer, int64_t size, int64_t *got) {
  for (*got = 0; *got < size;) {
    ssize_t count = read(descriptor, (char *)buffer + *got, lt_min(size - *got, MOST_AT_ONCE));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return lt_fail_system("read it");
    *got += lt_max(count, 0);
  }
  return LT_OK;
}

typedef struct {
  void *start;
  size_t size;
} mapping;

static void unmap(void *block) { munmap(((mapping *)block)->start, ((mapping *)block)->size); }

static lt_status map_array(lt_array *array, const lt_array *form, int descriptor, int64_t offset) {
  const int64_t skipped = offset % sysconf(_SC_PAGESIZE);
  LT_SCOPED mapping *m = NULL;
  LT_ALLOC(m, 1);
  m->size = skipped + lt_numel(form) * lt_dtype_size(form->dtype);
  m->start = mmap(NULL, m->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor,
                  offset - skipped);
  if (m->start == MAP_FAILED) return lt_fail_system("map it");
  lt_on_release(m, unmap);
  lt_array view = lt_array_over((char *)m->start + skipped, form->dtype, form->ndim, form->shape);
  LT_TRY(lt_array_adopt(array, &view, m, lt_release));
  m = NULL;
  return LT_OK;
}

void lt_normalise_bools(const lt_array *array) {
  for (int64_t i = 0, count = array->dtype == LT_BOOL ? lt_numel(array) : 0; i < count; i++)
    array->data[i] = (char)(array->data[i] != 0);
}

lt_status lt_read_array(lt_array *array, const lt_array *form, int descriptor, int64_t offset,
                        bool map) {
  int64_t size = lt_numel(form) * lt_dtype_size(form->dtype), got;
  if (map && size > 0 && form->dtype != LT_BOOL && offset % lt_dtype_size(form->dtype) == 0)
    return map_array(array, form, descriptor, offset);
  LT_TRY(lt_array_new(array, form->dtype, form->ndim, form->shape));
  if (lseek(descriptor, offset, SEEK_SET) != offset) return lt_fail_system("read it");
  LT_TRY(lt_read_bytes(descriptor, array->data, size, &got));
  if (got < size) return lt_fail("it is cut short");
  lt_normalise_bools(array);
  return LT_OK;
}

lt_status lt_read_file(lt_array *bytes, const char *path) {
  LT_SCOPED_FILE int file = -1;
  lt_array form = {.dtype = LT_UINT8, .ndim = 1};
  LT_TRY(lt_open_regular(&file, &form.shape[0], path));
  return lt_read_array(bytes, &form, file, 0, false);
}

void lt_close_file(int *descriptor) {
  if (*descriptor >= 0) close(*descriptor);
  *descriptor = -1;
}

// The name is short, so that it is valid wherever the destination's is.
static void create_temporary(lt_output *output) {
  static atomic_uint counter;
  const char *slash = strrchr(output->destination, '/');
  int folder = slash ? (int)(slash - output->destination) + 1 : 0;
  do {
    snprintf(output->temporary, sizeof output->temporary, "%.*s.lutensor-%d-%u", folder,
             output->destination, (int)getpid(), counter++);
    output->descriptor = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (output->descriptor < 0 && errno == EEXIST);
}

// As with a plain write, a link is followed, and an existing file keeps its permissions.
lt_status lt_output_open(lt_output *output, const char *path) {
  if (strlen(path) >= PATH_MAX) return lt_fail("the path is too long");
  if (!realpath(path, output->destination)) snprintf(output->destination, PATH_MAX, "%s", path);
  struct stat old;
  bool exists = stat(output->destination, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return lt_fail("cannot replace it: it is not a regular file");
  if (exists && access(output->destination, W_OK) != 0) return lt_fail_system("write it");
  create_temporary(output);
  if (output->descriptor < 0) return lt_fail_system("write it");
  if (exists) fchmod(output->descriptor, old.st_mode & 0777);
  return LT_OK;
}

lt_status lt_output_write(lt_output *output, const void *bytes, int64_t size) {
  for (int64_t done = 0; done < size;) {
    ssize_t count =
        write(output->descriptor, (const char *)bytes + done, lt_min(size - done, MOST_AT_ONCE));
    if (count < 0 && errno != EINTR) return lt_fail_system("write it");
    done += lt_max(count, 0);
  }
  return LT_OK;
}

lt_status lt_output_elements(lt_output *output, const lt_array *array) {
  const int64_t size = lt_dtype_size(array->dtype), count = lt_numel(array);
  LT_SCOPED char *buffer = NULL;
  LT_ALLOC(buffer, lt_min(WRITE_BUFFER, count * size));
  lt_walk walk;
  lt_walk_init(&walk, array);
  for (int64_t at = 0; at < count; at += WRITE_BUFFER / size) {
    int64_t n = lt_min(WRITE_BUFFER / size, count - at);
    LT_TRY(lt_output_write(output, lt_walk_read(&walk, at, n, array->dtype, buffer), n * size));
  }
  return LT_OK;
}

lt_status lt_output_reopen(lt_output *output) {
  struct stat before;
  int replaced = open(output->temporary, O_RDONLY | O_CLOEXEC);
  if (replaced < 0) return lt_fail_system("write it");
  if (fstat(output->descriptor, &before) == 0) fchmod(replaced, before.st_mode & 0777);
  close(output->descriptor);
  output->descriptor = replaced;
  return LT_OK;
}

// Makes the rename itself last. Not every file system can, and the data is safe either way.
static void sync_folder(lt_output *output) {
  char *slash = strrchr(output->temporary, '/');
  if (slash) slash[1] = '\0';
  LT_SCOPED_FILE int folder = open(slash ? output->temporary : ".", O_RDONLY | O_CLOEXEC);
  if (folder >= 0) fsync(folder);
}

lt_status lt_output_commit(lt_output *output) {
  if (fsync(output->descriptor) != 0) return lt_fail_system("write it");
  if (rename(output->temporary, output->destination) != 0) return lt_fail_system("replace it");
  lt_close_file(&output->descriptor);
  sync_folder(output);
  return LT_OK;
}

void lt_output_close(lt_output *output) {
  if (output->descriptor >= 0) unlink(output->temporary);
  lt_close_file(&output->descriptor);
}
