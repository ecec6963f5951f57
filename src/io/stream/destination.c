// Links are followed one at a time, since realpath gives up on one that dangles, and would pass
// through /dev/stdout to whatever file the shell has opened there.
#include "io/stream/destination.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/stream/file.h"

enum { MOST_LINKS = 40 };

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static bool is_same_place(const char *a, const char *b) {
  char real_a[PATH_MAX], real_b[PATH_MAX];
  return realpath(a, real_a) && realpath(b, real_b) && strcmp(real_a, real_b) == 0;
}

// Gives the descriptor that a path in /dev/fd stands for, or -1.
static int descriptor_named(const char *path) {
  const char *name = last_part(path);
  char *end;
  const long number = strtol(name, &end, 10);
  if (end == name || *end || number < 0 || number > INT_MAX) return -1;
  char folder[PATH_MAX + 1];
  snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
  const bool is_ours =
      is_same_place(folder, "/dev/fd") || is_same_place(folder, "/proc/thread-self/fd");
  return is_ours ? (int)number : -1;
}

// Puts `target` in place of the path, or of its last part if the target is relative.
static lt_status move_to(char *path, const char *target) {
  const size_t kept = target[0] == '/' ? 0 : (size_t)(last_part(path) - path);
  if (kept + strlen(target) >= PATH_MAX) return lt_fail("the path is too long");
  memcpy(path + kept, target, strlen(target) + 1);
  return LT_OK;
}

lt_status lt_find_destination(lt_destination *destination, const char *path) {
  destination->path[0] = '\0';
  destination->descriptor = STDOUT_FILENO;
  if (strcmp(path, "-") == 0) return LT_OK;
  LT_TRY(move_to(destination->path, path));
  for (int links = 0; links < MOST_LINKS; links++) {
    destination->descriptor = descriptor_named(destination->path);
    if (destination->descriptor >= 0) return LT_OK;
    char target[PATH_MAX];
    const ssize_t length = readlink(destination->path, target, sizeof target - 1);
    if (length < 0) return LT_OK; // it is no link
    target[length] = '\0';
    LT_TRY(move_to(destination->path, target));
  }
  errno = ELOOP;
  return lt_fail_system("write it");
}
