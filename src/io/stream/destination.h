// Where a path to write to really leads.
#pragma once

#include <limits.h>

#include "base/status.h"

typedef struct {
  int descriptor;      // of this process, if the path names one, as "-" and /dev/stdout do; or -1
  char path[PATH_MAX]; // otherwise, with any links followed; the file need not exist yet
} lt_destination;

lt_status lt_find_destination(lt_destination *destination, const char *path);
