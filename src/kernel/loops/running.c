// Running sums and products. The total is kept in 8 bytes. Signed and unsigned integers wrap alike.
#include <string.h>

#include "base/integer.h"
#include "base/short_copy.h"
#include "kernel/along.h"
#include "kernel/loops/isa.h"

enum {
  LINES_AT_ONCE = 4,        // each step of a line waits for the one before, so the lines take turns
  STRIDE = 8,               // elements of a line whose length cannot be predicted
  STRIP = VECTOR_BYTES / 8, // columns whose totals fill a vector
  CACHED_ELEMENTS = 2048,   // that can be gone through once for each strip
  ROWS_AHEAD = 4,           // that are prefetched
};

#define ID FLOAT32
#define T float
#define TOTAL double
#include "kernel/loops/running_body.h"

#define ID FLOAT64
#define T double
#define TOTAL double
#include "kernel/loops/running_body.h"

#define ID UINT64
#define T uint64_t
#define TOTAL uint64_t
#include "kernel/loops/running_body.h"

INSTALLER(running) {
  (void)table;
  install_FLOAT32(LT_FLOAT32);
  install_FLOAT64(LT_FLOAT64);
  install_UINT64(LT_UINT64);
  install_UINT64(LT_INT64);
}
