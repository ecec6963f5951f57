// The fold loops of one dtype. Included by fold.c, which defines:
//
//   ID, T, KIND       the dtype, its C type and its kind
//   SUM, WIDE         a type that holds the sum of a line, and the 8-byte type of that kind
//   MASK              a signed integer as wide as T
//   LOWEST, HIGHEST   the ends of its range

// Some rows of different lengths, as columns. A row that is left out has a length of 0 here.
typedef struct {
  _Alignas(VECTOR_BYTES) T elements[LT_SHORT_ROW][LT_ROWS_AT_ONCE];
  MASK lengths[LT_ROWS_AT_ONCE];
  int longest;
  uint64_t left_out; // a bit for each row
} TYPED(short_rows);

// Takes `count` rows from `first`. It leaves out those that are long, or too near the tile's end.
static void TYPED(take_short_rows)(TYPED(short_rows) *restrict rows, const lt_fold_tile *tile,
                                   int64_t first, int64_t count) {
  const int64_t *restrict starts = tile->starts + first;
  const int64_t origin = tile->starts[0];
  const int64_t last_start = tile->starts[tile->lines] - LT_SHORT_ROW;
  int64_t places[LT_ROWS_AT_ONCE];
  uint8_t is_left_out[LT_ROWS_AT_ONCE];
  MASK longest = 0;
  for (int64_t k = 0; k < count; k++) {
    const int64_t length = starts[k + 1] - starts[k];
    is_left_out[k] = (length >= LT_SHORT_LINE) | (starts[k] > last_start);
    places[k] = lt_min(starts[k], last_start) - origin;
    rows->lengths[k] = is_left_out[k] ? 0 : (MASK)length;
    longest = rows->lengths[k] > longest ? rows->lengths[k] : longest;
  }
  for (int64_t k = count; k < LT_ROWS_AT_ONCE; k++) {
    places[k] = 0;
    rows->lengths[k] = 0;
  }
  rows->longest = (int)longest;
  lt_picks.pack_flags(&rows->left_out, is_left_out, count);
  const int64_t bytes = (starts[count] - starts[0]) * (int64_t)sizeof(T);
  lt_prefetch((const char *)((const T *)tile->x + places[0]) + bytes, bytes);
  lt_shuffles.rows_to_columns[DTYPE](rows->elements, tile->x, places, rows->longest);
}

// The walk over a tile, for each type of total in kernel/folds.h.
#define TOTAL T
#define RESULT WIDE
#define NAMED(name) TYPED(name##_of_ELEMENT)
#include "kernel/loops/fold_tile_body.h"

#define TOTAL SUM
#define RESULT WIDE
#define NAMED(name) TYPED(name##_of_SUM)
#include "kernel/loops/fold_tile_body.h"

#define TOTAL WIDE
#define RESULT WIDE
#define NAMED(name) TYPED(name##_of_WIDE)
#include "kernel/loops/fold_tile_body.h"

#define TOTAL int32_t
#define RESULT int64_t
#define NAMED(name) TYPED(name##_of_COUNT)
#include "kernel/loops/fold_tile_body.h"

// Each keeps its argument only if this dtype is in the domain.
#define IF_ALL(code) code
#if KIND == FLOATING
#define IF_FLOAT(code) code
#else
#define IF_FLOAT(code)
#endif

