// Loops that move elements without looking at them.
#include <string.h>

#include "base/integer.h"
#include "kernel/loops/lanes.h"
#include "kernel/shuffles.h"

enum {
  WORTH_A_MEMCPY = 256, // bytes in a row
  NARROW = 8,           // rows with fewer elements are better moved column by column
  SHORT_ROW = 128,      // bytes, in rows that are prefetched while they are transposed
  SPREAD_STRIDE = 32,   // elements
  SQUARE_BYTES = 16,    // along the side of a square that is transposed in registers
};

#define FULLY_UNROLLED _Pragma("GCC unroll 16")

// As SHUFFLE, with the picks as a list of numbers.
#ifdef __clang__
#define SHUFFLE_BY(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE_BY(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

// Where rows start, in elements.
typedef struct {
  const int64_t *starts; // or NULL, if they are evenly spaced
  int64_t pitch;
} spacing;

ALWAYS_INLINE int64_t start_of(spacing rows, int64_t row) {
  return rows.starts ? rows.starts[row] : row * rows.pitch;
}

// A vector of SQUARE_BYTES from each of several rows, which are `gap` apart.
#ifdef INTRINSIC
ALWAYS_INLINE words load_sides(const void *x, spacing rows, int64_t first, int64_t gap,
                               int64_t size) {
#define SIDE_AT(k)                                                                                 \
  _mm_loadu_si128((const void *)((const char *)x + start_of(rows, first + (k)*gap) * size))
#if VECTOR_BYTES == 64
  __m512i sides = _mm512_inserti32x4(_mm512_castsi128_si512(SIDE_AT(0)), SIDE_AT(1), 1);
  sides = _mm512_inserti32x4(sides, SIDE_AT(2), 2);
  return (words)_mm512_inserti32x4(sides, SIDE_AT(3), 3);
#else
  return (words)_mm256_inserti128_si256(_mm256_castsi128_si256(SIDE_AT(0)), SIDE_AT(1), 1);
#endif
#undef SIDE_AT
}

// Interleaves the low or the high halves of each side of two such vectors.
#define INTERLEAVE(half, a, b)                                                                     \
  (words) PASTE(INTRINSIC(unpack##half##_epi), ID)((WHOLE)(a), (WHOLE)(b))
#if VECTOR_BYTES == 64
#define WHOLE __m512i
#else
#define WHOLE __m256i
#endif
#endif

static inline lt_grid turned(lt_grid grid) {
  return (lt_grid){.data = grid.data, .pitch = grid.step, .step = grid.pitch};
}

// Copies each row in pieces of a constant size, which need no call. The last piece overlaps the one
// before it. The pitches are in bytes.
ALWAYS_INLINE void copy_in_pieces(lt_grid to, lt_grid from, int64_t rows, int64_t bytes,
                                  int64_t piece) {
  const int64_t last = bytes - piece;
  for (int64_t row = 0; row < rows; row++) {
    char *out = (char *)to.data + row * to.pitch;
    const char *in = (char *)from.data + row * from.pitch;
    for (int64_t at = 0; at < last; at += piece) memcpy(out + at, in + at, piece);
    memcpy(out + last, in + last, piece);
  }
}

static void copy_rows(lt_grid to, lt_grid from, int64_t rows, int64_t width, int64_t size) {
  const int64_t bytes = width * size;
  to.pitch *= size;
  from.pitch *= size;
  if (bytes >= WORTH_A_MEMCPY)
    copy_in_pieces(to, from, rows, bytes, bytes);
  else if (bytes >= 32)
    copy_in_pieces(to, from, rows, bytes, 32);
  else if (bytes >= 16)
    copy_in_pieces(to, from, rows, bytes, 16);
  else if (bytes >= 8)
    copy_in_pieces(to, from, rows, bytes, 8);
  else if (bytes >= 4)
    copy_in_pieces(to, from, rows, bytes, 4);
  else
    copy_in_pieces(to, from, rows, bytes, 1);
}

#define ID 8
#define BITS uint8_t
#define LOW_HALF 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define HIGH_HALF 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#include "kernel/loops/move_body.h"

#define ID 16
#define BITS uint16_t
#define LOW_HALF 0, 8, 1, 9, 2, 10, 3, 11
#define HIGH_HALF 4, 12, 5, 13, 6, 14, 7, 15
#include "kernel/loops/move_body.h"

#define ID 32
#define BITS uint32_t
#define LOW_HALF 0, 4, 1, 5
#define HIGH_HALF 2, 6, 3, 7
#include "kernel/loops/move_body.h"

#define ID 64
#define BITS uint64_t
#define LOW_HALF 0, 2
#define HIGH_HALF 1, 3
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
  void (*const by_size[])(lt_kernel_table *, lt_dtype) = {
      [1] = install_8, [2] = install_16, [4] = install_32, [8] = install_64};
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++)
    by_size[lt_dtype_size(dtype)](table, dtype);
  table->stream = stream;
  table->stream_fence = stream_fence;
}
