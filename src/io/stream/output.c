// The system calls for writing files, with their retries and their errors.
#include "io/stream/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include "array/walk.h"
#include "base/interrupt.h"

enum { WRITE_BUFFER = 1 << 20 };

#define OPEN_FILES "/proc/self/fd"

static int open_folder(const lt_output *output, int flags) {
  char folder[PATH_MAX];
  const char *slash = strrchr(output->destination.path, '/');
  snprintf(folder, sizeof folder, "%.*s", slash ? (int)(slash - output->destination.path) + 1 : 1,
           slash ? output->destination.path : ".");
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
  const char *slash = strrchr(output->destination.path, '/');
  int folder = slash ? (int)(slash - output->destination.path) + 1 : 0;
  do {
    snprintf(output->temporary, sizeof output->temporary, "%.*s.lutensor-%d-%u", folder,
             output->destination.path, (int)getpid(), counter++);
    if (claim(output)) return LT_OK;
  } while (errno == EEXIST);
  output->temporary[0] = '\0';
  return lt_fail_system("write it");
}

// Access lists are among these.
static void copy_attributes(const lt_output *output) {
#ifdef __linux__
  enum { ROOM = 4096 };
  char names[ROOM], value[ROOM];
  const ssize_t length = listxattr(output->destination.path, names, sizeof names);
  for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
    const ssize_t size = getxattr(output->destination.path, names + at, value, sizeof value);
    if (size >= 0) fsetxattr(output->descriptor, names + at, value, size, 0);
  }
#endif
  (void)output;
}

// Keeps what this user may. Only root can give a file away, but anyone can give it their own group.
static void inherit(const lt_output *output, const struct stat *old) {
  const int file = output->descriptor;
  const bool has_group =
      fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
  (void)has_group; // the save goes ahead either way
  copy_attributes(output);
  fchmod(file, old->st_mode & 0777);
}

// `old` is NULL if there is no file to replace.
static lt_status open_temporary(lt_output *output, const struct stat *old) {
  if (old && access(output->destination.path, W_OK) != 0) return lt_fail_system("write it");
  output->descriptor = open_unnamed(output);
  if (output->descriptor < 0) LT_TRY(find_name(output, create_named));
  if (old) inherit(output, old);
  return LT_OK;
}

// The copy shares the original's position, and appends if that does.
static lt_status open_descriptor(lt_output *output) {
  fflush(stdout); // what Lua has printed so far comes first
  output->descriptor = fcntl(output->destination.descriptor, F_DUPFD_CLOEXEC, 0);
  return output->descriptor >= 0 ? LT_OK : lt_fail_system("write it");
}

// A plain open would wait for ever on a pipe that nobody reads.
static lt_status open_pipe_or_device(lt_output *output) {
  enum { TRIES = 200, NANOSECONDS_BETWEEN = 10000000 };
  for (int k = 0; k < TRIES; k++) {
    LT_TRY(lt_check_interrupt());
    output->descriptor =
        open(output->destination.path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (output->descriptor >= 0)
      return fcntl(output->descriptor, F_SETFL, 0) == 0 ? LT_OK : lt_fail_system("write it");
    if (errno != ENXIO) return lt_fail_system("write it");
    nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_BETWEEN}, NULL);
  }
  return lt_fail("cannot write it: it is not a regular file, and nothing is reading from it");
}

static lt_status open_output(lt_output *output, const char *path, bool takes_a_stream) {
  LT_TRY(lt_find_destination(&output->destination, path));
  const bool is_descriptor = output->destination.descriptor >= 0;
  struct stat old = {0};
  const bool exists = !is_descriptor && stat(output->destination.path, &old) == 0;
  output->is_stream = is_descriptor || S_ISFIFO(old.st_mode) || S_ISCHR(old.st_mode);
  if (output->is_stream && takes_a_stream)
    return is_descriptor ? open_descriptor(output) : open_pipe_or_device(output);
  if (is_descriptor || (exists && !S_ISREG(old.st_mode)))
    return lt_fail("cannot replace it: it is not a regular file");
  return open_temporary(output, exists ? &old : NULL);
}

lt_status lt_output_open(lt_output *output, const char *path) {
  return open_output(output, path, true);
}

lt_status lt_output_open_file(lt_output *output, const char *path) {
  return open_output(output, path, false);
}

// The disk can then work while the rest is made, and the sync at the end has less to wait for.
static void start_syncing(lt_output *output, int64_t added) {
  enum { WORTH_A_CALL = 1 << 22 };
  output->unsynced += added;
  if (output->is_stream || output->unsynced < WORTH_A_CALL) return;
  output->unsynced = 0;
#ifdef SYNC_FILE_RANGE_WRITE
  sync_file_range(output->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

lt_status lt_output_write(lt_output *output, const void *bytes, int64_t size) {
  for (int64_t done = 0; done < size;) {
    LT_TRY(lt_check_interrupt());
    ssize_t count =
        write(output->descriptor, (const char *)bytes + done, lt_min(size - done, LT_MOST_AT_ONCE));
    if (count < 0 && errno != EINTR) return lt_fail_system("write it");
    done += lt_max(count, 0);
  }
  start_syncing(output, size);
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
  if (output->is_stream) return LT_OK;
  if (fsync(output->descriptor) != 0) return lt_fail_system("write it");
  if (!output->temporary[0]) LT_TRY(find_name(output, link_unnamed));
  if (rename(output->temporary, output->destination.path) != 0) return lt_fail_system("replace it");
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
