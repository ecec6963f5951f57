// Results take turns on a few megabytes between two collections. In small pages, that many would
// overflow the processor's table of addresses. So even runs that are smaller than a huge page are
// cut from huge ones.
#include "base/mapping.h"

#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/integer.h"

#define HUGE_PAGE ((int64_t)2 << 20)
#define SLAB_BYTES (4 * HUGE_PAGE)

// What is left of the latest mapping for small runs.
static struct {
  char *next;
  int64_t room;
} slab;

int64_t lt_page_size(void) { return sysconf(_SC_PAGESIZE); }

static char *map_anywhere(int64_t size) {
  char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? NULL : start;
}

// Maps `lead` bytes, which is at most a page, and then `size` bytes that start on a huge page.
static char *map_aligned(int64_t lead, int64_t size) {
  char *start = map_anywhere(size + HUGE_PAGE);
  if (!start) return NULL;
  const int64_t aligned = lt_ceil_div((intptr_t)start + lead, HUGE_PAGE) * HUGE_PAGE;
  const int64_t before = aligned - lead - (intptr_t)start;
  const int64_t after = HUGE_PAGE - lead - before;
  if (before) munmap(start, before);
  if (after) munmap(start + before + lead + size, after);
#ifdef MADV_HUGEPAGE
  madvise(start + before, lead + size, MADV_HUGEPAGE);
#endif
  return start + before;
}

void lt_unmap_spare_pages(void) {
  if (slab.room > 0) munmap(slab.next, slab.room);
  slab.room = 0;
}

static char *cut_from_slab(int64_t size) {
  if (size > slab.room) {
    lt_unmap_spare_pages();
    slab.next = map_aligned(0, SLAB_BYTES);
    if (!slab.next) return map_anywhere(size); // there may still be room for that
    slab.room = SLAB_BYTES;
  }
  char *start = slab.next;
  slab.next += size;
  slab.room -= size;
  return start;
}

void *lt_map_pages(int64_t capacity) {
  if (capacity < HUGE_PAGE) return cut_from_slab(lt_page_size() + capacity);
  return map_aligned(lt_page_size(), capacity);
}
