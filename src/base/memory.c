// Reference counts and byte counts for every block. Blocks come from base/bins or base/pages.
#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

#include "base/bins.h"
#include "base/integer.h"
#include "base/pages.h"

enum {
  HEADER_SIZE = 64,       // keeps the data on a cache line of its own
  PAGES_FROM = 32 * 1024, // from here malloc would give pages back, and fault them in again
};

// Lies HEADER_SIZE bytes before each block.
typedef struct {
  atomic_long references;
  int64_t size;          // of the block, in bytes
  bool zeroed;           // see lt_came_zeroed
  void (*close)(void *); // see lt_on_release
} header;

_Static_assert(sizeof(header) + sizeof(lt_block_notes) <= HEADER_SIZE, "the notes end the header");
_Static_assert(HEADER_SIZE + PAGES_FROM <= LT_LARGEST_BINNED, "the bins take all smaller blocks");

static _Atomic int64_t live, borrowed, peak; // in bytes
static _Atomic int64_t until_failure;        // the countdown of lt_fail_allocation

static header *header_of(const void *block) { return (header *)((char *)block - HEADER_SIZE); }

void lt_count_borrowed(int64_t size) { borrowed += size; }

void lt_count_live(int64_t size) {
  int64_t now = atomic_fetch_add_explicit(&live, size, memory_order_relaxed) + size;
  int64_t highest = atomic_load_explicit(&peak, memory_order_relaxed);
  // A failed exchange reloads `highest`.
  while (now > highest && !atomic_compare_exchange_weak(&peak, &highest, now)) continue;
}

static char *try_block(int64_t size, bool *zeroed) {
  if (size >= PAGES_FROM) return lt_pages_take(size, zeroed);
  char *start = lt_bins_take(HEADER_SIZE + size);
  return start ? start + HEADER_SIZE : NULL;
}

static char *new_block(int64_t size, bool *zeroed) {
  char *block = try_block(size, zeroed);
  if (block) return block;
  lt_bins_empty();
  lt_pages_drop_cache();
  return try_block(size, zeroed);
}

int64_t lt_fail_allocation(int64_t nth) { return lt_max(atomic_exchange(&until_failure, nth), 0); }

static bool is_due_to_fail(void) {
  if (atomic_load_explicit(&until_failure, memory_order_relaxed) <= 0) return false;
  return atomic_fetch_sub(&until_failure, 1) == 1;
}

void *lt_alloc(int64_t count, int64_t item_size) {
  int64_t size = lt_capped_mul(count, item_size);
  bool zeroed = false;
  char *block = is_due_to_fail() ? NULL : new_block(size, &zeroed);
  if (!block) {
    lt_set_message(LT_NO_MEMORY " for %.0f bytes", (double)count * (double)item_size);
    return NULL;
  }
  *header_of(block) = (header){.references = 1, .size = size, .zeroed = zeroed};
  *lt_notes_of(block) = (lt_block_notes){0};
  lt_count_live(size);
  return block;
}

void *lt_retain(void *block) {
  if (block) atomic_fetch_add_explicit(&header_of(block)->references, 1, memory_order_relaxed);
  return block;
}

// Gives whether it was the last reference.
static bool drop_reference(header *head) {
  // Most blocks have one holder, who has nobody to race with and can skip the slow subtraction.
  if (atomic_load_explicit(&head->references, memory_order_acquire) <= 1) return true;
  return atomic_fetch_sub_explicit(&head->references, 1, memory_order_acq_rel) <= 1;
}

void lt_release(void *block) {
  if (!block) return;
  header *head = header_of(block);
  if (!drop_reference(head)) return;
  if (head->close) head->close(block);
  atomic_fetch_sub_explicit(&live, head->size, memory_order_relaxed);
  if (head->size < PAGES_FROM)
    lt_bins_give_back(head, HEADER_SIZE + head->size);
  else
    lt_pages_give_back(block);
}

void lt_on_release(void *block, void (*close)(void *)) { header_of(block)->close = close; }

bool lt_closes_with(const void *block, void (*close)(void *)) {
  return header_of(block)->close == close;
}

void lt_release_variable(void *variable) {
  void *block;
  memcpy(&block, variable, sizeof block);
  lt_release(block);
}

lt_status lt_resize(void *variable, int64_t kept, int64_t count, int64_t item_size) {
  void *block = lt_alloc(count, item_size);
  if (!block) return LT_ERROR;
  void *old;
  memcpy(&old, variable, sizeof old);
  if (kept > 0) memcpy(block, old, kept * item_size);
  lt_release(old);
  memcpy(variable, &block, sizeof block);
  return LT_OK;
}

lt_status lt_copy_text(const char **copy, const char *text, int64_t length) {
  char *bytes;
  LT_ALLOC(bytes, length + 1);
  memcpy(bytes, text, length);
  bytes[length] = '\0';
  *copy = bytes;
  return LT_OK;
}

bool lt_has_room(int64_t size) {
  if (lt_pages_have_room(size)) return true;
  lt_bins_empty();
  return lt_pages_have_room(size);
}

int64_t lt_references(const void *block) { return header_of(block)->references; }
int64_t lt_size_of_block(const void *block) { return header_of(block)->size; }

bool lt_came_zeroed(const void *block) { return header_of(block)->zeroed; }

int64_t lt_held_bytes(void) {
  return atomic_load_explicit(&live, memory_order_relaxed) +
         atomic_load_explicit(&borrowed, memory_order_relaxed);
}

lt_memory_use lt_memory(void) {
  return (lt_memory_use){.live = live, .cached = lt_pages_cached(), .peak = peak};
}
