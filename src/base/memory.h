// The allocator: counted, shared blocks, with a bounded cache of large freed ones.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"

// A block of `count` items with one reference, or NULL with the message set.
void *lt_alloc(int64_t count, int64_t item_size);

// For the specs: makes the nth allocation from now fail, or none for 0. Gives what was left of the
// previous countdown.
int64_t lt_fail_allocation(int64_t nth);

// Both take NULL.
void *lt_retain(void *block);
void lt_release(void *block);

int64_t lt_references(const void *block);
int64_t lt_size_of_block(const void *block); // in bytes

// Has the block's last release call `close` on it first, to let go of what it holds.
void lt_on_release(void *block, void (*close)(void *));
bool lt_closes_with(const void *block, void (*close)(void *));

// `variable` is the address of a pointer, which holds NULL or an unshared block. Replaces that by a
// new block of `count` items, with the first `kept` copied. On failure the pointer is unchanged.
lt_status lt_resize(void *variable, int64_t kept, int64_t count, int64_t item_size);

// A block with the text, and a zero byte after it.
lt_status lt_copy_text(const char **copy, const char *text, int64_t length);

// Whether another library could map this many bytes now. The cache is given up if that makes room.
bool lt_has_room(int64_t size);

// Whether lt_alloc got this block straight from the system, which hands out zeros.
bool lt_came_zeroed(const void *block);

// What is known of the block that is an array's storage.
typedef enum {
  LT_GUARDED = 1 << 0,  // it needs a check before it is written to; see array/foreign.h
  LT_EXPOSED = 1 << 1,  // code outside the library has the address, and may write at any time
  LT_PROMISED = 1 << 2, // it holds no elements, only the way to compute them; see defer/defer.h
  LT_AWAITED = 1 << 3,  // deferred results have yet to read it
} lt_mark;

// These lie just before every block, where lua/lutensor/ffi/boxes.lua reads the marks too.
typedef struct {
  void *readers; // the first of those that await it; see defer/node.h
  int32_t reader_count;
  uint8_t marks;
} lt_block_notes;

static inline lt_block_notes *lt_notes_of(const void *block) { return (lt_block_notes *)block - 1; }

// Whether it has any of these marks. The block may be NULL.
static inline bool lt_has_mark(const void *block, lt_mark marks) {
  return block && (lt_notes_of(block)->marks & marks) != 0;
}

static inline void lt_add_mark(void *block, lt_mark mark) { lt_notes_of(block)->marks |= mark; }
static inline void lt_remove_mark(void *block, lt_mark mark) { lt_notes_of(block)->marks &= ~mark; }

// Allocates `count` of what `pointer` points to, or returns LT_ERROR from the calling function.
#define LT_ALLOC(pointer, count)                                                                   \
  do {                                                                                             \
    (pointer) = lt_alloc(count, sizeof *(pointer));                                                \
    if (!(pointer)) return LT_ERROR;                                                               \
  } while (0)

// Marks a pointer whose block is released when it goes out of scope.
#define LT_SCOPED __attribute__((cleanup(lt_release_variable)))
void lt_release_variable(void *variable);

// In bytes.
typedef struct {
  int64_t live;   // in use now
  int64_t cached; // freed, and kept for reuse
  int64_t peak;   // the most that has been live
} lt_memory_use;

lt_memory_use lt_memory(void);

// These count memory that is not in a block. Live memory is our own; borrowed memory is another
// library's, which we keep from being freed. A negative size takes it off the count again.
void lt_count_live(int64_t size);
void lt_count_borrowed(int64_t size);

// Live and borrowed bytes together, which is what a collection might release.
int64_t lt_held_bytes(void);
