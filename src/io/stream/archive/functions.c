// All of archive.so, which is the only file that is linked to libarchive.
#include "io/stream/libarchive.h"

#define ADDRESS(name) .name = archive_##name,

__attribute__((visibility("default")))
const lt_libarchive lt_libarchive_functions = {LT_LIBARCHIVE_FUNCTIONS(ADDRESS)};
