// The walk that every fold makes over a tile of elements of type T. It keeps totals of type TOTAL,
// and writes them as RESULTs. NAMED makes a name unique to those types. Included by fold_body.h.

typedef TOTAL NAMED(total);
typedef TOTAL (*NAMED(step))(TOTAL t, T x, double c);
typedef TOTAL (*NAMED(merge))(TOTAL t, TOTAL other);

// `count` lanes take the elements in turn, and are merged by halves at the end. The row has at
// least as many elements.
ALWAYS_INLINE TOTAL NAMED(fold_in_lanes)(NAMED(step) step, NAMED(merge) merge, TOTAL start,
                                         const T *x, int64_t length, double c, int count) {
  TOTAL running[MOST_LANE_BYTES / sizeof(TOTAL)];
  FULLY_UNROLLED
  for (int j = 0; j < count; j++) running[j] = start;
  int64_t i = 0;
  for (; i + count <= length; i += count) {
    for (size_t at = 0; at < count * sizeof(T); at += LT_CACHE_LINE)
      __builtin_prefetch((const char *)(x + i) + BYTES_AHEAD + at);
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

// Takes four rows at a time, so that the totals are loaded and stored a quarter as often.
ALWAYS_INLINE void NAMED(fold_columns)(NAMED(step) step, TOTAL start, RESULT *results,
                                       const lt_fold_tile *tile, const double *c) {
  const int64_t lines = tile->lines;
  const int64_t pitch = tile->pitch;
  // The processor follows long rows by itself, but not four short ones that take turns.
  const bool is_narrow = pitch * (int64_t)sizeof(T) <= BYTES_AHEAD / 2;
  TOTAL totals[LT_MOST_LINES];
  for (int64_t j = 0; j < lines; j++) totals[j] = start;
  int64_t row = 0;
  for (; row + 4 <= tile->length; row += 4) {
    const T *x = (const T *)tile->x + row * pitch;
    if (is_narrow) lt_prefetch((const char *)x + BYTES_AHEAD, 4 * pitch * (int64_t)sizeof(T));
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

ALWAYS_INLINE void NAMED(fold_tile)(NAMED(step) step, NAMED(merge) merge, TOTAL start,
                                    RESULT *results, const lt_fold_tile *tile,
                                    const double *centres) {
  if (!centres) centres = no_centres;
  if (tile->is_by_columns) {
    NAMED(fold_columns)(step, start, results, tile, centres);
    return;
  }
  for (int64_t row = 0; row < tile->lines; row++) {
    const T *x = (const T *)tile->x + lt_row_start(tile, row);
    const int64_t length = lt_line_length(tile, row);
    results[row] = (RESULT)NAMED(fold_row)(step, merge, start, x, length, centres[row]);
  }
}

#undef TOTAL
#undef RESULT
#undef NAMED
