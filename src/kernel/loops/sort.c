// Sorting keys on one thread. Radix sort and quicksort split them, down to parts that a sorting
// network takes in registers. None of the three has a branch that depends on a single key.
#include <string.h>

#include "base/integer.h"
#include "kernel/along.h"
#include "kernel/loops/lanes.h"

// The vectors of keys that a network sorts.
#if IS_BASELINE
#define NETWORK_ROWS 8
#else
#define NETWORK_ROWS 16
#endif

enum {
  MOST_SAMPLED_SPLITS = 48, // after which pivots are chosen in a way that cannot keep failing
  WORTH_A_SURVEY = 2048,    // keys, from which a larger sample is taken and sorted
  WORD_BITS = 64,           // keys whose comparisons fill a word
  KEYS_PER_BIN = 8,         // at most, on average
  MOST_BINNED = 1 << 18,    // keys, which still fit the cache
};

#if VECTOR_BYTES == 32

// For each set of a vector's 4-byte lanes: the numbers of the other lanes, and then of these.
static uint8_t lanes_last[256][8];

static void fill_lanes_last(void) {
  for (int set = 0; set < 256; set++) {
    int others = 0;
    int members = 8 - __builtin_popcount(set);
    for (int lane = 0; lane < 8; lane++) {
      if (set >> lane & 1)
        lanes_last[set][members++] = lane;
      else
        lanes_last[set][others++] = lane;
    }
  }
}

static inline __m256i move_lanes_last(__m256i v, int set) {
  const __m256i picks = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)lanes_last[set]));
  return _mm256_permutevar8x32_epi32(v, picks);
}

#endif

#define KEY_LANES ((int)(VECTOR_BYTES / sizeof(KEY)))
#define NETWORK_KEYS ((int64_t)NETWORK_ROWS * KEY_LANES)
#define TOP_BIT ((KEY)1 << (KEY_BITS - 1))
#define HIGHEST_KEY ((KEY)-1)
#define VECTOR TYPED(vector)
#define FOR_KEYS(name) PASTE(INTRINSIC(name), KEY_BITS) // the intrinsic for this size

#define ID narrow
#define KEY_BITS 32
#define KEY uint32_t
#define SIGNED_KEY int32_t
#define REAL float
#include "kernel/loops/sort_body.h"

#define ID wide
#define KEY_BITS 64
#define KEY uint64_t
#define SIGNED_KEY int64_t
#define REAL double
#include "kernel/loops/sort_body.h"

INSTALLER(sort) {
  (void)table;
#if VECTOR_BYTES == 32
  fill_lanes_last();
#endif
  lt_along_loops.narrow_keys = loops_narrow;
  lt_along_loops.wide_keys = loops_wide;
}
