// The system calls for writing files, with their retries and their errors.
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "array/walk.h"
#include "base/interrupt.h"

enum { WRITE_BUFFER = 1 << 20 };

#define OPEN_FILES "/proc/self/fd"

static int open_folder(const lt_output *output, int flags) {
  char folder[PATH_MAX];
  const char *slash = strrchr(output->destination, '/');
  snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - output->destination) + 1 : 1,
           slash ? output->destination : ".");
  return open(folder, flags | O_CLOEXEC, 0666);
}

static int open_unnamed(const lt_output *output) {
#ifdef O_TMPFILE
  if (access(OPEN_FILES, X_OK) == 0) return open_folder(output, O_TMPFILE | O_RDWR);
#endif
  (void)output;
  return -1;
}

static bool create_named(lt_output *output) {
  output->descriptor = open(output->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return output->descriptor >= 0;
}

static bool link_unnamed(lt_output *output) {
  char source[sizeof OPEN_FILES + 16];
  snprintf(source, sizeof source, OPEN_FILES "/%d", output->descriptor);
  return linkat(AT_FDCWD, source, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

// The name is short, so that it is valid wherever the destination's is.
static lt_status find_name(lt_output *output, bool (*claim)(lt_output *)) {
  static atomic_uint counter;
  const char *slash = strrchr(output->destination, '/');
  int folder = slash ? (int)(slash - output->destination) + 1 : 0;
  do {
    snprintf(output->temporary, sizeof output->temporary, "%.*s.lutensor-%d-%u", folder,
             output->destination, (int)getpid(), counter++);
    if (claim(output)) return LT_OK;
  } while (errno == EEXIST);
  output->temporary[0] = '\0';
  return lt_fail_system("write it");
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
  output->descriptor = open_unnamed(output);
  if (output->descriptor < 0) LT_TRY(find_name(output, create_named));
  if (exists) fchmod(output->descriptor, old.st_mode & 0777);
  return LT_OK;
}

lt_status lt_output_write(lt_output *output, const void *bytes, int64_t size) {
  for (int64_t done = 0; done < size;) {
    LT_TRY(lt_check_interrupt());
    ssize_t count =
        write(output->descriptor, (const char *)bytes + done, lt_min(size - done, LT_MOST_AT_ONCE));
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
static void sync_folder(const lt_output *output) {
  LT_SCOPED_FILE int folder = open_folder(output, O_RDONLY);
  if (folder >= 0) fsync(folder);
}

lt_status lt_output_commit(lt_output *output) {
  if (fsync(output->descriptor) != 0) return lt_fail_system("write it");
  if (!output->temporary[0]) LT_TRY(find_name(output, link_unnamed));
  if (rename(output->temporary, output->destination) != 0) return lt_fail_system("replace it");
  lt_close_file(&output->descriptor);
  sync_folder(output);
  return LT_OK;
}

void lt_output_close(lt_output *output) {
  if (output->descriptor >= 0 && output->temporary[0]) unlink(output->temporary);
  lt_close_file(&output->descriptor);
}

lt_status lt_write_file(const char *path, const void *bytes, int64_t size) {
  LT_SCOPED_OUTPUT lt_output output = LT_NO_OUTPUT;
  LT_TRY(lt_output_open(&output, path));
  LT_TRY(lt_output_write(&output, bytes, size));
  return lt_output_commit(&output);
}
