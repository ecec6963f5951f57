// Small blocks from malloc, and bins of freed ones. A collection frees thousands at once, which
// malloc would merge, give back to the system, and then have to fault in and split again.
#pragma once

#include <stdint.h>

// ASan sees the end of a block, and its use after it is freed, only if malloc does all the work.
#if defined(__SANITIZE_ADDRESS__)
#define LT_REUSES_MEMORY 0
#elif defined(__has_feature)
#define LT_REUSES_MEMORY !__has_feature(address_sanitizer)
#else
#define LT_REUSES_MEMORY 1
#endif

enum {
  LT_LARGEST_BINNED = 128 * 1024,
  LT_ALIGNED_FROM = 1024, // below this, plain malloc is quicker and alignment buys nothing
};

// `size` bytes, which is more than 8 and at most LT_LARGEST_BINNED; or NULL. From LT_ALIGNED_FROM
// bytes, they start on a cache line.
void *lt_bins_take(int64_t size);

// `size` is what was asked for.
void lt_bins_give_back(void *block, int64_t size);

void lt_bins_empty(void);
