// A thread that finds the bins in use goes to malloc instead of waiting. So nothing can deadlock,
// not even in a child that was forked while another thread had them.
#include "base/bins.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/size_class.h"

enum {
  CACHE_LINE = 64,
  LARGEST_PREFETCHED = 16 << 10,
  BIN_COUNT = 18 * LT_CLASSES_PER_DOUBLING, // reaches past LT_LARGEST_BINNED
  MOST_KEPT = 24 << 20,                     // more than a collection of a small heap frees
};

typedef struct free_block {
  struct free_block *next;
} free_block;

static struct {
  atomic_bool in_use;
  int64_t kept;                 // bytes in the bins
  free_block *first[BIN_COUNT]; // by size class
} bins;

static bool try_to_enter(void) {
  return LT_REUSES_MEMORY && !atomic_exchange_explicit(&bins.in_use, true, memory_order_acquire);
}

static void leave(void) { atomic_store_explicit(&bins.in_use, false, memory_order_release); }

// A freed block has left the nearer caches by the time it is reused. A program that asks for one
// size usually asks again, so the next block is fetched while Lua gets to that call.
static void prefetch(const free_block *block, int64_t size) {
  enum { TO_SECOND_LEVEL = 2 };
  if (!block || size > LARGEST_PREFETCHED) return;
  for (int64_t at = 0; at < size; at += CACHE_LINE)
    __builtin_prefetch((const char *)block + at, 0, TO_SECOND_LEVEL);
}

static void *from_bin(lt_size_class class, int64_t size) {
  if (!try_to_enter()) return NULL;
  free_block *block = bins.first[class.number];
  if (block) {
    bins.first[class.number] = block->next;
    bins.kept -= class.capacity;
  }
  leave();
  if (block) prefetch(block->next, size);
  return block;
}

static void *from_malloc(int64_t size) {
  if (size < LT_ALIGNED_FROM) return malloc(size);
  void *block;
  return posix_memalign(&block, CACHE_LINE, size) == 0 ? block : NULL;
}

void *lt_bins_take(int64_t size) {
  const lt_size_class class = lt_classify(size);
  void *block = from_bin(class, size);
  if (block) return block;
  return from_malloc(LT_REUSES_MEMORY ? class.capacity : size);
}

static void free_all(void) {
  for (int bin = 0; bin < BIN_COUNT; bin++) {
    while (bins.first[bin]) {
      free_block *block = bins.first[bin];
      bins.first[bin] = block->next;
      free(block);
    }
  }
  bins.kept = 0;
}

void lt_bins_give_back(void *block, int64_t size) {
  if (!try_to_enter()) {
    free(block);
    return;
  }
  // Starting afresh keeps sizes that are no longer used from holding all the room.
  if (bins.kept > MOST_KEPT) free_all();
  const lt_size_class class = lt_classify(size);
  free_block *freed = block;
  freed->next = bins.first[class.number];
  bins.first[class.number] = freed;
  bins.kept += class.capacity;
  leave();
}

void lt_bins_empty(void) {
  if (!try_to_enter()) return;
  free_all();
  leave();
}
