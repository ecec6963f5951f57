// The values have a lane each, so the only branches are those on the two lengths.
#include "base/integer.h"
#include "kernel/loops/lanes.h"
#include "kernel/searches.h"

enum { AT_ONCE = 2 }; // vectors of values

#define ID FLOAT32
#define T float
#define MASK int32_t
#include "kernel/loops/search_body.h"

#define ID FLOAT64
#define T double
#define MASK int64_t
#include "kernel/loops/search_body.h"

#define ID INT64
#define T int64_t
#define MASK int64_t
#include "kernel/loops/search_body.h"

INSTALLER(search) {
  (void)table;
  install_FLOAT32();
  install_FLOAT64();
  install_INT64();
}
