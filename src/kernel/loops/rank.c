// Loops that place values among sorted bounds.
#include <string.h>

#include "kernel/loops/isa.h"

// Up to this many bounds, comparing whole vectors with each one beats a binary search.
enum { FEW_BOUNDS = 32 };

#define ID FLOAT32
#define T float
#define COUNT int32_t
#include "kernel/loops/rank_body.h"

#define ID FLOAT64
#define T double
#define COUNT int64_t
#include "kernel/loops/rank_body.h"

#define ID INT64
#define T int64_t
#define COUNT int64_t
#include "kernel/loops/rank_body.h"

#define ID UINT64
#define T uint64_t
#define COUNT int64_t
#include "kernel/loops/rank_body.h"

INSTALLER(rank) {
  table->rank[LT_FLOAT32] = rank_FLOAT32;
  table->rank[LT_FLOAT64] = rank_FLOAT64;
  table->rank[LT_INT64] = rank_INT64;
  table->rank[LT_UINT64] = rank_UINT64;
}
