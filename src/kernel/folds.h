// The folds that reductions are built from, one row each.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// X(name, domain, total, start, merge, body)
//
// The domain is ALL the dtypes that folds read, or just the FLOAT ones. A running total has the
// type of an ELEMENT, of a SUM of elements, the WIDE type of their kind, or that of a COUNT. It
// begins at `start`, and partial totals are combined by `merge`. The body gives the new total from
// the total t, the element x, and the number c that the caller supplies for each total: the mean
// for `squares` and `offsets`, and a scale factor for `scaled`.
// clang-format off
#define LT_FOLDS(X) \
  X(sum,         ALL,   SUM,     0,       ADD,      t + x) \
  X(prod,        ALL,   WIDE,    1,       MULTIPLY, t * x) \
  X(min,         ALL,   ELEMENT, HIGHEST, LESSER,   LESSER(t, x)) \
  X(max,         ALL,   ELEMENT, LOWEST,  GREATER,  GREATER(t, x)) \
  X(nonzero,     ALL,   COUNT,   0,       ADD,      t + (x != 0)) \
  X(squares,     FLOAT, WIDE,    0,       ADD,      t + (x - c) * (x - c)) \
  X(offsets,     FLOAT, WIDE,    0,       ADD,      t + (x - c)) \
  X(scaled,      FLOAT, WIDE,    0,       ADD,      t + (x * c) * (x * c)) \
  X(nan_sum,     FLOAT, SUM,     0,       ADD,      t + (ISNAN(x) ? 0 : x)) \
  X(nan_prod,    FLOAT, WIDE,    1,       MULTIPLY, t * (ISNAN(x) ? 1 : x)) \
  X(nan_min,     FLOAT, ELEMENT, HIGHEST, LESSER,   x < t ? x : t) \
  X(nan_max,     FLOAT, ELEMENT, LOWEST,  GREATER,  x > t ? x : t) \
  X(nan_nonzero, FLOAT, COUNT,   0,       ADD,      t + ((x != 0) & !ISNAN(x))) \
  X(nan_squares, FLOAT, WIDE,    0,       ADD,      t + (ISNAN(x) ? 0 : (x - c) * (x - c))) \
  X(nan_offsets, FLOAT, WIDE,    0,       ADD,      t + (ISNAN(x) ? 0 : x - c)) \
  X(nan_scaled,  FLOAT, WIDE,    0,       ADD,      t + (ISNAN(x) ? 0 : (x * c) * (x * c))) \
  X(present,     FLOAT, COUNT,   0,       ADD,      t + !ISNAN(x))
// clang-format on

#define LT_FOLD_ID(name, ...) LT_FOLD_##name,
typedef enum { LT_FOLDS(LT_FOLD_ID) LT_FOLD_COUNT } lt_fold;

enum {
  LT_MOST_LINES = 1024,    // in a tile
  LT_LINE_BYTES = 1 << 16, // the most in one line, so that 32 bits hold a count or a narrow sum
  LT_NARROW_STRIP = 8,     // columns, the fewest whose totals are kept in registers
  LT_SHORT_LINE = 16,      // a shorter row is folded in sequence, as a column of any length is
};

// Lines of elements, each of which is folded into one total.
typedef struct {
  const void *x;
  int64_t lines;
  int64_t length;     // of each line
  bool is_by_columns; // the lines lie side by side, and not one after another
  int64_t pitch;      // between columns: elements from one of a line to its next
  // For rows of different lengths: where each starts in `x`, and one more. For columns, it does the
  // same for several matrices, each of which has `pitch` of the lines. Otherwise it is NULL.
  const int64_t *starts;
  int64_t first; // the position that each line's first element counts as

  // For columns whose rows lie anywhere: row i starts ids[i] pitches from `x`. Only sums of
  // floats take these, in at least LT_NARROW_STRIP columns. The ids may be read up to `id_count`,
  // to fetch later rows ahead.
  const int64_t *ids;
  int64_t id_count;
} lt_fold_tile;

static inline int64_t lt_row_start(const lt_fold_tile *tile, int64_t row) {
  return tile->starts ? tile->starts[row] - tile->starts[0] : row * tile->length;
}

static inline int64_t lt_line_length(const lt_fold_tile *tile, int64_t line) {
  return tile->starts ? tile->starts[line + 1] - tile->starts[line] : tile->length;
}

// Both are for a tile of columns.
static inline int64_t lt_matrix_count(const lt_fold_tile *tile) {
  return tile->starts ? tile->lines / tile->pitch : 1;
}

// One matrix, as a tile of its own. Its elements have `size` bytes.
static inline lt_fold_tile lt_matrix_of(const lt_fold_tile *tile, int64_t k, int64_t size) {
  lt_fold_tile matrix = *tile;
  if (!tile->starts) return matrix;
  const uint32_t pitch = (uint32_t)tile->pitch; // for the quicker division
  const int64_t first_row = (uint32_t)lt_row_start(tile, k) / pitch;
  matrix.starts = NULL;
  matrix.lines = pitch;
  matrix.length = (uint32_t)lt_line_length(tile, k) / pitch;
  if (tile->ids) {
    matrix.ids += first_row;
    matrix.id_count -= first_row;
  } else {
    matrix.x = (const char *)tile->x + lt_row_start(tile, k) * size;
  }
  return matrix;
}

// Whether its rows differ in length, and many of them are likely to be short.
static inline bool lt_has_short_rows(const lt_fold_tile *tile) {
  return tile->starts && lt_row_start(tile, tile->lines) < tile->lines * LT_SHORT_LINE;
}

// Writes a total for each line: an int64 for a COUNT, and otherwise of the WIDE type. `centres` has
// the c of each line, or is NULL if the fold uses none.
typedef void (*lt_fold_loop)(void *totals, const lt_fold_tile *tile, const double *centres);

// Writes the first position in each line of its `wanted` value, which is of the WIDE type and may
// be NaN. Where there is none, the position is that after the line's end.
typedef void (*lt_find_loop)(int64_t *positions, const lt_fold_tile *tile, const void *wanted);
