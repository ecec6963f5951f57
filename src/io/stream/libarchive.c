// Loads archive.so.
#include "io/stream/libarchive.h"

#include <dlfcn.h>

#include "io/stream/libraries.h"

lt_status lt_load_libarchive(const lt_libarchive **library) {
  *library = lt_find_in_sibling("archive.so", "lt_libarchive_functions");
  return *library ? LT_OK : lt_fail("cannot load libarchive: %s", dlerror());
}
