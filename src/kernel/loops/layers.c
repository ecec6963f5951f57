// The loops of neural layers.
#include "kernel/layers.h"

#include <math.h>

#include "base/integer.h"
#include "kernel/loops/lanes.h"

enum { POINTS_AT_ONCE = 4 }; // that share each load of the other points

// The windows, of `count` from `first` on, whose tap lies within the image. They count from
// `first`.
typedef struct {
  int64_t begin, end;
  int64_t start; // the place in the image of the first one's tap
} span;

static inline span span_of_tap(lt_slide slide, int64_t tap, int64_t first, int64_t count) {
  const int64_t start = first * slide.stride + tap * slide.dilation - slide.before;
  const int64_t begin = lt_min(count, lt_ceil_div(lt_max(0, -start), slide.stride));
  const int64_t end = lt_min(count, lt_ceil_div(lt_max(0, slide.size - start), slide.stride));
  return (span){begin, lt_max(begin, end), start + begin * slide.stride};
}

#define ID FLOAT32
#define T float
#define MASK int32_t
#define SQRT sqrtf
#include "kernel/loops/layers_body.h"

#define ID FLOAT64
#define T double
#define MASK int64_t
#define SQRT sqrt
#include "kernel/loops/layers_body.h"

INSTALLER(layers) {
  (void)table;
  install_FLOAT32();
  install_FLOAT64();
}
