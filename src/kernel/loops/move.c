// Loops that move elements without looking at them.
#include <string.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"

enum {
  WORTH_A_MEMCPY = 128, // bytes in a row
  ROWS_AT_ONCE = 8,     // that are transposed together
};

#define ID 8
#define BITS uint8_t
#include "kernel/loops/move_body.h"

#define ID 16
#define BITS uint16_t
#include "kernel/loops/move_body.h"

#define ID 32
#define BITS uint32_t
#include "kernel/loops/move_body.h"

#define ID 64
#define BITS uint64_t
#include "kernel/loops/move_body.h"

#ifdef STREAM_VECTOR

// Only whole cache lines are streamed: a partial one would have to be read back first.
static void stream(void *destination, const void *source, size_t size) {
  char *to = destination;
  const char *from = source;
  const int64_t to_next_line = (int64_t)(-(uintptr_t)to % LT_CACHE_LINE);
  size_t head = lt_min((int64_t)size, to_next_line);
  size_t end = head + (size - head) / LT_CACHE_LINE * LT_CACHE_LINE;
  if (head) memcpy(to, from, head);
  for (size_t i = head; i < end; i += VECTOR_BYTES) STREAM_VECTOR(to + i, from + i);
  if (end < size) memcpy(to + end, from + end, size - end);
}

static void stream_fence(void) { _mm_sfence(); }

#else

static void stream(void *to, const void *from, size_t size) { memcpy(to, from, size); }
static void stream_fence(void) {}

#endif

INSTALLER(move) {
  // Both are indexed by the size of an element.
  const lt_move_loop moves[] = {[1] = move_8, [2] = move_16, [4] = move_32, [8] = move_64};
  const lt_move_loop transposes[] = {
      [1] = transpose_8, [2] = transpose_16, [4] = transpose_32, [8] = transpose_64};
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++) {
    table->move[dtype] = moves[lt_dtype_size(dtype)];
    table->transpose[dtype] = transposes[lt_dtype_size(dtype)];
  }
  table->stream = stream;
  table->stream_fence = stream_fence;
}
