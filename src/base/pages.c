// Keeps freed pages: faulting in new memory costs more than most kernels do.
#include "base/pages.h"

#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/queue.h>

#include "base/clock.h"
#include "base/integer.h"
#include "base/mapping.h"
#include "base/quota.h"
#include "base/size_class.h"

// ASan knows nothing of mapped blocks, so it is told where each one ends, and when it is free.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 4096 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
enum { RED_ZONE = 0 };
#endif

#define LARGEST_RUN ((int64_t)1 << 47)
#define CACHE_LIMIT ((int64_t)1 << 30)
#define HEADROOM ((int64_t)64 << 20) // how far the cache may take us past the most ever used
#define STALE_SECONDS 5.0            // after which a cached run goes back to the system

enum {
  DOUBLINGS = 49, // reaches past LARGEST_RUN, for the search in cached_run
  CLASS_COUNT = DOUBLINGS * LT_CLASSES_PER_DOUBLING,
  LEAD_UNIT = 64, // bytes, which keeps a block aligned
  LEADS = 61,     // that fit in a page, beside the run and the block's header
  LEAD_STEP = 23, // puts each lead far from the last few
};

// Lives in the page before the data, so that the data can start on a huge page.
typedef struct run {
  int64_t capacity; // bytes of data
  int size_class;
  double freed_at; // by lt_seconds
  LIST_ENTRY(run) in_class;
  TAILQ_ENTRY(run) by_age;
} run;

static struct {
  pthread_mutex_t lock;
  LIST_HEAD(, run) classes[CLASS_COUNT]; // newest first: the likeliest to be in the CPU's cache
  TAILQ_HEAD(, run) by_age;              // oldest first
  int64_t cached;                        // bytes in these lists
  int64_t most_cached;                   // the limit on that
  int64_t used;                          // bytes in the runs that have been taken
  int64_t most_used;                     // the peak of that
  int64_t lead;                          // of the latest block, in units
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER, .by_age = TAILQ_HEAD_INITIALIZER(cache.by_age)};

static void lock(void) { pthread_mutex_lock(&cache.lock); }
static void unlock(void) { pthread_mutex_unlock(&cache.lock); }

__attribute__((constructor)) static void keep_lock_across_fork(void) {
  pthread_atfork(lock, unlock, unlock);
}

static int64_t round_up(int64_t n, int64_t unit) { return lt_ceil_div(n, unit) * unit; }

static char *data_of(run *r) { return (char *)r + lt_page_size(); }

static void remove_from_cache(run *r) {
  LIST_REMOVE(r, in_class);
  TAILQ_REMOVE(&cache.by_age, r, by_age);
  cache.cached -= r->capacity;
}

// Unmaps the oldest runs, until none is stale and at most `limit` bytes are cached.
static void trim_cache(int64_t limit) {
  double stale = lt_seconds() - STALE_SECONDS;
  while (!TAILQ_EMPTY(&cache.by_age)) {
    run *r = TAILQ_FIRST(&cache.by_age);
    if (cache.cached <= limit && r->freed_at > stale) break;
    remove_from_cache(r);
    ASAN_UNPOISON_MEMORY_REGION(data_of(r), r->capacity);
    munmap(r, lt_page_size() + r->capacity);
  }
}

static void empty_cache(void) {
  trim_cache(0);
  lt_unmap_spare_pages();
}

static run *new_run(int64_t capacity, int size_class) {
  // Under a limit, Lua and the host need the room more than the cache does.
  cache.most_cached = lt_min(CACHE_LIMIT, lt_memory_limit() / 8);
  // Room is made first, so that the cache never takes the process far past its own peak.
  trim_cache(cache.most_used + HEADROOM - cache.used - capacity);
  run *r = lt_map_pages(capacity);
  if (!r) {
    empty_cache();
    r = lt_map_pages(capacity);
  }
  if (r) *r = (run){.capacity = capacity, .size_class = size_class};
  return r;
}

// A run that is up to half as large again will do, so that shrinking sizes keep finding one.
static run *cached_run(int size_class) {
  for (int k = size_class; k <= size_class + LT_CLASSES_PER_DOUBLING / 2; k++)
    if (!LIST_EMPTY(&cache.classes[k])) return LIST_FIRST(&cache.classes[k]);
  return NULL;
}

// Blocks start at different distances before their runs' data. If they were all aligned alike, the
// processor would take a load from one for a load of what it has just stored in another, and stall.
static int64_t next_lead(void) {
  cache.lead = (cache.lead + LEAD_STEP) % LEADS;
  return cache.lead * LEAD_UNIT;
}

void *lt_pages_take(int64_t size, bool *zeroed) {
  if (size > LARGEST_RUN) return NULL;
  const lt_size_class class = lt_classify(size + RED_ZONE);
  lock();
  run *r = cached_run(class.number);
  *zeroed = !r;
  if (r)
    remove_from_cache(r);
  else
    r = new_run(round_up(class.capacity, lt_page_size()), class.number);
  if (r) cache.used += r->capacity;
  cache.most_used = lt_max(cache.most_used, cache.used);
  const int64_t lead = next_lead();
  unlock();
  if (!r) return NULL;
  ASAN_POISON_MEMORY_REGION(data_of(r), r->capacity);
  ASAN_UNPOISON_MEMORY_REGION(data_of(r) - lead, size);
  return data_of(r) - lead;
}

void lt_pages_give_back(void *data) {
  char *before = (char *)data - 1;
  run *r = (run *)(before - (uintptr_t)before % lt_page_size());
  ASAN_POISON_MEMORY_REGION(data_of(r), r->capacity);
  r->freed_at = lt_seconds();
  lock();
  LIST_INSERT_HEAD(&cache.classes[r->size_class], r, in_class);
  TAILQ_INSERT_TAIL(&cache.by_age, r, by_age);
  cache.used -= r->capacity;
  cache.cached += r->capacity;
  trim_cache(cache.most_cached);
  unlock();
}

int64_t lt_pages_cached(void) {
  lock();
  int64_t cached = cache.cached;
  unlock();
  return cached;
}

void lt_pages_drop_cache(void) {
  lock();
  empty_cache();
  unlock();
}

static bool can_map(int64_t size) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (start == MAP_FAILED) return false;
  munmap(start, size);
  return true;
}

static bool would_fit_without_cache(int64_t size) {
  if (cache.cached == 0) return false;
  return size <= cache.cached || can_map(size - cache.cached);
}

// A trial mapping takes up room for a moment. The lock keeps our other threads from allocating, and
// failing, in that moment.
bool lt_pages_have_room(int64_t size) {
  lock();
  bool has_room = can_map(size);
  if (!has_room && would_fit_without_cache(size)) {
    empty_cache();
    has_room = can_map(size);
  }
  unlock();
  return has_room;
}
