// Loops that place values among sorted bounds.
#include <string.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"
#include "kernel/loops/lanes.h"
#include "kernel/picks.h"

enum {
  FEW_VECTORS = 6,       // of bounds; up to this, comparing with each one beats a binary search
  VECTORS_AT_ONCE = 4,   // of values, that are compared with each bound
  FEWEST_IN_GROUPS = 12, // bounds, above which groups beat comparing with each one
  LARGEST_GROUP = 32,    // bounds in a group, beyond which a binary search is quicker
  BOUNDS_PER_VALUE = 4,  // at most, for it to pay to put them in groups
  SEARCHES_AT_ONCE = 8,  // that fit in the registers
  GUESSES_AT_ONCE = 256, // that are kept on the stack
};

#define ID FLOAT32
#define T float
#define COUNT int32_t
#define REAL float
#include "kernel/loops/rank_body.h"

#define ID FLOAT64
#define T double
#define COUNT int64_t
#define REAL double
#include "kernel/loops/rank_body.h"

#define ID INT32
#define T int32_t
#define COUNT int32_t
#define REAL float
#include "kernel/loops/rank_body.h"

#define ID INT64
#define T int64_t
#define COUNT int64_t
#define REAL double
#include "kernel/loops/rank_body.h"

#define ID UINT64
#define T uint64_t
#define COUNT int64_t
#define REAL double
#include "kernel/loops/rank_body.h"

INSTALLER(rank) {
  install_FLOAT32(table);
  install_FLOAT64(table);
  install_INT32(table);
  install_INT64(table);
  install_UINT64(table);
}
