// The fold loops: kernel/folds.h, expanded for the four dtypes that they read.
#include "base/integer.h"
#include "kernel/loops/isa.h"

#define ISNAN(x) __builtin_isnan((double)(x))

#define MATCHES(x, c) (((x) == (c)) | (ISNAN(x) & ISNAN(c)))

#define CENTRE (((const __typeof__(x) *)block->centres)[column + j])

#define TOTAL_WIDE(W) W
#define TOTAL_INDEX(W) int64_t

// Rows wider than a strip are taken a few at a time, so that memory is still read nearly in order.
enum { ROWS_OF_WIDE_BLOCK = 8, BYTES_AHEAD = 16384 };

// How far to prefetch, in elements: some rows, and enough bytes to cover the wait for memory.
static inline int64_t reach(const lt_fold_block *block, int64_t size) {
  return lt_max(block->pitch * 2 * ROWS_OF_WIDE_BLOCK, BYTES_AHEAD / size);
}

// A strip of columns keeps its totals in registers. It is inlined for each width that it has.
#define LOOP(id, T, W, name, total, body)                                                          \
  static inline __attribute__((always_inline)) void name##_strip_##id(                             \
      total *restrict ts, const lt_fold_block *block, int64_t column, int width) {                 \
    const T *restrict xs = (const T *)block->x + column;                                           \
    for (int64_t row = 0; row < block->rows; row++, xs += block->pitch) {                          \
      for (int j = 0; j < width; j += 64 / sizeof(T))                                              \
        __builtin_prefetch(xs + reach(block, sizeof(T)) + j);                                      \
      LT_VECTORISE                                                                                 \
      for (int j = 0; j < width; j++) {                                                            \
        const total t = ts[j];                                                                     \
        const W x = xs[j];                                                                         \
        const int64_t at = block->first + row * block->pitch + column + j;                         \
        (void)at;                                                                                  \
        ts[j] = body;                                                                              \
      }                                                                                            \
    }                                                                                              \
  }                                                                                                \
  static void name##_##id(void *totals, const lt_fold_block *block) {                              \
    lt_fold_block part = *block;                                                                   \
    const int64_t at_once = part.pitch > LT_FOLD_STRIP ? ROWS_OF_WIDE_BLOCK : part.rows;           \
    for (int64_t row = 0; row < block->rows; row += at_once) {                                     \
      part.x = (const T *)block->x + row * part.pitch;                                             \
      part.first = block->first + row * part.pitch;                                                \
      part.rows = lt_min(at_once, block->rows - row);                                              \
      int64_t j = 0;                                                                               \
      for (; j + LT_FOLD_STRIP <= part.width; j += LT_FOLD_STRIP)                                  \
        name##_strip_##id((total *)totals + j, &part, j, LT_FOLD_STRIP);                           \
      for (; j + 8 <= part.width; j += 8) name##_strip_##id((total *)totals + j, &part, j, 8);     \
      for (; j < part.width; j++) name##_strip_##id((total *)totals + j, &part, j, 1);             \
    }                                                                                              \
  }

// X(dtype, its C type, the 8-byte type of its kind, ...)
#define OVER_FLOAT(X, ...)                                                                         \
  X(FLOAT32, float, double, __VA_ARGS__) X(FLOAT64, double, double, __VA_ARGS__)
#define OVER_ALL(X, ...)                                                                           \
  OVER_FLOAT(X, __VA_ARGS__)                                                                       \
  X(INT64, int64_t, int64_t, __VA_ARGS__) X(UINT64, uint64_t, uint64_t, __VA_ARGS__)

#define DEFINE_LOOP(id, T, W, name, total, body) LOOP(id, T, W, name, TOTAL_##total(W), body)
#define DEFINE_LOOPS(name, domain, total, start, merge, body)                                      \
  OVER_##domain(DEFINE_LOOP, name, total, body)

LT_FOLDS(DEFINE_LOOPS)

#define ADD_ENTRY(id, T, W, name) table->fold[LT_FOLD_##name][LT_##id] = name##_##id;
#define ADD_ENTRIES(name, domain, ...) OVER_##domain(ADD_ENTRY, name)

INSTALLER(fold) { LT_FOLDS(ADD_ENTRIES) }
