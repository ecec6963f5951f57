// The system calls for reading files, with their retries and their errors.
#include "io/stream/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "array/foreign.h"
#include "base/interrupt.h"

lt_status lt_fail_system(const char *action) {
  return lt_fail("cannot %s: %s", action, errno == ENOMEM ? LT_NO_MEMORY : strerror(errno));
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
  *got = 0;
  while (*got < size) {
    LT_TRY(lt_check_interrupt());
    ssize_t count = read(descriptor, (char *)buffer + *got, lt_min(size - *got, LT_MOST_AT_ONCE));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return lt_fail_system("read it");
    if (count > 0) *got += count;
  }
  return LT_OK;
}

typedef struct {
  void *start;
  size_t size;
} mapping;

static void unmap(void *block) {
  const mapping *m = block;
  munmap(m->start, m->size);
}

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
  LT_TRY(lt_array_adopt(array, &view, (lt_foreign){LT_MAPPED, m, lt_release}));
  m = NULL;
  return LT_OK;
}

void lt_normalise_bools(const lt_array *array) {
  if (array->dtype != LT_BOOL) return;
  const int64_t count = lt_numel(array);
  for (int64_t i = 0; i < count; i++) array->data[i] = (char)(array->data[i] != 0);
}

lt_status lt_read_array(lt_array *array, const lt_array *form, int descriptor, int64_t offset,
                        bool map) {
  const int64_t size = lt_numel(form) * lt_dtype_size(form->dtype);
  const bool is_aligned = offset % lt_dtype_size(form->dtype) == 0;
  // Booleans are always read, since a file's may be other than 0 and 1.
  if (map && size > 0 && is_aligned && form->dtype != LT_BOOL)
    return map_array(array, form, descriptor, offset);
  int64_t got;
  LT_TRY(lt_array_new(array, form->dtype, form->ndim, form->shape));
  if (lseek(descriptor, offset, SEEK_SET) != offset) return lt_fail_system("read it");
  LT_TRY(lt_read_bytes(descriptor, array->data, size, &got));
  if (got < size) return lt_fail("it is cut short");
  lt_normalise_bools(array);
  return LT_OK;
}

lt_status lt_read_file(lt_array *bytes, const char *path, int64_t most) {
  LT_SCOPED_FILE int file = -1;
  lt_array form = {.dtype = LT_UINT8, .ndim = 1};
  LT_TRY(lt_open_regular(&file, &form.shape[0], path));
  form.shape[0] = lt_min(form.shape[0], most);
  return lt_read_array(bytes, &form, file, 0, false);
}

void lt_close_file(int *descriptor) {
  if (*descriptor >= 0) close(*descriptor);
  *descriptor = -1;
}
