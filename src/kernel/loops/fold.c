// The fold loops: kernel/folds.h, expanded for each dtype that they read.
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"
#include "kernel/picks.h"
#include "kernel/shuffles.h"

enum {
  MOST_LANE_BYTES = 256, // of the totals that share a row; enough to keep the vector units busy
  LONG_LINE = 256,       // elements that pay for merging so many
  FEWEST_LANES = 4,
  WIDE_STRIP = 32,      // columns
  MOST_IN_STRIPS = 128, // columns; more are better read a row at a time
  IDS_AHEAD = 16,       // whose rows are prefetched
  FIND_BYTES = 256,     // that are searched without a branch
};

_Static_assert((int)LT_SHORT_LINE == LT_SHORT_ROW, "any short line can be made a column");

// For copying totals. A loop would become a memcpy, whose narrow stores stall the wide loads that
// follow.
#define FULLY_UNROLLED _Pragma("GCC unroll 64")

// gcc would otherwise unroll a short loop first, and then fail to vectorise it.
#define STAYS_A_LOOP _Pragma("GCC unroll 1")

// The loop is vectorised, and only then unrolled, so that its totals stay in registers.
#define UNROLLED_ONCE_VECTORISED _Pragma("GCC unroll 8")

// For the folds that use no c, whose loads of it the compiler then drops.
static const double no_centres[LT_MOST_LINES];

// What the rows of kernel/folds.h use. A NaN in either operand gives NaN.
#define ISNAN(x) ((x) != (x))
#define ADD(t, x) ((t) + (x))
#define MULTIPLY(t, x) ((t) * (x))
#define LESSER(t, x) (ISNAN(x) ? (x) : SMALLER_NUMBER(t, x))
#define GREATER(t, x) (ISNAN(x) ? (x) : LARGER_NUMBER(t, x))
#define SMALLER_NUMBER(t, x) ((x) < (t) ? (x) : (t))
#define LARGER_NUMBER(t, x) ((x) > (t) ? (x) : (t))

#define ID UINT8
#define T uint8_t
#define MASK int8_t
#define SUM int32_t
#define WIDE uint64_t
#define KIND UNSIGNED
#define LOWEST 0
#define HIGHEST UINT8_MAX
#include "kernel/loops/fold_body.h"

#define ID INT8
#define T int8_t
#define MASK int8_t
#define SUM int32_t
#define WIDE int64_t
#define KIND SIGNED
#define LOWEST INT8_MIN
#define HIGHEST INT8_MAX
#include "kernel/loops/fold_body.h"

#define ID INT16
#define T int16_t
#define MASK int16_t
#define SUM int32_t
#define WIDE int64_t
#define KIND SIGNED
#define LOWEST INT16_MIN
#define HIGHEST INT16_MAX
#include "kernel/loops/fold_body.h"

#define ID INT32
#define T int32_t
#define MASK int32_t
#define SUM int64_t
#define WIDE int64_t
#define KIND SIGNED
#define LOWEST INT32_MIN
#define HIGHEST INT32_MAX
#include "kernel/loops/fold_body.h"

#define ID INT64
#define T int64_t
#define MASK int64_t
#define SUM int64_t
#define WIDE int64_t
#define KIND SIGNED
#define LOWEST INT64_MIN
#define HIGHEST INT64_MAX
#include "kernel/loops/fold_body.h"

#define ID UINT64
#define T uint64_t
#define MASK int64_t
#define SUM uint64_t
#define WIDE uint64_t
#define KIND UNSIGNED
#define LOWEST 0
#define HIGHEST UINT64_MAX
#include "kernel/loops/fold_body.h"

#define ID FLOAT32
#define T float
#define MASK int32_t
#define SUM double
#define WIDE double
#define KIND FLOATING
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#include "kernel/loops/fold_body.h"

#define ID FLOAT64
#define T double
#define MASK int64_t
#define SUM double
#define WIDE double
#define KIND FLOATING
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#include "kernel/loops/fold_body.h"

INSTALLER(fold) {
  install_UINT8(table);
  install_INT8(table);
  install_INT16(table);
  install_INT32(table);
  install_INT64(table);
  install_UINT64(table);
  install_FLOAT32(table);
  install_FLOAT64(table);
}
