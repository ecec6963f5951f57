// What the users of libzip share.
#pragma once

#include <zip.h>

#include "base/status.h"

static inline void lt_discard_archive(zip_t **archive) {
  if (*archive) zip_discard(*archive);
}

// Marks an archive, initialised to NULL, that is discarded when it goes out of scope.
#define LT_SCOPED_ARCHIVE __attribute__((cleanup(lt_discard_archive)))
