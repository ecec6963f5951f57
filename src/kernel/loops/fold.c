// The fold loops: kernel/folds.h, expanded for the four dtypes that they read.
#include "kernel/loops/isa.h"

#define ISNAN(x) __builtin_isnan((double)(x))

#define TOTAL_WIDE(W) W
#define TOTAL_INDEX(W) int64_t

// Four rows go into a total for each time that it is loaded and stored, still in order.
#define LOOP(id, T, W, name, total, body)                                                          \
  static inline total name##_step_##id(total t, W x, W c, int64_t at) {                            \
    (void)c, (void)at;                                                                             \
    return body;                                                                                   \
  }                                                                                                \
  static void name##_##id(void *totals, const lt_fold_block *block) {                              \
    total *ts = totals;                                                                            \
    const T *x = block->x;                                                                         \
    const W *cs = block->centres;                                                                  \
    const int64_t rows = block->rows, width = block->width, pitch = block->pitch;                  \
    int64_t row = 0, at = block->first;                                                            \
    for (; row + 4 <= rows; row += 4, x += 4 * pitch, at += 4 * pitch) {                           \
      LT_VECTORISE                                                                                 \
      for (int64_t j = 0; j < width; j++) {                                                        \
        total t = name##_step_##id(ts[j], x[j], cs[j], at + j);                                    \
        t = name##_step_##id(t, x[j + pitch], cs[j], at + j + pitch);                              \
        t = name##_step_##id(t, x[j + 2 * pitch], cs[j], at + j + 2 * pitch);                      \
        ts[j] = name##_step_##id(t, x[j + 3 * pitch], cs[j], at + j + 3 * pitch);                  \
      }                                                                                            \
    }                                                                                              \
    for (; row < rows; row++, x += pitch, at += pitch) {                                           \
      LT_VECTORISE                                                                                 \
      for (int64_t j = 0; j < width; j++) ts[j] = name##_step_##id(ts[j], x[j], cs[j], at + j);    \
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
