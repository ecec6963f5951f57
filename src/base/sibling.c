// The dynamic linker knows the file that the core came from.
#include "base/sibling.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX];

void lt_locate_siblings(void) {
  Dl_info core;
  if (!dladdr(folder, &core) || !realpath(core.dli_fname, folder)) return;
  *strrchr(folder, '/') = '\0';
}

void *lt_open_sibling(const char *name) {
  char path[PATH_MAX + NAME_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}
