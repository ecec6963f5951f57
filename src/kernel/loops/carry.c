// Carries a value along lines, by the scan of Hillis and Steele. Each lane of a vector takes in the
// one before it, then the one 2 before, then 4 and so on, but none from an earlier line.
#include "base/integer.h"
#include "kernel/loops/lanes.h"
#include "kernel/series.h"

enum {
  BLOCK = 512, // elements whose lines are marked at a time
  AT_ONCE = 4, // vectors
};

// It is a constant in each call, so that each way gets a loop with only the steps that it needs.
typedef struct {
  lt_carried carried;
  bool may_have_starts; // of lines
  bool may_have_nan;
} way;

#define ID FLOAT32
#define T float
#define MASK int32_t
#include "kernel/loops/carry_body.h"

#define ID FLOAT64
#define T double
#define MASK int64_t
#include "kernel/loops/carry_body.h"

#define ID INT32
#define T int32_t
#define MASK int32_t
#include "kernel/loops/carry_body.h"

#define ID INT64
#define T int64_t
#define MASK int64_t
#include "kernel/loops/carry_body.h"

#define ID UINT32
#define T uint32_t
#define MASK int32_t
#include "kernel/loops/carry_body.h"

#define ID UINT64
#define T uint64_t
#define MASK int64_t
#include "kernel/loops/carry_body.h"

static void fill_FLOAT32(const lt_lines *lines) { carry_FLOAT32(*lines, LT_CARRY_LATEST_NUMBER); }
static void fill_FLOAT64(const lt_lines *lines) { carry_FLOAT64(*lines, LT_CARRY_LATEST_NUMBER); }

INSTALLER(carry) {
  (void)table;
  install_FLOAT32();
  install_FLOAT64();
  install_INT32();
  install_INT64();
  install_UINT32();
  install_UINT64();
  lt_series_loops.carry[LT_CARRY_LATEST_NUMBER][LT_FLOAT32] = fill_FLOAT32;
  lt_series_loops.carry[LT_CARRY_LATEST_NUMBER][LT_FLOAT64] = fill_FLOAT64;
}
