// Softmax, in three passes: the largest value, the terms and their sum, and the division.
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "kernel/along.h"
#include "kernel/loops/exp.h"
#include "kernel/loops/lanes.h"

enum {
  ROWS_AHEAD = 4,         // that are prefetched
  CACHED_ELEMENTS = 1024, // that go through the three passes together
};

// Lines that go through the three passes together.
typedef struct {
  int64_t count, elements;
  int64_t starts[LT_MOST_LANES], lengths[LT_MOST_LANES];
} line_group;

// SLEEF's steady logarithm for the dtype. The two further macros let its name expand before it is
// pasted.
#define LOG STEADY_LOG(PASTE(SLEEF_, ID))
#define STEADY_LOG(function) LOG_NAMED(function, STEADY(log))
#define LOG_NAMED(function, name) function(name, u10)

#define ID FLOAT32
#define T float
#define MASK int32_t
#include "kernel/loops/softmax_body.h"

#define ID FLOAT64
#define T double
#define MASK int64_t
#include "kernel/loops/softmax_body.h"

INSTALLER(softmax) {
  (void)table;
  install_FLOAT32();
  install_FLOAT64();
}
