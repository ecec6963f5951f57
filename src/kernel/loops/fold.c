// The fold loops: kernel/folds.h, expanded for the four dtypes that they read.
#include "base/integer.h"
#include "kernel/loops/isa.h"

#define ISNAN(x) __builtin_isnan((double)(x))

#define MATCHES(x, c) (((x) == (c)) | (ISNAN(x) & ISNAN(c)))

#define CENTRE (((const __typeof__(x) *)block->centres)[column + j])

// As a loop it would become a memcpy, whose narrow stores stall the wide loads that follow.
#define UNROLLED _Pragma("GCC unroll 32")

#define TOTAL_WIDE(W) W
#define TOTAL_INDEX(W) int64_t

// Rows wider than a strip are taken a few at a time, so that memory is still read nearly in order.
enum { ROWS_AT_ONCE = 8, BYTES_AHEAD = 16384 };

// How far to prefetch, in elements: some rows, and enough bytes to cover the wait for memory.
static inline int64_t reach(const lt_fold_block *block, int64_t size) {
  if (block->gap) return 0; // the processor does better by itself
  return lt_max(block->pitch * 2 * ROWS_AT_ONCE, BYTES_AHEAD / size);
}

// A strip of columns keeps its totals in registers. It is inlined for each width that it has.
#define LOOP(id, T, W, name, total, body)                                                          \
  static inline __attribute__((always_inline)) void name##_strip_##id(                             \
      total *totals, const lt_fold_block *block, int64_t column, int width) {                      \
    const T *restrict xs = (const T *)block->x + column;                                           \
    total ts[LT_FOLD_STRIP];                                                                       \
    UNROLLED for (int j = 0; j < width; j++) ts[j] = totals[j];                                    \
    for (int64_t row = 0; row < block->rows; row++, xs += block->pitch) {                          \
      for (int j = 0; j < width; j += LT_CACHE_LINE / sizeof(T))                                   \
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
    UNROLLED for (int j = 0; j < width; j++) totals[j] = ts[j];                                    \
  }                                                                                                \
  static inline void name##_rows_##id(total *totals, const lt_fold_block *part) {                  \
    int64_t j = 0;                                                                                 \
    for (; j + LT_FOLD_STRIP <= part->width; j += LT_FOLD_STRIP)                                   \
      name##_strip_##id(totals + j, part, j, LT_FOLD_STRIP);                                       \
    for (; j + 8 <= part->width; j += 8) name##_strip_##id(totals + j, part, j, 8);                \
    for (; j < part->width; j++) name##_strip_##id(totals + j, part, j, 1);                        \
  }                                                                                                \
  static void name##_##id(void *totals, const lt_fold_block *block) {                              \
    lt_fold_block part = *block;                                                                   \
    const int64_t at_once = part.gap || part.pitch > LT_FOLD_STRIP ? ROWS_AT_ONCE : part.rows;     \
    for (int64_t row = 0; row < block->rows; row += at_once) {                                     \
      part.rows = lt_min(at_once, block->rows - row);                                              \
      for (int stream = 0; stream < (part.gap ? LT_FOLD_STREAMS : 1); stream++) {                  \
        part.x = (const T *)block->x + row * part.pitch + stream * part.gap;                       \
        part.first = block->first + row * part.pitch + stream * part.gap;                          \
        name##_rows_##id(totals, &part);                                                           \
      }                                                                                            \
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
