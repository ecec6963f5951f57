// The walk that every fold makes over a block of elements of type T, with totals of type TOTAL.
// NAMED makes a name unique to the two types. Included by fold_body.h.

typedef TOTAL NAMED(total);

// Gives the new total of a column, from its total `t` so far and the element `x` at position `at`.
typedef TOTAL (*NAMED(step))(TOTAL t, W x, int64_t at, const W *centres, int64_t column);

// Folds `width` columns, starting at `column`. The width is a constant in each call, so that the
// totals stay in registers.
ALWAYS_INLINE void NAMED(fold_strip)(NAMED(step) step, TOTAL *totals, const lt_fold_block *block,
                                     int64_t column, int width) {
  const T *restrict xs = (const T *)block->x + column;
  const int64_t ahead = prefetch_distance(block, sizeof(T));
  TOTAL running[LT_FOLD_STRIP];
  FULLY_UNROLLED
  for (int j = 0; j < width; j++) running[j] = totals[j];

  for (int64_t row = 0; row < block->rows; row++) {
    for (int j = 0; j < width; j += LT_CACHE_LINE / sizeof(T)) __builtin_prefetch(xs + ahead + j);
    LT_VECTORISE
    for (int j = 0; j < width; j++) {
      const int64_t at = block->first + row * block->pitch + column + j;
      running[j] = step(running[j], xs[j], at, block->centres, column + j);
    }
    xs += block->pitch;
  }

  FULLY_UNROLLED
  for (int j = 0; j < width; j++) totals[j] = running[j];
}

// Folds every column, in the widest strips that fit.
ALWAYS_INLINE void NAMED(fold_columns)(NAMED(step) step, TOTAL *totals, const lt_fold_block *part) {
  int64_t column = 0;
  for (; column + LT_FOLD_STRIP <= part->width; column += LT_FOLD_STRIP)
    NAMED(fold_strip)(step, totals + column, part, column, LT_FOLD_STRIP);
  for (; column + NARROW_STRIP <= part->width; column += NARROW_STRIP)
    NAMED(fold_strip)(step, totals + column, part, column, NARROW_STRIP);
  for (; column < part->width; column++) NAMED(fold_strip)(step, totals + column, part, column, 1);
}

// Takes a few rows from each stream in turn. One stream of narrow rows is taken whole.
ALWAYS_INLINE void NAMED(fold_block)(NAMED(step) step, TOTAL *totals, const lt_fold_block *block) {
  lt_fold_block part = *block;
  const int streams = part.gap ? LT_FOLD_STREAMS : 1;
  const int64_t at_once = part.gap || part.pitch > LT_FOLD_STRIP ? ROWS_AT_ONCE : part.rows;
  for (int64_t row = 0; row < block->rows; row += at_once) {
    part.rows = lt_min(at_once, block->rows - row);
    for (int stream = 0; stream < streams; stream++) {
      const int64_t offset = row * part.pitch + stream * part.gap;
      part.x = (const T *)block->x + offset;
      part.first = block->first + offset;
      NAMED(fold_columns)(step, totals, &part);
    }
  }
}

#undef TOTAL
#undef NAMED
