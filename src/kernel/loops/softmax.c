// Softmax of one line, in three passes that stay in the cache.
#include <math.h>
#include <string.h>

#include "base/integer.h"
#include "kernel/loops/exp.h"

// Terms that are added in their own precision, before their total moves to a wider one.
enum { SUM_RUN = 512 };

#define ID FLOAT32
#define T float
#define MASK int32_t
#include "kernel/loops/softmax_body.h"

#define ID FLOAT64
#define T double
#define MASK int64_t
#include "kernel/loops/softmax_body.h"

INSTALLER(softmax) {
  table->softmax[LT_FLOAT32] = softmax_FLOAT32;
  table->softmax[LT_FLOAT64] = softmax_FLOAT64;
}
