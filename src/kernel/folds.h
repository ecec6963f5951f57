// The folds that reductions are built from, one row each.
#pragma once

// X(name, domain, total, start, merge, body)
//
// A fold reads float32, float64, int64 or uint64 (domain ALL) or just the floats (FLOAT), and keeps
// 8-byte totals: of the input's kind (WIDE), or int64 (INDEX). Totals begin at `start`, and partial
// ones are combined by the fold `merge`. The body gives the new total from the total t, the element
// x, its position `at`, and CENTRE. The caller supplies a CENTRE for each total: the mean for
// `squares`, a scale factor for `scaled`, and the value to look for in `find`.
// clang-format off
#define LT_FOLDS(X) \
  X(sum,         ALL,   WIDE,  ZERO,    sum,  t + x) \
  X(prod,        ALL,   WIDE,  ONE,     prod, t * x) \
  X(min,         ALL,   WIDE,  HIGHEST, min,  ((x < t) | ISNAN(x)) ? x : t) \
  X(max,         ALL,   WIDE,  LOWEST,  max,  ((x > t) | ISNAN(x)) ? x : t) \
  X(squares,     FLOAT, WIDE,  ZERO,    sum,  t + (x - CENTRE) * (x - CENTRE)) \
  X(scaled,      FLOAT, WIDE,  ZERO,    sum,  t + (x * CENTRE) * (x * CENTRE)) \
  X(nonzero,     ALL,   INDEX, ZERO,    sum,  t + (x != 0)) \
  X(find,        ALL,   INDEX, HIGHEST, min,  (MATCHES(x, CENTRE) & (at < t)) ? at : t) \
  X(nan_sum,     FLOAT, WIDE,  ZERO,    sum,  t + (ISNAN(x) ? 0 : x)) \
  X(nan_prod,    FLOAT, WIDE,  ONE,     prod, t * (ISNAN(x) ? 1 : x)) \
  X(nan_min,     FLOAT, WIDE,  HIGHEST, min,  x < t ? x : t) \
  X(nan_max,     FLOAT, WIDE,  LOWEST,  max,  x > t ? x : t) \
  X(nan_squares, FLOAT, WIDE,  ZERO,    sum,  t + (ISNAN(x) ? 0 : (x - CENTRE) * (x - CENTRE))) \
  X(nan_scaled,  FLOAT, WIDE,  ZERO,    sum,  t + (ISNAN(x) ? 0 : (x * CENTRE) * (x * CENTRE))) \
  X(nan_nonzero, FLOAT, INDEX, ZERO,    sum,  t + ((x != 0) & !ISNAN(x))) \
  X(present,     FLOAT, INDEX, ZERO,    sum,  t + !ISNAN(x))
// clang-format on

#define LT_FOLD_ID(name, ...) LT_FOLD_##name,
typedef enum { LT_FOLDS(LT_FOLD_ID) LT_FOLD_COUNT } lt_fold;

// The columns of the table above that are needed at run time.
typedef struct {
  enum { LT_TOTAL_WIDE, LT_TOTAL_INDEX } total;
  enum { LT_START_ZERO, LT_START_ONE, LT_START_LOWEST, LT_START_HIGHEST } start;
  lt_fold merge;
} lt_fold_traits;

extern const lt_fold_traits lt_folds[LT_FOLD_COUNT];