// A fold's body and its merge become functions, and its loop is the walk with those inlined.
#define LOOP(name, Total, walk, start, merge, body)                                                \
  static inline Total TYPED(name##_step)(Total t, T x, double c) {                                 \
    (void)c;                                                                                       \
    return body;                                                                                   \
  }                                                                                                \
  static inline Total TYPED(name##_merge)(Total t, Total x) { return merge(t, x); }                \
  static void TYPED(name)(void *totals, const lt_fold_tile *tile, const double *centres) {         \
    walk(TYPED(name##_step), TYPED(name##_merge), start, totals, tile, centres);                   \
  }

#define DEFINE_LOOP(name, domain, total, start, merge, body)                                       \
  IF_##domain(LOOP(name, TYPED(total_of_##total), TYPED(fold_tile_of_##total), start, merge, body))
LT_FOLDS(DEFINE_LOOP)

// `|` and `&` leave no branch to stop vectorisation.
static inline bool TYPED(matches)(T x, T wanted) {
  return (x == wanted) | (ISNAN(x) & ISNAN(wanted));
}

ALWAYS_INLINE bool TYPED(is_in_block)(const T *x, int count, T wanted) {
  MASK found = 0;
  UNROLLED_ONCE_VECTORISED
  for (int i = 0; i < count; i++) found |= x[i] == wanted ? -1 : 0;
  return found != 0;
}

// Gives `count` if there is none. It has no branch to mispredict.
static inline int TYPED(find_in_block)(const T *x, int count, T wanted) {
  MASK first = (MASK)count;
  STAYS_A_LOOP
  for (MASK i = 0; i < (MASK)count; i++) {
    const MASK place = x[i] == wanted ? i : (MASK)count;
    first = place < first ? place : first;
  }
  return (int)first;
}

static int64_t TYPED(find_in_row)(const T *x, int64_t length, T wanted) {
  enum { BLOCK = sizeof(T) < 4 ? 64 : FIND_BYTES / sizeof(T) };
  int64_t i = 0;
  if (ISNAN(wanted) || length < LT_SHORT_LINE) {
    while (i < length && !TYPED(matches)(x[i], wanted)) i++;
    return i;
  }
  while (i + BLOCK <= length && !TYPED(is_in_block)(x + i, BLOCK, wanted)) i += BLOCK;
  for (;; i += LT_SHORT_LINE) {
    const int64_t start = lt_min(i, length - LT_SHORT_LINE);
    const int place = TYPED(find_in_block)(x + start, LT_SHORT_LINE, wanted);
    if (place < LT_SHORT_LINE || start + place == length) return start + place;
  }
}

// Goes from the last row to the first, so that the earliest match is the one that stays.
static void TYPED(find_in_columns)(int64_t *positions, const lt_fold_tile *tile, const WIDE *wide) {
  const int64_t lines = tile->lines;
  T wanted[LT_MOST_LINES];
  int32_t found[LT_MOST_LINES];
  for (int64_t j = 0; j < lines; j++) {
    wanted[j] = (T)wide[j];
    found[j] = (int32_t)tile->length;
  }
  for (int32_t row = (int32_t)tile->length - 1; row >= 0; row--) {
    const T *x = (const T *)tile->x + row * tile->pitch;
    for (int64_t j = 0; j < lines; j++) {
      const int32_t so_far = found[j];
      found[j] = TYPED(matches)(x[j], wanted[j]) ? row : so_far;
    }
  }
  const int64_t first = tile->first;
  for (int64_t j = 0; j < lines; j++) positions[j] = first + found[j];
}

static void TYPED(find)(int64_t *positions, const lt_fold_tile *tile, const void *wanted) {
  const WIDE *wide = wanted;
  if (tile->is_by_columns) {
    const int64_t matrices = lt_matrix_count(tile);
    for (int64_t k = 0; k < matrices; k++) {
      const lt_fold_tile matrix = lt_matrix_of(tile, k, sizeof(T));
      TYPED(find_in_columns)(positions + k * matrix.lines, &matrix, wide + k * matrix.lines);
    }
    return;
  }
  // A search may look past the end of a short row, as far as the tile goes, and so need no branch.
  const int64_t end = lt_has_short_rows(tile) ? lt_row_start(tile, tile->lines) : 0;
  for (int64_t row = 0; row < tile->lines; row++) {
    const int64_t start = lt_row_start(tile, row);
    const int64_t length = lt_line_length(tile, row);
    const T *x = (const T *)tile->x + start;
    int64_t place = LT_SHORT_LINE;
    if (start + LT_SHORT_LINE <= end) place = TYPED(find_in_block)(x, LT_SHORT_LINE, (T)wide[row]);
    if (place == LT_SHORT_LINE) place = TYPED(find_in_row)(x, length, (T)wide[row]);
    positions[row] = tile->first + lt_min(place, length);
  }
}

#define ADD_ENTRY(name, domain, ...) IF_##domain(table->fold[LT_FOLD_##name][DTYPE] = TYPED(name);)
static void TYPED(install)(lt_kernel_table *table) {
  LT_FOLDS(ADD_ENTRY)
  table->find[DTYPE] = TYPED(find);
}

#undef ID
#undef T
#undef KIND
#undef SUM
#undef WIDE
#undef MASK
#undef LOWEST
#undef HIGHEST
#undef IF_ALL
#undef IF_FLOAT
#undef LOOP
#undef DEFINE_LOOP
#undef ADD_ENTRY
