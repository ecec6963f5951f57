// Loops that move elements without looking at them.
#include <string.h>

#include "base/integer.h"
#include "kernel/loops/isa.h"

enum { WORTH_A_MEMCPY = 128 };

#define DEFINE_MOVE(bits)                                                                          \
  static void move_##bits(lt_grid to, lt_grid from, int64_t rows, int64_t width) {                 \
    typedef uint##bits##_t __attribute__((may_alias)) T;                                           \
    for (int64_t row = 0; row < rows; row++) {                                                     \
      T *restrict out = (T *)to.data + row * to.pitch;                                             \
      const T *restrict in = (T *)from.data + row * from.pitch;                                    \
      if (to.step == 1 && from.step == 1 && width * sizeof(T) >= WORTH_A_MEMCPY)                   \
        memcpy(out, in, width * sizeof(T));                                                        \
      else if (to.step == 1 && from.step == 0)                                                     \
        for (int64_t i = 0; i < width; i++) out[i] = *in;                                          \
      else if (to.step == 1)                                                                       \
        _Pragma("GCC unroll 4") for (int64_t i = 0; i < width; i++) out[i] = in[i * from.step];    \
      else                                                                                         \
        for (int64_t i = 0; i < width; i++) out[i * to.step] = in[i * from.step];                  \
    }                                                                                              \
  }

DEFINE_MOVE(8)
DEFINE_MOVE(16)
DEFINE_MOVE(32)
DEFINE_MOVE(64)

// A few rows at a time, so that each run of the result is written whole, which compiles to
// shuffles.
#define DEFINE_TRANSPOSE(bits)                                                                     \
  static void transpose_##bits(lt_grid to, lt_grid from, int64_t rows, int64_t width) {            \
    typedef uint##bits##_t __attribute__((may_alias)) T;                                           \
    enum { AT_ONCE = 8 };                                                                          \
    int64_t row = 0;                                                                               \
    for (; row + AT_ONCE <= rows; row += AT_ONCE) {                                                \
      const T *restrict in = (T *)from.data + row * from.pitch;                                    \
      T *restrict out = (T *)to.data + row;                                                        \
      for (int k = 0; k < AT_ONCE; k++)                                                            \
        for (int64_t i = 0; i < width; i += LT_CACHE_LINE / sizeof(T))                             \
          __builtin_prefetch(in + k * from.pitch + width + i, 0, 2);                               \
      for (int64_t i = 0; i < width; i++)                                                          \
        for (int k = 0; k < AT_ONCE; k++) out[i * to.pitch + k] = in[k * from.pitch + i];          \
    }                                                                                              \
    move_##bits((lt_grid){(T *)to.data + row, 1, to.pitch},                                        \
                (lt_grid){(T *)from.data + row * from.pitch, from.pitch, 1}, rows - row, width);   \
  }

DEFINE_TRANSPOSE(8)
DEFINE_TRANSPOSE(16)
DEFINE_TRANSPOSE(32)
DEFINE_TRANSPOSE(64)

#ifdef STREAM_VECTOR

// Only whole cache lines are streamed: a partial one would have to be read back first.
static void stream(void *destination, const void *source, size_t size) {
  char *to = destination;
  const char *from = source;
  size_t head = lt_min((int64_t)size, (int64_t)(-(uintptr_t)to % LT_CACHE_LINE));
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
  const lt_move_loop by_size[] = {[1] = move_8, [2] = move_16, [4] = move_32, [8] = move_64};
  const lt_move_loop transposes[] = {
      [1] = transpose_8, [2] = transpose_16, [4] = transpose_32, [8] = transpose_64};
  for (lt_dtype dtype = 0; dtype < LT_DTYPE_COUNT; dtype++) {
    table->move[dtype] = by_size[lt_dtype_size(dtype)];
    table->transpose[dtype] = transposes[lt_dtype_size(dtype)];
  }
  table->stream = stream;
  table->stream_fence = stream_fence;
}
