// The walk that every fold makes over a tile of elements of type T. It keeps totals of type TOTAL,
// and writes them as RESULTs. NAMED makes a name unique to those types. Included by fold_body.h.

typedef TOTAL NAMED(total);
typedef TOTAL (*NAMED(step))(TOTAL t, T x, double c);
typedef TOTAL (*NAMED(merge))(TOTAL t, TOTAL other);

// By halves.
ALWAYS_INLINE TOTAL NAMED(merge_lanes)(NAMED(merge) merge, TOTAL *running, int count) {
  FULLY_UNROLLED
  for (int half = count / 2; half >= FEWEST_LANES; half /= 2) {
    STAYS_A_LOOP
    for (int j = 0; j < half; j++) running[j] = merge(running[j], running[j + half]);
  }
  // The last lanes go on filling a vector, since single floats would be compared by branches.
  FULLY_UNROLLED
  for (int half = FEWEST_LANES / 2; half > 0; half /= 2) {
    TOTAL partners[FEWEST_LANES];
    FULLY_UNROLLED
    for (int j = 0; j < FEWEST_LANES; j++) partners[j] = running[j ^ half];
    STAYS_A_LOOP
    for (int j = 0; j < FEWEST_LANES; j++) running[j] = merge(running[j], partners[j]);
  }
  return running[0];
}

// `count` lanes take the elements in turn, and are merged at the end. The row has at least as many
// elements.
ALWAYS_INLINE TOTAL NAMED(fold_in_lanes)(NAMED(step) step, NAMED(merge) merge, TOTAL start,
                                         const T *x, int64_t length, double c, int count) {
  TOTAL running[MOST_LANE_BYTES / sizeof(TOTAL)];
  FULLY_UNROLLED
  for (int j = 0; j < count; j++) running[j] = start;
  int64_t i = 0;
  for (; i + count <= length; i += count) {
    for (size_t at = 0; at < count * sizeof(T); at += LT_CACHE_LINE)
      __builtin_prefetch((const char *)(x + i) + LT_BYTES_AHEAD + at);
    UNROLLED_ONCE_VECTORISED
    for (int j = 0; j < count; j++) running[j] = step(running[j], x[i + j], c);
  }

  // The last turn ends with the row, and so begins with elements that have been taken already.
  const int taken = (int)(i + count - length);
  if (taken < count) {
    const T *last = x + length - count;
    UNROLLED_ONCE_VECTORISED
    for (int j = 0; j < count; j++) {
      const TOTAL stepped = step(running[j], last[j], c);
      running[j] = j < taken ? running[j] : stepped;
    }
  }
  return NAMED(merge_lanes)(merge, running, count);
}

ALWAYS_INLINE TOTAL NAMED(fold_row)(NAMED(step) step, NAMED(merge) merge, TOTAL start, const T *x,
                                    int64_t length, double c) {
  enum { MOST_LANES = MOST_LANE_BYTES / sizeof(TOTAL) };
  // The compiler vectorises a long, plain loop over narrow integers well enough by itself.
  const bool needs_lanes = KIND == FLOATING || sizeof(TOTAL) == 8;
  if (length >= LT_SHORT_LINE && length < LONG_LINE)
    return NAMED(fold_in_lanes)(step, merge, start, x, length, c, LT_SHORT_LINE);
  if (length >= LONG_LINE && needs_lanes)
    return NAMED(fold_in_lanes)(step, merge, start, x, length, c, MOST_LANES);
  TOTAL total = start;
  for (int64_t i = 0; i < length; i++) total = step(total, x[i], c);
  return total;
}

// Folds each short row in a lane of its own. That gives the bits that fold_row does, but has no
// branch on a length, which would be mispredicted. Lists the other rows, and gives their count.
ALWAYS_INLINE int64_t NAMED(fold_short_rows)(NAMED(step) step, NAMED(merge) merge, TOTAL start,
                                             RESULT *restrict results, const lt_fold_tile *tile,
                                             const double *centres, int16_t *restrict others) {
  int64_t other_count = 0;
  for (int64_t first = 0; first < tile->lines; first += LT_ROWS_AT_ONCE) {
    const int64_t count = lt_min(LT_ROWS_AT_ONCE, tile->lines - first);
    TYPED(short_rows) rows;
    TYPED(take_short_rows)(&rows, tile, first, count);
    double c[LT_ROWS_AT_ONCE] = {0};
    memcpy(c, centres + first, count * sizeof *c);
    TOTAL totals[LT_ROWS_AT_ONCE];
    for (int k = 0; k < LT_ROWS_AT_ONCE; k++) totals[k] = start;
    for (MASK i = 0; i < (MASK)rows.longest; i++) {
      UNROLLED_ONCE_VECTORISED
      for (int k = 0; k < LT_ROWS_AT_ONCE; k++) {
        const TOTAL term = step(start, rows.elements[i][k], c[k]);
        totals[k] = merge(totals[k], i < rows.lengths[k] ? term : start);
      }
    }
    for (int64_t k = 0; k < count; k++) results[first + k] = (RESULT)totals[k];
    for (uint64_t bits = rows.left_out; bits != 0; bits &= bits - 1)
      others[other_count++] = (int16_t)(first + __builtin_ctzll(bits));
  }
  return other_count;
}

