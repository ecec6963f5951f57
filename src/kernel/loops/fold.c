// The fold loops: kernel/folds.h, expanded for the four dtypes that they read.
#include "base/integer.h"
#include "kernel/loops/isa.h"

enum {
  ROWS_AT_ONCE = 8,    // of rows wider than a strip, so that memory is still read nearly in order
  NARROW_STRIP = 8,    // columns that are taken together when too few are left for a whole strip
  BYTES_AHEAD = 16384, // enough to cover the wait for memory
};

// How far ahead to prefetch, in elements.
static inline int64_t prefetch_distance(const lt_fold_block *block, int64_t element_size) {
  if (block->gap) return 0; // with several streams, the processor does better by itself
  return lt_max(block->pitch * 2 * ROWS_AT_ONCE, BYTES_AHEAD / element_size);
}

// For copying totals. A loop would become a memcpy, whose narrow stores stall the wide loads that
// follow.
#define FULLY_UNROLLED _Pragma("GCC unroll 32")

// What the bodies in kernel/folds.h use. `|` and `&` leave no branch to stop vectorisation.
#define ISNAN(x) __builtin_isnan((double)(x))
#define MATCHES(x, c) (((x) == (c)) | (ISNAN(x) & ISNAN(c)))
#define CENTRE (centres[column])

#define ID FLOAT32
#define T float
#define W double
#define KIND FLOATING
#include "kernel/loops/fold_body.h"

#define ID FLOAT64
#define T double
#define W double
#define KIND FLOATING
#include "kernel/loops/fold_body.h"

#define ID INT64
#define T int64_t
#define W int64_t
#define KIND SIGNED
#include "kernel/loops/fold_body.h"

#define ID UINT64
#define T uint64_t
#define W uint64_t
#define KIND UNSIGNED
#include "kernel/loops/fold_body.h"

INSTALLER(fold) {
  install_FLOAT32(table);
  install_FLOAT64(table);
  install_INT64(table);
  install_UINT64(table);
}
