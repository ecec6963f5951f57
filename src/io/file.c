// The system calls for files, with their retries and their errors.
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

lt_status lt_read_bytes(int descriptor, void *buffer, int64_t size, int64_t *got) {
  for (*got = 0; *got < size;) {
    ssize_t count = read(descriptor, (char *)buffer + *got, lt_min(size - *got, MOST_AT_ONCE));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return lt_fail_system("read it");
    *got += lt_max(count, 0);
  }
  return LT_OK;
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