// For a few columns. Each strip of `count` columns keeps its totals in registers, and the last one
// overlaps the one before it.
ALWAYS_INLINE void NAMED(fold_in_strips)(NAMED(step) step, TOTAL start, RESULT *results,
                                         const lt_fold_tile *given, const double *c, int count) {
  const lt_fold_tile tile = *given;
  for (int64_t next = 0; next < tile.lines; next += count) {
    const int64_t first = lt_min(next, tile.lines - count);
    const T *strip = (const T *)tile.x + first;
    TOTAL totals[WIDE_STRIP];
    FULLY_UNROLLED
    for (int j = 0; j < count; j++) totals[j] = start;
    for (int64_t row = 0; row < tile.length; row++) {
      const T *x = strip + (tile.ids ? tile.ids[row] : row) * tile.pitch;
      if (tile.ids) {
        const int64_t later = tile.ids[lt_min(row + IDS_AHEAD, tile.id_count - 1)];
        lt_prefetch((const char *)(strip + later * tile.pitch), count * (int64_t)sizeof(T));
      } else {
        __builtin_prefetch((const char *)x + LT_BYTES_AHEAD);
      }
      if (count == LT_NARROW_STRIP) { // the two differ only in what they tell the compiler
        STAYS_A_LOOP
        for (int j = 0; j < count; j++) totals[j] = step(totals[j], x[j], c[first + j]);
      } else {
        UNROLLED_ONCE_VECTORISED
        for (int j = 0; j < count; j++) totals[j] = step(totals[j], x[j], c[first + j]);
      }
    }
    FULLY_UNROLLED
    for (int j = 0; j < count; j++) results[first + j] = (RESULT)totals[j];
  }
}

// Takes four rows at a time, so that the totals are loaded and stored a quarter as often.
ALWAYS_INLINE void NAMED(fold_columns)(NAMED(step) step, TOTAL start, RESULT *results,
                                       const lt_fold_tile *tile, const double *c) {
  const int64_t lines = tile->lines;
  const int64_t pitch = tile->pitch;
  // The processor follows long rows by itself, but not four short ones that take turns.
  const bool is_narrow = pitch * (int64_t)sizeof(T) <= LT_BYTES_AHEAD / 2;
  TOTAL totals[LT_MOST_LINES];
  for (int64_t j = 0; j < lines; j++) totals[j] = start;
  int64_t row = 0;
  for (; row + 4 <= tile->length; row += 4) {
    const T *x = (const T *)tile->x + row * pitch;
    if (is_narrow) lt_prefetch((const char *)x + LT_BYTES_AHEAD, 4 * pitch * (int64_t)sizeof(T));
    for (int64_t j = 0; j < lines; j++) {
      TOTAL total = totals[j];
      for (int k = 0; k < 4; k++) total = step(total, x[k * pitch + j], c[j]);
      totals[j] = total;
    }
  }
  for (; row < tile->length; row++) {
    const T *x = (const T *)tile->x + row * pitch;
    for (int64_t j = 0; j < lines; j++) totals[j] = step(totals[j], x[j], c[j]);
  }
  for (int64_t j = 0; j < lines; j++) results[j] = (RESULT)totals[j];
}

ALWAYS_INLINE void NAMED(fold_matrix)(NAMED(step) step, TOTAL start, RESULT *results,
                                      const lt_fold_tile *tile, const double *centres) {
  const bool suits_strips =
      tile->lines >= LT_NARROW_STRIP && (tile->lines <= MOST_IN_STRIPS || tile->ids);
  if (!suits_strips || KIND != FLOATING)
    NAMED(fold_columns)(step, start, results, tile, centres);
  else if (tile->lines < WIDE_STRIP)
    NAMED(fold_in_strips)(step, start, results, tile, centres, LT_NARROW_STRIP);
  else
    NAMED(fold_in_strips)(step, start, results, tile, centres, WIDE_STRIP);
}

ALWAYS_INLINE void NAMED(fold_tile)(NAMED(step) step, NAMED(merge) merge, TOTAL start,
                                    RESULT *results, const lt_fold_tile *tile,
                                    const double *centres) {
  if (!centres) centres = no_centres;
  if (tile->is_by_columns) {
    const int64_t matrices = lt_matrix_count(tile);
    for (int64_t k = 0; k < matrices; k++) {
      const lt_fold_tile matrix = lt_matrix_of(tile, k, sizeof(T));
      NAMED(fold_matrix)
      (step, start, results + k * matrix.lines, &matrix, centres + k * matrix.lines);
    }
    return;
  }
  int16_t others[LT_MOST_LINES];
  const bool has_short_rows =
      lt_has_short_rows(tile) && lt_row_start(tile, tile->lines) >= LT_SHORT_ROW;
  int64_t count = tile->lines;
  if (has_short_rows)
    count = NAMED(fold_short_rows)(step, merge, start, results, tile, centres, others);
  for (int64_t k = 0; k < count; k++) {
    const int64_t row = has_short_rows ? others[k] : k;
    const T *x = (const T *)tile->x + lt_row_start(tile, row);
    const int64_t length = lt_line_length(tile, row);
    results[row] = (RESULT)NAMED(fold_row)(step, merge, start, x, length, centres[row]);
  }
}

#undef TOTAL
#undef RESULT
#undef NAMED
